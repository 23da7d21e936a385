// CTest's `Test.xml`, judged as CTest's own summary judges it.

import { quote } from "../../core/errors.ts";
import { MAX_MESSAGE_LENGTH, type TestCase } from "./model.ts";
import type { XmlEvent } from "./xml.ts";
import { xmlError } from "./xml_input.ts";

const TEST = "/Site/Testing/Test";
const NAMED_MEASUREMENT = `${TEST}/Results/NamedMeasurement`;
const OUTPUT = `${TEST}/Results/Measurement/Value`;
const MAX_FIELD_LENGTH = 1 << 18;

interface Test {
  status: string;
  /** By the element's name, or the measurement's: `Name`, `Completion Status` and so on. */
  fields: Map<string, string>;
}

const FIELDS: readonly string[] = [
  "Name",
  "FullCommandLine",
  "Completion Status",
  "Exit Code",
  "Output",
];

/** Whether CTest's reason for not running a test is one that it does not count as a failure. */
export function isCTestSkip(reason: string): boolean {
  return /^(SKIP_|Disabled$)/i.test(reason);
}

/** The `Site/Testing/Test` elements. */
export function* ctestCases(events: Iterable<XmlEvent>): Generator<TestCase> {
  let path = "", field = "", test: Test = { status: "", fields: new Map() };
  for (const event of events) {
    if (event.type === "open") {
      const { name, attributes } = event;
      if (!path && name !== "Site") throw xmlError("its root element is not Site");
      path += `/${name}`;
      if (path === TEST) test = { status: attributes.get("Status") ?? "", fields: new Map() };
      else if (path === `${TEST}/${name}`) field = name;
      else if (path === NAMED_MEASUREMENT) field = attributes.get("name") ?? "";
      else if (path === OUTPUT) field = attributes.has("compression") ? "" : "Output";
    } else if (event.type === "close") {
      if (path === TEST) yield judgeTest(test);
      path = path.slice(0, -event.name.length - 1);
      field = "";
    } else if (FIELDS.includes(field)) {
      const text = test.fields.get(field) ?? "";
      if (text.length < MAX_FIELD_LENGTH) test.fields.set(field, text + event.text);
    }
  }
}

function judgeTest({ status, fields }: Test): TestCase {
  const text = (field: string): string => fields.get(field)?.trim() ?? "";
  const name = text("Name"), completion = text("Completion Status");
  const test = { name, ctestName: name, commandLine: text("FullCommandLine") };
  if (status === "passed") return { ...test, state: "ok" };
  if (status === "notrun" && isCTestSkip(completion)) return { ...test, state: "skipped" };
  if (status !== "notrun" && status !== "failed") {
    const message = `the test ${quote(name)} has the unknown status ${quote(status)}`;
    return { name, state: "unsettled", message };
  }
  // A program says at its end what went wrong.
  const cause = (text("Exit Code") || completion).slice(0, MAX_MESSAGE_LENGTH / 2);
  const output = text("Output").slice(cause.length + 1 - MAX_MESSAGE_LENGTH);
  return { ...test, state: "failed", message: `${cause}\n${output}`.trim() };
}
