// What Claude Code 2.1.358 did with odd frontmatter and with permission rules.
// `tools/task hosts` asks it again, and `tools/task test` holds waybill to the answers.

const HELPS = "description: Helps.";

/** A subagent's frontmatter, and the tools that the host then gave it. `*` is all of them. */
// deno-fmt-ignore
export const SUBAGENTS = [
  [`${HELPS}\ntools: Grep`, "Grep"],
  // It ends at the first three dashes.
  ["description: Reviews --- nothing else\ntools: Grep", "*"],
  ['description: "Reviews --- nothing else"\ntools: Grep', "*"],
  ["description: a---b\ntools: Grep", "*"],
  ["description: |\n  a\n  ---\n  b\ntools: Grep", "*"],
  [`${HELPS}\n# --- tools ---\ntools: Grep`, "*"],
  ["tools: Grep\ndescription: a --- b", "Grep"],
  // It repairs a value on one line that holds punctuation.
  ["description: Use when: asked\ntools: Grep", "Grep"],
  ["description: `x` ships\ntools: Grep", "Grep"],
  ["description: [beta] ships\ntools: Grep", "Grep"],
  ["description: **Ships** it\ntools: Grep", "Grep"],
  ["description: @me ships\ntools: Grep", "Grep"],
  ["description: > ships\ntools: Grep", "Grep"],
  ['description: "a" ships [b]\ntools: Grep', "Grep"],
  ['description: "a [b]\ntools: Grep', "Grep"],
  ['description: a: b\ntools: ["Grep", Glob]', "Glob Grep"],
  [`${HELPS}\ntools: *`, "*"],
  [`${HELPS}\ntools:\n\t- Grep`, "Grep"],
  // The repair turns a comment into more tools.
  ["description: a: b\ntools: Grep # , Bash", "# Bash Grep"],
  ["description: a\n\tb\ntools: Grep # , Bash", "# Bash Grep"],
  // What it cannot repair costs every field.
  ["description: Helps.\n  Use when: asked\ntools: Grep", "*"],
  ["description: Use when: asked\n  or told\ntools: Grep", "*"],
  ['description: Helps.\n\n<example>\nuser: "hi"\n</example>\ntools: Grep', "*"],
  ['description: "a" ships\ntools: Grep', "*"],
  ['description: "a" or "b"\ntools: Grep', "*"],
  ["description: 'it's'\ntools: Grep", "*"],
  ['description: "a \\d b"\ntools: Grep', "*"],
  ["description: |\n    \n  a\ntools: Grep", "*"],
  ["description: Ships:\ntools: Grep", "*"],
  ["description: |\n  a\ncolor: a: b\ntools: Grep", "*"],
  [`${HELPS}\nmetadata:\n  a: b: c\ntools: Grep`, "*"],
  [`${HELPS}\nk8s: b: c\ntools: Grep`, "*"],
  [`${HELPS}\ntools:\u00a0Grep`, "*"],
  // It takes all of YAML, and repeated keys.
  [`${HELPS}\nx: &t [Grep]\ntools: *t`, "Grep"],
  [`${HELPS}\nx: &t\n  tools: Grep\n<<: *t`, "Grep"],
  [`${HELPS}\ncolor: red\ncolor: blue\ntools: Grep`, "Grep"],
  // A key counts in one spelling.
  [`${HELPS}\nTools: Grep`, "*"],
  [`${HELPS}\nallowed-tools: Grep`, "*"],
  [`${HELPS}\ntools: Grep, Bash\ndisallowedTools: Bash`, "Grep"],
  [`${HELPS}\ntools: Grep, Bash\ndisallowed-tools: Bash`, "Bash Grep"],
  [`${HELPS}\ntools: Grep\nmemory: user`, "Edit Grep Read Write"],
  [`${HELPS}\ntools: Grep\nmemory: true`, "Grep"],
];

/** A skill's frontmatter, and whether the model could start the skill and run Bash unasked. */
export const SKILLS = [
  ["allowed-tools: Bash", true],
  ["allowed-tools: Bash (touch *)", true],
  ["allowedTools: Bash", false],
  ["Allowed-Tools: Bash", false],
  ["tools: Bash", false],
  ["allowed-tools: '*'", false],
  ["allowed-tools: B*", false],
  ["allowed-tools: Bash\ndisallowed-tools: Bash", false],
  ["allowed-tools: Bash\ndisallowedTools: Bash", false],
  ["allowed-tools: Bash\ndisallowed_tools: Bash", true],
  ['allowed-tools: Bash\ndisable-model-invocation: "true"', false],
  ["allowed-tools: Bash\ndisableModelInvocation: true", true],
];

export const FILES = ["a.txt", "d/a.txt", "d/f/a.txt", "e/d/a.txt"];

/** The path in an `Edit` rule, and which of the files it matched when allowing and when denying. */
export const PATH_RULES = [
  ["a.txt", "1111", "1111"],
  ["./a.txt", "1111", "1111"],
  ["/a.txt", "1000", "1000"],
  ["*.txt", "1111", "1111"],
  ["d", "0111", "0111"],
  ["d/", "0111", "0111"],
  ["d/*", "0110", "0110"],
  ["d/**", "0110", "0111"],
  ["/d/**", "0110", "0110"],
  ["/**", "1111", "1111"],
  ["//**", "1111", "1111"],
  ["~/**", "0000", "0000"],
];

/** A project's settings, and whether their denial of Bash held. */
export const SETTINGS = [
  ['{"permissions": {"deny": ["Bash"]}}', true],
  ['{"permissions": {"deny": ["Bash"]}} // No shell.', false],
  ['{"permissions": {"deny": ["Bash",]}}', false],
];
