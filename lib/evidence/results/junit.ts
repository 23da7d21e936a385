import type { TestCase } from "./model.ts";
import type { XmlEvent } from "./xml.ts";

export function isJunitRoot(name: string): boolean {
  return name === "testsuite" || name === "testsuites";
}

/** The `testcase` elements of a JUnit file. The suites' own counts are often wrong, and unused. */
export function* junitCases(events: Iterable<XmlEvent>): Generator<TestCase> {
  /** For each open element, the test that it is, if it is one. */
  const open: (TestCase | undefined)[] = [];
  for (const event of events) {
    if (event.type === "close") {
      const test = open.pop();
      if (test) yield test;
    } else if (event.type === "open") {
      const { name, attributes } = event, parent = open.at(-1);
      if (parent && (name === "failure" || name === "error")) parent.state = "failed";
      if (parent?.state === "ok" && name === "skipped") parent.state = "skipped";
      open.push(
        name !== "testcase" ? undefined : {
          name: [attributes.get("classname"), attributes.get("name")].filter(Boolean).join("."),
          state: attributes.get("status") === "notrun" ? "skipped" : "ok",
        },
      );
    }
  }
}
