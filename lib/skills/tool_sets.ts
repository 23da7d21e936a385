// Copilot's tools, which are written alone or as `SET/TOOL`, and whose sets have been renamed.

import { names } from "../core/names.ts";

const TERMINAL = "runInTerminal getTerminalOutput";
const TASKS = "runTask getTaskOutput createAndRunTask";

/** The built-in sets, each with the tools and the older sets that it holds. */
const SETS = new Map(
  Object.entries({
    runCommands: `${TERMINAL} terminalLastCommand terminalSelection`,
    runTasks: TASKS,
    runNotebooks: "runCell runNotebookCell getNotebookSummary readNotebookCellOutput",
    execute: `${TERMINAL} ${TASKS} runCommands runTasks runNotebooks runTests testFailure`,
    edit: "editFiles createFile createDirectory editNotebook",
    read: "readFile problems terminalLastCommand terminalSelection",
    search: "codebase changes usages searchResults fileSearch textSearch listDirectory",
    web: "fetch githubRepo",
    vscode: "extensions vscodeAPI openSimpleBrowser runCommand",
    agent: "runSubagent",
  }).map(([set, tools]) => [set, names(tools)]),
);

/** Whether `outer` is the set or server that holds `inner`, or the same tool in another set. */
export function toolSetCovers(outer: string, inner: string): boolean {
  const tool = withoutSet(inner);
  return inner.startsWith(`${outer}/`) || withoutSet(outer) === tool ||
    SETS.get(outer)?.has(tool) === true;
}

function withoutSet(name: string): string {
  const slash = name.indexOf("/");
  return slash > 0 && SETS.has(name.slice(0, slash)) ? name.slice(slash + 1) : name;
}
