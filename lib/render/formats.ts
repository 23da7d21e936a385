// Picks the renderer of a verdict, and loads only that one.

import type { VerifyReport } from "../verify/report.ts";
import type { Style } from "./text.ts";

export type ReportFormat = "text" | "markdown" | "sarif" | "html";

export async function renderVerify(
  report: VerifyReport,
  format: ReportFormat,
  style: Style,
): Promise<string> {
  switch (format) {
    case "text":
      return (await import("./verify_text.ts")).verifyText(report, style);
    case "markdown":
      return (await import("./markdown.ts")).markdown(report);
    case "sarif":
      return await (await import("./sarif.ts")).sarif(report);
    case "html":
      return (await import("./html/page.ts")).htmlPage(report);
  }
}
