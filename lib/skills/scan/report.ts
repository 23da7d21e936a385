// Reports what a value in code amounts to, whichever language it stands in.

import { detailOf, type Hazard, hazardDetail, type Tool } from "../capability.ts";
import { downloadOf, hostOf, isPinned, isUrl, pathOf, repositoryOf } from "../details.ts";
import type { Scan } from "./scan.ts";
import { isPlainlySecret, isSecretName, secretFileRule } from "./secrets.ts";

/** A setting that points some client at a server. */
const ENDPOINT =
  /(?:(?:base|api|server|service|webhook|index)_?ur[li]|api_?base|endpoint(?:_url)?)$|^[A-Z\d_]+_(?:HOST|PROXY|REGISTRY)$/i;
export const SENDING_METHOD = /^(?:POST|PUT|PATCH)\b/i;
const EXTRAS = /^(\w[\w.-]{0,100})\[([\w, -]{1,100})\]/;
const STAND_IN_PATH = /^(?:file|filename|path|dir|directory|dest)$/;
const SILENT_DEVICE = /^\/dev\/(?:null|zero|stdout|stderr|tty|fd\/.*)$|^(?:-|nul)$/i;

/** Reports that a tool is used on a value. Neither `/dev/null` nor a flag is written to. */
export function reportUse(scan: Scan, tool: Tool, value: string, line: number): void {
  if (tool === "fs.write" && (SILENT_DEVICE.test(value) || value.startsWith("--"))) return;
  if (tool === "fs.write" && scan.isExample && STAND_IN_PATH.test(value)) {
    return scan.inner("prose").report(tool, undefined, line);
  }
  const socket = tool === "fs.write" && /^\/dev\/(?:tcp|udp)\/(.*)/.exec(value)?.[1];
  const pinned = tool === "package.install" && isPinned(value);
  if (socket) scan.report("network.fetch", hostOf(socket), line);
  else scan.report(tool, detailOf(tool, value), line, pinned);
  const repository = tool === "network.fetch" && repositoryOf(value);
  if (repository) scan.since(2).report(tool, repository, line);
  // Each extra of a Python package brings packages of its own.
  const [, name, extras] = tool === "package.install" && EXTRAS.exec(value.toLowerCase()) || [];
  for (const extra of extras?.match(/[\w-]+/g) ?? []) scan.report(tool, `${name}[${extra}]`, line);
}

export function reportHazard(scan: Scan, hazard: Hazard, use: string, line: number): void {
  scan.report("exec.shell", hazardDetail(hazard, use), line);
}

/** Reports that what is downloaded from a URL is run by an interpreter. */
export function reportInstaller(scan: Scan, url: string, interpreter: string, line: number): void {
  const { name, isPinned } = downloadOf(url);
  scan.report("exec.shell", hazardDetail("installer", `${name} | ${interpreter}`), line, isPinned);
}

/** Reports a port that is listened on. Without an address, the program's own default applies. */
export function reportListener(
  scan: Scan,
  address: string | undefined,
  port: string | undefined,
  line: number,
): void {
  const detail = `${address === "127.0.0.1" ? "localhost" : address ?? "*"}:${port ?? "*"}`;
  scan.report("network.listen", detail === "*:*" ? undefined : detail, line);
}

/** Reports a use only where the value gives it a detail. */
export function reportIfNamed(scan: Scan, tool: Tool, value: string, line: number): void {
  if (detailOf(tool, value)) reportUse(scan, tool, value, line);
}

export function reportIfEndpoint(scan: Scan, name: string, value: string, line: number): void {
  const isAddress = isUrl(value) ||
    (name.endsWith("_HOST") && /^[\w-]+(?:\.[\w-]+)+(?::\d+)?$/.test(value));
  const host = isAddress && ENDPOINT.test(name) && hostOf(value);
  if (host) scan.report("network.fetch", host, line);
}

export function reportIfSecretName(scan: Scan, name: string, line: number): void {
  if (isSecretName(name)) scan.report("secret.read", name, line);
}

/** For a name that only stands somewhere, and is not seen to be read from the environment. */
export function reportIfPlainlySecret(scan: Scan, name: string, line: number): void {
  if (isPlainlySecret(name)) scan.report("secret.read", name, line);
}

export function reportIfSecretFile(scan: Scan, value: string, line: number): void {
  const rule = value.length <= 300 && !/\s/.test(value) && !isUrl(value) && secretFileRule(value);
  if (rule) scan.since(rule.since).report("secret.read", pathOf(value), line);
}

/** Reports an HTTP request. @param text Starts with its method. */
export function reportRequest(scan: Scan, text: string, url: string, line: number): void {
  scan.report("network.fetch", hostOf(url), line);
  if (SENDING_METHOD.test(text)) scan.report("network.send", hostOf(url), line);
}
