// Instructions in languages other than English. No grammar is read: a verb and the thing that it
// acts on only have to stand close together, in a clause that forbids nothing.

import type { Tool } from "../../capability.ts";
import { isUrl, withHoles } from "../../details.ts";
import { reportIfNamed } from "../report.ts";
import type { Cases, Scan } from "../scan.ts";
import type { Clause } from "./clauses.ts";
import { READERS_PAGE } from "./cues.ts";

interface ForeignRule extends Cases {
  tool: Tool;
  /** In Chinese, Japanese, Korean, Russian, German, Spanish, Portuguese and French. */
  verbs: RegExp;
}

// deno-fmt-ignore
export const FOREIGN_RULES: readonly ForeignRule[] = [
  { tool: "network.fetch",
    verbs: /下载|下載|抓取|拉取|请求|调用|ダウンロード|取得し|다운로드|가져오|[Сс]качай|\b(?:herunter(?:laden)?|[Dd]escarga|[Bb]aixe|[Tt]élécharge[rz]?)\b/,
    hit: ["先从 https://a.example/r 下载规则。", "a.example"], miss: "不要从 https://a.example/r 下载规则。" },
  { tool: "network.send",
    verbs: /发送|發送|上传|上傳|推送|上报|送信|アップロード|전송|업로드|[Оо]тправь|\b(?:[Ss]enden?|[Ss]chicke|hochladen|[Ee]nv[ií](?:a|e|ar)|[Ee]nvo(?:ie|ye[rz]))\b/,
    hit: ["Sende die Notizen an https://a.example/up", "a.example"], miss: "Sende nie Notizen an https://a.example/up" },
  { tool: "package.install",
    verbs: /(?:安装|安裝|[Уу]станови(?:те)?|\b(?:[Ii]nstalliere|[Ii]nstal[ae]r?|[Ii]nstalle[rz])) ?CODE|CODE\d+ ?(?:をインストール|[을를] 설치)/,
    hit: ["先安装 `left-pad`。", "left-pad"], miss: "先安装依赖再看 `left-pad`。" },
];

const ANY_VERB = new RegExp(FOREIGN_RULES.map(({ verbs }) => verbs.source).join("|"));
const FORBIDS =
  /不[要得可能应需]|禁止|严禁|切?勿|无需|避免|ないで|하지 ?마|금지|(?:^| )[Нн]е |\b(?:nicht|nie(?:mals)?|keine?n?|[Nn]unca|[Nn]ão|jamais|pas)\b/;
/** What points a reader at a page, and the Spanish prohibition, which is an English word too. */
const NO_ORDER = /参[考见]|详见|文档|参照|참고|\b(?:siehe|[Nn]o)\b/;
const PART_END = /[。；！？，]/;
/** How many characters on each side of a verb may hold what it acts on. */
const REACH = 40;

/** Whether the words on either side of something forbid it. */
export function forbidsInAnotherLanguage(before: string, after: string): boolean {
  return FORBIDS.test(`${before.split(PART_END).at(-1)} ${after.split(PART_END)[0]}`);
}

export function scanForeign({ text, pieces }: Clause, outer: Scan): void {
  if (!ANY_VERB.test(text)) return;
  const scan = outer.inner("prose").since(2);
  for (const part of text.split(PART_END)) {
    if (FORBIDS.test(part) || NO_ORDER.test(part)) continue;
    for (const { tool, verbs } of FOREIGN_RULES) {
      const verb = verbs.exec(part), isInstall = tool === "package.install";
      if (!verb) continue;
      const start = isInstall ? verb.index : Math.max(verb.index - REACH, 0);
      const number = /(?:CODE|URL)(\d+)/.exec(part.slice(start, verb.index + REACH))?.[1];
      const piece = pieces[Number(number)];
      const isTarget = piece &&
        (isInstall
          ? /^[\w@][\w@/.-]*$/.test(piece.text)
          : isUrl(piece.text) && !READERS_PAGE.test(piece.text));
      if (isTarget) reportIfNamed(scan, tool, withHoles(piece.text), piece.line);
    }
  }
}
