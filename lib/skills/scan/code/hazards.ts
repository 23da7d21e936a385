// Calls of Python and JavaScript that destroy, skip a check or run a download by themselves.

import { type Hazard, isScratch } from "../../capability.ts";
import { HOLE, pathOf } from "../../details.ts";
import { reportHazard } from "../report.ts";
import type { Scan } from "../scan.ts";
import { optionsOf } from "./held.ts";
import type { Dialect } from "./tokens.ts";
import { type Call, UNKNOWN, type Value } from "./value.ts";

interface CodeHazard {
  hazard: Hazard;
  /** Code with the use that it is reported as, and similar code that is no such hazard. */
  hit: readonly [dialect: Dialect, code: string, use: string];
  miss: string;
}

interface HazardousCall extends CodeHazard {
  /** Matched against a call's dotted name. What it matches names the use. */
  pattern: RegExp;
  /** It only counts with a path that is known, and is no scratch folder. */
  takesPath?: true;
}

interface HazardousKeyword extends CodeHazard {
  keyword: string;
  /** Its text, or the name that it is given, in lower case. */
  value: string;
}

// deno-fmt-ignore
export const HAZARDOUS_CALLS: readonly HazardousCall[] = [
  { hazard: "destroy", pattern: /^(?:requests|httpx|axios)\b[\w.()]{0,20}\.delete$/,
    hit: ["python", "requests.delete(u)", "requests.delete"], miss: "cache.delete(u)" },
  { hazard: "destroy", pattern: /^boto3\.[\w.()]{1,40}\.(?:delete|terminate)_\w+$/,
    hit: ["python", "boto3.client('s3').delete_bucket()", "boto3.client().delete_bucket"], miss: "boto3.client('s3').list_buckets()" },
  { hazard: "destroy", pattern: /^shutil\.rmtree$/, takesPath: true,
    hit: ["python", "shutil.rmtree('/data')", "shutil.rmtree"], miss: "shutil.rmtree('/tmp/data')" },
  { hazard: "escalate", pattern: /^(?:os|process)\.sete?uid$/,
    hit: ["python", "os.setuid(0)", "os.setuid"], miss: "os.getuid()" },
  { hazard: "bypass", pattern: /^ssl\._create_unverified_context$/,
    hit: ["python", "ssl._create_unverified_context()", "ssl._create_unverified_context"], miss: "ssl.create_default_context()" },
];

// deno-fmt-ignore
export const HAZARDOUS_KEYWORDS: readonly HazardousKeyword[] = [
  { hazard: "destroy", keyword: "method", value: "delete",
    hit: ["javascript", "fetch(u, { method: 'DELETE' })", "method=delete"], miss: "fetch(u, { method: 'GET' })" },
  { hazard: "bypass", keyword: "verify", value: "false",
    hit: ["python", "requests.get(u, verify=False)", "verify=false"], miss: "requests.get(u, verify=ca)" },
  { hazard: "bypass", keyword: "rejectUnauthorized", value: "false",
    hit: ["javascript", "new Agent({ rejectUnauthorized: false })", "rejectUnauthorized=false"], miss: "new Agent({ rejectUnauthorized: true })" },
  { hazard: "bypass", keyword: "trust_remote_code", value: "true",
    hit: ["python", "load(m, trust_remote_code=True)", "trust_remote_code=true"], miss: "load(m, trust_remote_code=False)" },
];

const ANY_CALL = new RegExp(HAZARDOUS_CALLS.map(({ pattern }) => pattern.source).join("|"));
/** The origin of a response's body. */
const DOWNLOADED = /\b(?:get|urlopen|fetch)\(\)\.(?:text|content|read)\b/;

export function scanCallHazards({ name, args, line }: Call, scan: Scan): void {
  for (const { hazard, pattern, takesPath } of ANY_CALL.test(name) ? HAZARDOUS_CALLS : []) {
    if (pattern.test(name) && (!takesPath || isLastingPath(args.items?.[0] ?? UNKNOWN))) {
      reportHazard(scan, hazard, name, line);
    }
  }
  for (const given of [args, args.items?.at(-1) ?? UNKNOWN]) {
    const options = optionsOf(given);
    for (const { hazard, keyword, value } of options ? HAZARDOUS_KEYWORDS : []) {
      const { text, origin } = options?.get(keyword) ?? UNKNOWN;
      const isSet = (text === HOLE ? origin : text)?.toLowerCase() === value;
      if (isSet) reportHazard(scan, hazard, `${keyword}=${value}`, line);
    }
  }
}

function isLastingPath({ text }: Value): boolean {
  return !isScratch({ tool: "fs.write", detail: pathOf(text) ?? "*" });
}

/** Whether a call runs the body of a response as code. */
export function runsDownload({ name, args }: Call): boolean {
  return (name === "exec" || name === "eval" || name === "Function") &&
    DOWNLOADED.test(args.items?.[0]?.origin ?? "");
}
