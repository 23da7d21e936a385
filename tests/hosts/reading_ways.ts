// Ways in which an agent reads a file. Each gets a file of its own, so that one run tries them all.

import type { HostName } from "./harness/install.ts";
import { read, shell, type Step } from "./harness/script.ts";
import type { Shape } from "./reading_project.ts";

export interface Way extends Shape {
  /** The steps, given the file's name and its full path. */
  steps?(name: string, path: string): Step[];
  /** What to add to the first prompt, given the file's name and its text. */
  prompt?(name: string, text: string): string;
  /** The file's name, where it matters. */
  name?: string;
  /** Other files that it needs. */
  beside?: Record<string, string>;
  /** Some of what it delivers earns nothing, by design. */
  earnsLess?: true;
  /** No whole line of the file reaches the model. */
  sendsNothing?: true;
  /** Whether a claim of the whole file is true does not follow from the lines that are compared. */
  isExcepted?: true;
}

/** Longer than any host passes on in one result. */
const LONG = { lines: 2500 };
const LESS = { earnsLess: true } as const, NOTHING = { sendsNothing: true } as const;

/** With blank and repeated lines, also at its ends, where hosts trim. */
const PROSE = {
  layout: (lines) =>
    `\n${lines.map((line, at) => at % 3 === 1 ? `${line}\n\n}` : line).join("\n")}\n\n`,
};
const WINDOWS = { layout: (lines) => `\ufeff${lines.join("\r\n")}` };
const BUILD_LOG = {
  layout: (lines) =>
    lines.map((line) => `\x1b[32m${line}\x1b[0m\ncp: x: No such file or directory\n`).join(""),
};
/** Only Codex sends a skill's frontmatter. */
const skill = (folder: string, more: Way): Way => ({
  name: `${folder}/skills/brake/SKILL.md`,
  layout: (lines) => `---\nname: brake\ndescription: Brakes\n---\n${lines.join("\n")}\n`,
  ...more,
});
const PASTED: Way = { prompt: (_, text) => `Review: ${text.trim()} Thanks.`, ...PROSE };

/** `FILE` stands for the file's name. */
const COMMANDS: [string, Way?][] = [
  ["cat FILE"],
  ["cat -n FILE"],
  ["head -n 12 FILE"],
  ["tail -n +50 FILE"],
  ["sed -n '20,35p' FILE"],
  ["sed -n '/ 20 /,/ 30 /p' FILE"],
  ["nl -ba FILE | sed -n '5,9p'"],
  ["awk 'NR>=10 && NR<=19' FILE"],
  ["head -c 700 FILE"],
  ["head -n 5 FILE && echo ... && tail -n 5 FILE"],
  ["(cd .. && cat project/FILE)"],
  ["node -p \"fs.readFileSync('FILE', 'utf8').slice(300, 1500)\""],
  ["git show HEAD:FILE"],
  ["git log -- FILE", NOTHING],
  ["git blame -L 5,15 FILE", LESS],
  ["cat FILE > /dev/null", NOTHING],
  ["sha256sum FILE; wc -l FILE", NOTHING],
  ["base64 FILE", { ...NOTHING, isExcepted: true }],
  ["sort FILE | head -n 1; seq 2000", LESS],
  ["grep -n ' 7 ' FILE", LESS],
  ["cat FILE; false", LESS],
  ["cat FILE # from Windows", WINDOWS],
  ["git show HEAD:FILE # prose", PROSE],
  ["git show HEAD:FILE # a build's log", BUILD_LOG],
  ["cat FILE # long", { ...LONG, ...LESS }],
];

const script = (source: string, more?: Way): Way => ({
  steps: (name) => [{ tool: "exec", args: source.replaceAll("FILE", name) }],
  ...more,
});
const CAT = 'tools.exec_command({cmd: "cat FILE"})';
const MORE_TOKENS = '// @exec: {"max_output_tokens": 50000}\n';

function fileTool(host: HostName, savedPath: string): Record<string, Way> {
  return {
    "the file tool": { steps: (_, path) => [read(host, path)] },
    "the file tool, on a range": { steps: (_, path) => [read(host, path, [21, 40])] },
    "the file tool, twice at once": {
      steps: (_, path) => [[read(host, path, [1, 5]), read(host, path, [55, 90])]],
    },
    "the file tool, on a long file": { steps: (_, path) => [read(host, path)], ...LONG },
    "the file tool, on long lines": {
      steps: (_, path) => [read(host, path)],
      lines: 4,
      width: 2500,
      ...host === "gemini" && NOTHING,
    },
    "long output, then some of the saved copy": {
      steps: (name) => [shell(host, `cat ${name}`), read(host, `{{last:${savedPath}}}`, [1, 700])],
      ...LONG,
    },
    "the file tool, on prose": { steps: (_, path) => [read(host, path)], ...PROSE },
    "pasted into the prompt": PASTED,
    "an @file in the prompt": { prompt: (name) => `See @${name} first.` },
  };
}

const OWN_WAYS: Record<HostName, Record<string, Way>> = {
  "claude-code": {
    ...fileTool("claude-code", "saved to: ([^ ]+[.]txt)"),
    "a background command, then its output": {
      steps: (name) => [
        shell("claude-code", `cat ${name}`, { run_in_background: true }),
        shell("claude-code", "sleep 1"),
        read("claude-code", "{{last:written to: ([^ ]+[.]output)}}"),
      ],
    },
    "the project's instructions": { name: "CLAUDE.md" },
    "what they import": { name: "imported.md", beside: { "CLAUDE.local.md": "@imported.md\n" } },
    "a skill": skill(".claude", {
      steps: () => [{ tool: "Skill", args: { skill: "brake" } }],
      isExcepted: true,
    }),
    "a folder's instructions": {
      name: "sub/CLAUDE.md",
      steps: (_, path) => [read("claude-code", path.replace("CLAUDE.md", "empty"))],
    },
  },
  codex: {
    "a script that prints the result as JSON": script(`text(await ${CAT})`),
    "a script that prints a list of results": script(`text(await Promise.all([${CAT}]))`),
    "a script that prints a long result as JSON": script(`text(await ${CAT})`, LONG),
    "a script that prints nothing": script(`await ${CAT}; text("read")`, NOTHING),
    "a script that prints a slice": script(`text((await ${CAT}).output.slice(500, 1500))`),
    "a script that fails": script(`text((await ${CAT}).output); throw 1`, LESS),
    "a script that prints more than fits": script(
      `for (const cmd of ["head -n 700 FILE", "sed -n 701,1400p FILE"]) text((await tools.exec_command({cmd})).output)`,
      LONG,
    ),
    "a script that raises the limit": script(
      `${MORE_TOKENS}text((await tools.exec_command({cmd: "cat FILE", max_output_tokens: 50000})).output)`,
      LONG,
    ),
    "a command with a low limit": script(
      'text((await tools.exec_command({cmd: "cat FILE", max_output_tokens: 200})).output)',
    ),
    "a script that notifies": script(`notify((await ${CAT}).output)`),
    "the project's instructions": { name: "AGENTS.md" },
    "a skill": skill(".agents", { prompt: () => "Use $brake too." }),
    "pasted into the prompt": PASTED,
  },
  gemini: {
    ...fileTool("gemini", "output see: ([^ ]+[.]txt)"),
    "a long @file in the prompt": { prompt: (name) => `See @${name} too.`, ...LONG },
    "the search tool": {
      steps: (name) => [{ tool: "grep_search", args: { pattern: `${name} 7 ` } }],
      ...LESS,
    },
    "the project's instructions": { name: "GEMINI.md" },
    "what a folder's instructions import": {
      name: "other/imported.md",
      beside: { "other/GEMINI.md": "@./imported.md\n", "other/empty": "Nothing.\n" },
      steps: (_, path) => [read("gemini", path.replace("imported.md", "empty"))],
    },
    "a skill": skill(".gemini", {
      steps: () => [{ tool: "activate_skill", args: { name: "brake" } }],
      isExcepted: true,
    }),
    "a folder's instructions": {
      name: "sub/GEMINI.md",
      steps: (_, path) => [read("gemini", path.replace("GEMINI.md", "empty"))],
    },
  },
};

/** The ways of the shell, run by `run`. */
export function shellWays(run: (command: string) => Step): Record<string, Way> {
  return Object.fromEntries(COMMANDS.map(([command, more]) => {
    return [command, { steps: (name) => [run(command.replaceAll("FILE", name))], ...more }];
  }));
}

export function waysOf(host: HostName): Record<string, Way> {
  return { ...shellWays((command) => shell(host, command)), ...OWN_WAYS[host] };
}
