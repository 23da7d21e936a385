// The runs that `init` writes for each kind of project.

import type { Run } from "./run_settings.ts";
import type { BuildSystem } from "./survey.ts";

type Settings = Omit<Run, "name">;

/** Editing these changes neither a build nor its tests. */
const AGENT_FILES = ["/waybill.json", "waybill.lock", "/.claude", "/.codex", "/.gemini"];
const EDITOR_FILES = [".vscode", ".idea", ".cache", ".*.sw[a-p]", "*~"];
const PYTHON_FILES = [".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".coverage", ".venv"];

interface Layout {
  /** The folder is the top of a git checkout, which says what to ignore. */
  isCheckout: boolean;
  /** The folders beside `src` in which a colcon workspace has packages. */
  otherSources: string[];
}

export function runsFor(
  system: BuildSystem,
  { isCheckout, otherSources }: Layout,
): Record<string, Settings> {
  const wholeFolder = (...outputs: string[]): Partial<Settings> => ({
    watch: ["."],
    exclude: [...outputs, ...AGENT_FILES],
    ...isCheckout && { gitignore: true },
  });
  const withoutRos = (...outputs: string[]): Partial<Settings> => ({
    ...wholeFolder(...outputs, ...EDITOR_FILES),
    links: "record",
    portable: true,
    git: true,
    only: ["files"],
  });
  switch (system) {
    case "colcon":
      return colconRuns(otherSources.length > 0 ? { watch: ["src", ...otherSources] } : {});
    case "colcon-repository":
      return colconRuns(wholeFolder("/build", "/install", "/log"));
    case "cmake":
      return {
        build: { command: "cmake --build build", ...withoutRos("/build") },
        test: {
          command: "ctest --test-dir build --output-junit ctest.xml",
          ...withoutRos("/build"),
          follows: "build",
          testResults: ["build"],
        },
      };
    case "pytest":
      return {
        test: {
          command: "pytest --junitxml=build/pytest.xml",
          ...withoutRos("/build", "*.egg-info", ...PYTHON_FILES),
          testResults: ["build"],
        },
      };
  }
}

/** The environment is stored but not judged, since sourcing the workspace changes it. */
function colconRuns(scope: Partial<Settings>): Record<string, Settings> {
  const both: Partial<Settings> = {
    ...scope,
    preset: "ros",
    git: true,
    only: ["files", "produced"],
  };
  return {
    build: { command: "colcon build", ...both, produced: ["install"] },
    test: { command: "colcon test", ...both, follows: "build", testResults: ["build"] },
  };
}
