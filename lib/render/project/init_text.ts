// What `init` chose, and what to type next.

import type { HookChange, InitReport } from "../../project/init.ts";
import type { BuildSystem } from "../../project/survey.ts";
import { columns, indent, paragraphs, printable, type Style } from "../text.ts";

const SYSTEMS: Readonly<Record<BuildSystem, string>> = {
  colcon: "a colcon workspace",
  "colcon-repository": "colcon packages that are built in place",
  cmake: "a CMake project",
  pytest: "a pytest project",
};

const CHANGES: Readonly<Record<HookChange["change"], string>> = {
  added: "added to",
  unchanged: "left as they were in",
  removed: "removed from",
};

const NO_RUNS = [
  "No colcon, CMake or pytest project was found. To add a run, write something like",
  '  "runs": {"test": {"command": "make test", "watch": ["src"]}}',
];

export function initText({ path, found, runs, hooks, next }: InitReport, style: Style): string {
  const findings = [
    found?.build_system && SYSTEMS[found.build_system],
    found?.skills.length && `skills in ${found.skills.join(", ")}`,
  ].filter(Boolean).join(" and ");
  const rows = runs.map(({ name, command, follows, test_results: results }) => {
    const terms = [
      follows && `follows ${follows}`,
      results && `reads results in ${results.join(", ")}`,
    ];
    return [`run ${name}`, command, terms.filter(Boolean).join("; ")].map(printable);
  });
  return paragraphs(
    path === null ? [] : [
      found
        ? `${style.good("written")}: ${printable(path)}${findings && `, for ${findings}`}`
        : `${style.bold("kept")}: ${printable(path)} was there already, and is unchanged`,
      ...indent(columns(rows)),
    ],
    found?.inside === undefined ? [] : [
      style.warn(`This folder lies in the workspace ${printable(found.inside)}.`),
      "If you build there, delete the new file, which would hide that workspace's own from here.",
    ],
    found && runs.length === 0 ? NO_RUNS : [],
    hooks.flatMap(({ host, change, path, todo }) => [
      `Hooks for ${host}: ${CHANGES[change]} ${printable(path)}`,
      ...indent(todo.map(printable)),
    ]),
    next.length === 0 ? [] : [
      found ? "Next: read the file through, then" : "Next:",
      ...indent(next.map(printable)),
    ],
  );
}
