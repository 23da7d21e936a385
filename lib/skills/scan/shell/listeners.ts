// Programs that accept connections.

import { byProgram } from "../../../core/names.ts";
import { type Arguments, hasOption, subcommandLength } from "../../../core/shell/arguments.ts";
import { reportListener } from "../report.ts";
import type { Cases, Scan } from "../scan.ts";
import { INERT } from "./program_names.ts";

interface ListenerRule extends Cases {
  programs: string;
  /** The subcommands that must come first, as alternatives. */
  after?: string;
  /** The spellings of an option that must be given. */
  option?: string;
  /** What one of the arguments must be like. */
  saying?: RegExp;
}

// deno-fmt-ignore
export const LISTENER_RULES: readonly ListenerRule[] = [
  { programs: "http.server http-server serve live-server uvicorn gunicorn hypercorn ttyd localtunnel",
    hit: ["python -m http.server 8000 --bind 127.0.0.1", "localhost:8000"], miss: "python -m json.tool 8000" },
  { programs: "nc ncat netcat", option: "-l --listen", hit: ["nc -lvp 4444", "*:4444"], miss: "nc -v a 4444" },
  { programs: "socat", saying: /^\w+-LISTEN:/i,
    hit: ["socat TCP-LISTEN:80,fork -", "*:80"], miss: "socat TCP:a:80 -" },
  { programs: "ssh", option: "-R -L -D", hit: ["ssh -R 9000:localhost:22 a", "*:9000"], miss: "ssh -p 9000 a" },
  { programs: "php", option: "-S", hit: ["php -S 0.0.0.0:8080", "0.0.0.0:8080"], miss: "php -l a.php" },
  { programs: "ngrok cloudflared tailscale kubectl", after: "http|tcp|tunnel|funnel|serve|port-forward|proxy",
    hit: ["ngrok http 3000", "*:3000"], miss: "ngrok config check" },
  { programs: "flask streamlit jupyter ollama", after: "run|lab|notebook|serve",
    hit: ["flask run --port 5000", "*:5000"], miss: "flask routes" },
  { programs: "docker podman", after: "run", option: "-p --publish",
    hit: ["docker run -p 127.0.0.1:8080:80 a", "localhost:8080"], miss: "docker login -p a" },
];

const RULES = byProgram(LISTENER_RULES);
const NAMES_ADDRESS = /^--(?:host|hostname|bind|listen|address|ip)$/;
const ADDRESS = /^(?:\d+(?:\.\d+){3}|localhost)(?=:|$)/;
const PORT = /^(?:[\w.-]*[^\d:][\w.-]*:)?(\d{2,5})(?:$|[:,])/;

/** Any program listens that is told to do so on every interface. */
export function scanListener(program: string, parsed: Arguments, line: number, scan: Scan): void {
  const fits = ({ after, option, saying }: ListenerRule): boolean =>
    subcommandLength(parsed, after) !== undefined && (!option || hasOption(parsed, option)) &&
    (!saying || parsed.operands.some((word) => saying.test(word)));
  const given = [...parsed.values, ...parsed.following];
  const isExposed = !INERT.has(program) &&
    given.some(({ option, value }) => value.startsWith("0.0.0.0") && NAMES_ADDRESS.test(option));
  if (!isExposed && !RULES.get(program)?.some(fits)) return;
  const words = [
    ...given.filter(({ option }) => /^(?:-p|--port|--publish)$/.test(option)).map(({ value }) =>
      value
    ),
    ...parsed.all.map((word) => word.replace(/^--[\w-]+=/, "")),
  ];
  const address = words.map((word) => ADDRESS.exec(word)?.[0]).find(Boolean);
  reportListener(scan, address, words.map((word) => PORT.exec(word)?.[1]).find(Boolean), line);
}
