// JUnit XML has no standard, so each producer's own way to give a verdict is read here.

import { quote } from "../../core/errors.ts";
import { plural } from "../../core/limits.ts";
import { isCTestSkip } from "./ctest.ts";
import { MAX_MESSAGE_LENGTH, type TestCase, type TestOutcome } from "./model.ts";
import type { XmlEvent } from "./xml.ts";

type Attributes = ReadonlyMap<string, string>;

/** The values of a test's `status` and `result`, in lower case. Any other leaves it unsettled. */
const VERDICTS: Readonly<Record<TestOutcome, readonly string[]>> = {
  // The last two are from ament's linters.
  ok: ["", "run", "completed", "pass", "passed", "ok", "success", "no errors", "no problems found"],
  skipped: ["notrun", "skipped", "skip", "disabled", "suppressed", "ignored"],
  failed: ["fail", "failed", "failure", "error", "errored"],
};

/** Catch2 gives a failure that `[!mayfail]` or `[!shouldfail]` allows this reason to be skipped. */
const EXPECTED_FAILURE = /tagged with !(mayfail|shouldfail)/;

/** A `failure` or `error` element. */
interface Problem {
  kind: "problem";
  summary: string;
  text: string;
}

interface Test {
  kind: "test";
  attributes: Attributes;
  problems: Problem[];
  /** Present if it has a `skipped` element. */
  skipReason?: string;
  output: Output;
}

/** The end of a test's `system-out`, which is all that CTest says of a failure. */
interface Output {
  kind: "output";
  text: string;
}

interface Suite {
  kind: "suite";
  attributes: Attributes;
  /** Those that belong to no test. */
  problems: Problem[];
  /** It, or a suite around it, counts no test that ran. */
  ranNone: boolean;
  /** How many of the failures that it may count are accounted for by its elements. */
  failuresShown: number;
}

/** `undefined` for an element that says nothing of a result. */
type Element = Suite | Test | Problem | Output | undefined;

export function isJunitRoot(name: string): boolean {
  return name === "testsuite" || name === "testsuites";
}

/** A file's tests, and an entry for each failure that only a suite shows. */
export function* junitCases(events: Iterable<XmlEvent>): Generator<TestCase> {
  const suites: Suite[] = [];
  const open: Element[] = [];
  const account = (failures: number): void => {
    for (const suite of suites) suite.failuresShown += failures;
  };
  for (const event of events) {
    const parent = open.at(-1);
    if (event.type === "open") {
      const element = openElement(event.name, event.attributes, parent);
      if (element?.kind === "suite") suites.push(element);
      open.push(element);
    } else if (event.type === "text") {
      if (parent?.kind === "problem") parent.text = bounded(parent.text + event.text);
      if (parent?.kind === "output") {
        parent.text = (parent.text + event.text).slice(-MAX_MESSAGE_LENGTH);
      }
    } else {
      open.pop();
      if (parent?.kind === "test") {
        const test = judgeTest(parent, suites.at(-1));
        if (test.state === "failed") account(Math.max(parent.problems.length, 1));
        yield { ...test, ctestName: ctestNameOf(parent.attributes) };
      } else if (parent?.kind === "suite") {
        suites.pop();
        const failure = suiteFailure(parent);
        if (failure) yield failure;
        account(failure?.count ?? 0);
      }
    }
  }
}

function openElement(
  name: string,
  attributes: Attributes,
  parent: Element,
): Element {
  if (name === "testcase") {
    return { kind: "test", attributes, problems: [], output: { kind: "output", text: "" } };
  }
  if (isJunitRoot(name)) {
    const ranNone = countsNoRun(attributes) || (parent?.kind === "suite" && parent.ranNone);
    return { kind: "suite", attributes, problems: [], ranNone, failuresShown: 0 };
  }
  if (parent?.kind !== "test" && parent?.kind !== "suite") return undefined;
  const summary = bounded(attributes.get("message") ?? "");
  if (parent.kind === "test" && name === "system-out") return parent.output;
  if (parent.kind === "test" && name === "skipped") parent.skipReason = summary;
  if (name !== "failure" && name !== "error") return undefined;
  const problem: Problem = { kind: "problem", summary, text: "" };
  parent.problems.push(problem);
  return problem;
}

function judgeTest({ attributes, problems, skipReason, output }: Test, suite?: Suite): TestCase {
  const name = [...new Set([attributes.get("classname"), attributes.get("name")])].filter(Boolean)
    .join(".");
  const words = ["status", "result"].map((key) => attributes.get(key)?.trim().toLowerCase() ?? "");
  const says = (outcome: TestOutcome): boolean =>
    words.some((word) => VERDICTS[outcome].includes(word));

  if (EXPECTED_FAILURE.test(skipReason ?? "")) return { name, state: "skipped" };
  if (problems.length > 0 || says("failed")) {
    return { name, state: "failed", message: messageOf(problems) || output.text.trim() };
  }
  // `ctest --output-junit` calls a test that could not start skipped, although CTest fails it.
  if (words.includes("notrun") && skipReason && !isCTestSkip(skipReason)) {
    return { name, state: "failed", message: skipReason };
  }
  const unknown = words.find((word) =>
    !Object.values(VERDICTS).some((known) => known.includes(word))
  );
  if (unknown !== undefined) {
    const message = `the test ${quote(name)} has the unknown status ${quote(unknown)}`;
    return { name, state: "unsettled", message };
  }
  if (skipReason !== undefined || says("skipped")) return { name, state: "skipped" };
  if (!attributes.get("name")) {
    const message = "a test has no name, which is what pytest writes when it is interrupted";
    return { name, state: "unsettled", message };
  }
  // gtest counts a test as disabled even where it was told to run it, and then says `completed`.
  const ran = words.includes("completed") || !(suite?.ranNone || isOnlyListed(attributes));
  return { name, state: ran ? "ok" : "skipped" };
}

/** `ctest --output-junit` repeats a test's name as its class, and gives it a status. */
function ctestNameOf(test: Attributes): string | undefined {
  const name = test.get("name");
  return test.has("status") && test.get("classname") === name ? name : undefined;
}

/** `pytest --setup-plan` names each test that it would run, and counts none. */
function countsNoRun(suite: Attributes): boolean {
  const skipped = sumOf(suite, "skipped", "skip", "skips", "disabled");
  return /\d/.test(suite.get("tests") ?? "") && skipped >= sumOf(suite, "tests");
}

/** `--gtest_list_tests` writes where each test is defined, and nothing of a run. */
function isOnlyListed(test: Attributes): boolean {
  return test.has("line") && !["classname", "time", "status"].some((key) => test.has(key));
}

/** launch_testing shows a failed subtest or `setUpClass` only in a suite's counts. */
function suiteFailure({ attributes, problems, failuresShown }: Suite): TestCase | undefined {
  const unlisted = sumOf(attributes, "failures", "errors") - failuresShown;
  const count = Math.max(unlisted, problems.length);
  if (count === 0) return undefined;
  const message = messageOf(problems) ||
    `The suite counts ${plural(count, "failure")} that none of its tests shows`;
  return { name: attributes.get("name") ?? "", state: "failed", message, count };
}

/** Nine digits at most, so that sums stay exact. */
function sumOf(attributes: Attributes, ...keys: string[]): number {
  const counts = keys.map((key) => /^\s*(\d{1,9})/.exec(attributes.get(key) ?? "")?.[1] ?? 0);
  return counts.reduce((sum: number, count) => sum + Number(count), 0);
}

/** Most producers repeat the summary in the text, and some have only one of the two. */
function messageOf([first]: readonly Problem[]): string {
  const summary = first?.summary.trim() ?? "", text = first?.text.trim() ?? "";
  const squeezed = (words: string): string => words.replace(/\s+/g, " ");
  if (squeezed(text).startsWith(squeezed(summary))) return text;
  return bounded(`${summary}\n${text}`.trim());
}

function bounded(text: string): string {
  return text.trimStart().slice(0, MAX_MESSAGE_LENGTH);
}
