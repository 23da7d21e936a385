// HTML: the scripts that a page loads and those that it holds. Links and images run nothing.

import { lineFinder } from "../../../core/markdown.ts";
import type { Scan } from "../scan.ts";
import { hostOf, isUrl } from "../../details.ts";

const COMMENT_OR_SCRIPT = /<!--[^]*?(?:-->|$)|(<script\b[^<>]{0,2000}>)([^]*?)(?:<\/script|$)/gi;
const DATA_TYPE = /\stype\s?=\s?["']?(?!module|\w+\/(?:java|ecma)script|text\/babel)\w/i;

export function scanHtml(text: string, firstLine: number, scan: Scan): void {
  const lineOf = lineFinder(text, firstLine);
  for (const { 1: tag, 2: body = "", index } of text.matchAll(COMMENT_OR_SCRIPT)) {
    if (!tag || DATA_TYPE.test(tag)) continue;
    const source = /\ssrc\s?=\s?["']?([^\s"'>]+)/i.exec(tag)?.[1]?.replace(/^\/\//, "https://");
    if (source && isUrl(source)) scan.report("network.fetch", hostOf(source), lineOf(index));
    scan.read("javascript", body, lineOf(index + tag.length));
  }
}
