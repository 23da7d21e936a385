import type { TestCase } from "./model.ts";
import type { XmlEvent } from "./xml.ts";
import { xmlError } from "./xml_input.ts";

const TEST = "/Site/Testing/Test";
const MAX_FIELD_LENGTH = 1 << 18;

/** The `Site/Testing/Test` elements of CTest's `Test.xml`. */
export function* ctestCases(events: Iterable<XmlEvent>): Generator<TestCase> {
  let path = "", status: string | undefined;
  let name = "", commandLine = "", neverBuilt = false;
  for (const event of events) {
    if (event.type === "open") {
      if (!path && event.name !== "Site") throw xmlError("its root element is not Site");
      path += `/${event.name}`;
      if (path !== TEST) continue;
      status = event.attributes.get("Status");
      [name, commandLine, neverBuilt] = ["", "", false];
    } else if (event.type === "close") {
      if (path === TEST) yield { name, commandLine, state: stateOf(status, neverBuilt) };
      path = path.slice(0, -event.name.length - 1);
    } else if (name.length + commandLine.length < MAX_FIELD_LENGTH) {
      if (path === `${TEST}/Name`) name += event.text;
      else if (path === `${TEST}/FullCommandLine`) commandLine += event.text;
      else if (event.text.trimStart().startsWith("Unable to find executable")) neverBuilt = true;
    }
  }
}

/** A status that CTest is not known to write counts as a failure, never as a good run. */
function stateOf(status: string | undefined, neverBuilt: boolean): TestCase["state"] {
  if (status === "passed") return "ok";
  return status === "notrun" && !neverBuilt ? "skipped" : "failed";
}
