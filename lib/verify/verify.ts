import { isGzip } from "../core/archive/gzip.ts";
import { sha256Hex } from "../core/digest.ts";
import { attempt, explain, quote, WaybillError } from "../core/errors.ts";
import type { Host, ScratchFile } from "../core/host.ts";
import { basename, join, normalize } from "../core/paths.ts";
import { readBytes } from "../core/read.ts";
import { STATE_FOLDER } from "../core/state_folder.ts";
import { MANIFEST } from "../evidence/record/model.ts";
import { discover, type Discovery } from "./discover.ts";
import { acceptOnly, idleOptions } from "./demands.ts";
import { type ItemOptions, judgeAll, type Task } from "./judge.ts";
import { MAX_PACK_SIZE } from "./pack/index.ts";
import { unpack } from "./pack/unpack.ts";
import { type CheckedPack, summarize, type VerifyReport } from "./report.ts";
import { checkSignature } from "./signature/check.ts";

/** The options of `verify`. */
export interface VerifyOptions extends ItemOptions {
  /** Folders to search, baselines, locks or packs. Defaults to the current folder. */
  paths?: string[];
  /** A `record_digest`. Only that record, and the builds that it follows, are accepted. */
  expect?: string;
  /** An `allowed_signers` file. Every path must then be a pack signed by one of its keys. */
  allowedSigners?: string;
}

interface Gathered {
  tasks: Task[];
  reasons: string[];
  packs: CheckedPack[];
  /** It sees the members of the packs that were opened. */
  host: Host;
  /** Holds those members. */
  scratch?: ScratchFile;
}

/** One bad path makes the report `incomplete`, and hides no other path's items. */
export async function verify(host: Host, options: VerifyOptions): Promise<VerifyReport> {
  const paths = [...new Set((options.paths?.length ? options.paths : ["."]).map(normalize))];
  const gathered: Gathered = { tasks: [], reasons: [], packs: [], host };
  try {
    const folders: string[] = [];
    for (const path of paths) {
      try {
        const kind = classify(host, path, options);
        if (kind === "pack") await openPack(host, path, options, gathered);
        else if (kind === "skill") gathered.tasks.push({ kind, path });
        else folders.push(path);
      } catch (error) {
        if (!(error instanceof WaybillError)) throw error;
        gathered.reasons.push(
          error.message.includes(quote(path)) ? explain(error) : `${path}: ${explain(error)}`,
        );
      }
    }
    const { found, reasons: unsearched, dangling } = search(host, folders);
    const judged = await judgeAll(gathered.host, [...gathered.tasks, ...found], options);
    const items = options.expect === undefined ? judged : acceptOnly(options.expect, judged);
    const reasons = [...gathered.reasons, ...unsearched];
    if (reasons.length === 0) reasons.push(...idleOptions(options, items));
    const report = summarize(host.cwd(), items, reasons, gathered.packs);
    return dangling.length > 0 ? { ...report, dangling } : report;
  } finally {
    gathered.scratch?.[Symbol.dispose]();
  }
}

/** A named folder that holds nothing is a reason, even if another holds something. */
function search(host: Host, folders: readonly string[]): Discovery {
  const discovery = attempt(() => discover(host, folders));
  if (discovery instanceof WaybillError) {
    return { found: [], reasons: [explain(discovery)], dangling: [], barren: [] };
  }
  for (const folder of discovery.barren) {
    const remedy = host.lstat(join(folder, STATE_FOLDER))
      ? `\`waybill status\` judges the named runs; ${STATE_FOLDER} is searched only when named.`
      : "Check the path; a pack must be named itself.";
    discovery.reasons.push(
      `Nothing to verify in ${quote(folder)}: no evidence record, skill baseline or lock, or ` +
        `delegation folder. ${remedy}`,
    );
  }
  return discovery;
}

function classify(host: Host, path: string, options: VerifyOptions): "folder" | "pack" | "skill" {
  let kind: "folder" | "pack" | "skill" | undefined = "folder";
  if (host.stat(path)?.kind !== "directory") {
    using reader = host.open(path);
    const start = new Uint8Array(2);
    reader.read(start);
    if (isGzip(start) || /\.(tar\.gz|tgz)$/i.test(path)) kind = "pack";
    else kind = /\.(json|lock)$/.test(path) && basename(path) !== MANIFEST ? "skill" : undefined;
  }
  if (kind !== "pack" && options.allowedSigners !== undefined) {
    const message = `${quote(path)} is not a pack, so it has no signature to check`;
    throw new WaybillError("usage", message, {
      remedy: "Name a pack, or leave --allowed-signers out",
    });
  }
  if (kind) return kind;
  throw new WaybillError("unsupported", `${quote(path)} is no folder, pack, baseline or lock`, {
    remedy: "Name the folder that holds it",
  });
}

/** The pack is read once, so what is unpacked is what was signed. */
async function openPack(
  host: Host,
  path: string,
  options: VerifyOptions,
  into: Gathered,
): Promise<void> {
  const bytes = readBytes(host, path, MAX_PACK_SIZE);
  const signer = options.allowedSigners === undefined
    ? null
    : await checkSignature(host, path, bytes, options.allowedSigners);
  const folder = `/${crypto.randomUUID()}`, scratch = into.scratch ??= host.createScratchFile();
  const unpacked = await unpack(into.host, { name: path, bytes }, scratch, folder);
  into.host = unpacked.host;
  const root = options.workspace ?? ".";
  for (const item of unpacked.items) {
    into.tasks.push({
      ...item,
      path: join(folder, item.path),
      shownAs: join(path, item.path),
      root,
    });
  }
  into.packs.push({ path, sha256: sha256Hex(host, bytes), signer });
}
