// `skill diff --base`, the GitHub Action's steps and the pre-commit hook, on what the real git wrote.

import { parseYaml } from "../../lib/core/yaml/parse.ts";
import { fence, gist, skill, tree } from "../skills/support.ts";
import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { gitTest } from "../support/git.ts";
import { REPOSITORY } from "../support/scratch.ts";
import { plain } from "../support/tree.ts";

const SKILL = "skills/a/SKILL.md";
const calls = (...hosts) =>
  skill("", fence("sh", hosts.map((name) => `curl https://${name}`).join("\n")));
const GAIN = "network.fetch: network.fetch two.test";

/** A repository `r` whose one commit, tagged `v1`, has a skill and its lock. */
async function start(s, files = {}) {
  tree(s, "r", { [SKILL]: calls("one.test"), ...files });
  await s.waybill("skill", "record", s.path("r"));
  await s.git("git init -q; commit; git tag -a v1 -m one", "r");
  return async (...flags) => {
    const path = flags.includes("--path") ? [] : [s.path("r")];
    return (await s.waybill("skill", "diff", "--base", "v1", ...path, ...flags)).data;
  };
}

gitTest(
  "the base is compared with the working tree, with a commit, and in a bare clone",
  async (s) => {
    const diff = await start(s);
    deepEqual(gist(await diff()), ["pass 0"]);
    tree(s, "r", { [SKILL]: calls("one.test", "two.test") });
    deepEqual([gist(await diff()), gist(await diff("--head", "main"))], [["drift 1", GAIN], [
      "pass 0",
    ]]);
    await s.git("commit; git clone -q --bare . ../bare.git; ln -s r/skills ../link", "r");
    for (const path of ["r/skills", `r/${SKILL}`, "link", "bare.git", "bare.git/skills/a"]) {
      deepEqual(
        gist(await diff("--head", "main", "--path", s.path(path))),
        ["drift 1", GAIN],
        path,
      );
    }
  },
);

gitTest("a path may be new or gone, but not missing on both sides", async (s) => {
  const diff = await start(s), at = (path) => diff("--path", s.path(`r/${path}`));
  tree(s, "r", { "skills": null, "more/SKILL.md": skill("allowed-tools: Read") });
  for (const path of ["more", "more/SKILL.md"]) {
    deepEqual(gist(await at(path)), ["drift 1", "grant: Read"]);
  }
  for (const path of ["skills", SKILL]) match(gist(await at(path))[1], /^vanished/);
  equal((await at("nowhere")).error.code, "not-found");
});

gitTest(
  "what git ignores is no part of the change, and what it does not track yet is",
  async (s) => {
    const diff = await start(s, { ".gitignore": "__pycache__/\nlocal/\n" });
    tree(s, "r", { "skills/a/__pycache__/x.pyc": "\0", "local/SKILL.md": calls("two.test") });
    deepEqual(gist(await diff()), ["pass 0"]);
    tree(s, "r", { "skills/a/x.py": "A = 1" });
    deepEqual(gist(await diff()), ["review 0", "script-changed x.py:1"]);
  },
);

gitTest("the base's policy and exclusions rule, and a change to them is reported", async (s) => {
  const policy = (skills) => ({ "waybill.json": { version: 1, skills } });
  const diff = await start(s, policy({ allow: ["*:three.test"] }));
  tree(s, "r", {
    [SKILL]: calls("one.test", "two.test", "three.test"),
    ...policy({ allow: ["*"] }),
  });
  deepEqual(gist(await diff()), ["drift 1", GAIN, "policy-changed waybill.json"]);
  deepEqual(gist(await diff("--path", s.path(`r/${SKILL}`))), [
    "drift 1",
    GAIN,
    "policy-changed waybill.json",
  ]);
  tree(s, "r", { "b/SKILL.md": skill(), ...policy({ allow: ["*:three.test"] }) });
  await s.waybill("skill", "record", s.path("r"), "--exclude", "skills");
  deepEqual(gist(await diff()), ["drift 1", GAIN, "policy-changed waybill.lock"]);
});

gitTest("recording again hides nothing, and an approval stands beside its gain", async (s) => {
  const diff = await start(s);
  tree(s, "r", { [SKILL]: calls("one.test", "two.test") });
  await s.waybill("skill", "record", s.path("r"));
  deepEqual(gist(await diff("--allow-approved")), ["drift 1", GAIN]);
  await s.git("git checkout -q waybill.lock", "r");
  await s.waybill("skill", "approve", s.path("r"), "--skill", "a", "--reason", "Our mirror");
  const report = await diff();
  deepEqual([report.exitCode, report.skills[0].results[0].changes[0].approval], [1, {
    reason: "Our mirror",
  }]);
  deepEqual(gist(await diff("--allow-approved")), ["drift 0", GAIN]);
});

gitTest("a skill that cannot be read fails only a change that touches it", async (s) => {
  const diff = await start(s);
  tree(s, "r", { "b/SKILL.md": skill("network: maybe"), "b/x.py": "A = 1", "c/SKILL.md": skill() });
  await s.git("ln -s ../../elsewhere c/link; commit; git tag -f v1", "r");
  for (const flags of [[], ["--head", "main"]]) {
    const report = await diff(...flags);
    deepEqual(gist(report), ["pass 0"]);
    match(report.skills[0].notes[0], /not scanned.*network/);
  }
  tree(s, "r", { "b/x.py": "A = 2" });
  equal((await diff()).exitCode, 2);
  tree(s, "r", { "b/x.py": "A = 1", "b/y.py": "" });
  equal((await diff()).exitCode, 2);
  tree(s, "r", { "waybill.json": { version: 1, skills: { deny: ["exec.shell:sudo"] } } });
  await s.git("commit; git tag -f v1", "r");
  equal((await diff()).exitCode, 2);
});

gitTest("an approval does not stretch to a later gain of the same entry", async (s) => {
  const diff = await start(s),
    approved = async () =>
      (await diff()).skills[0].results[0].changes.filter(({ approval }) => approval).length;
  tree(s, "r", { [SKILL]: calls("one.test", "two.test") });
  await s.waybill("skill", "approve", s.path("r"), "--skill", "a", "--reason", "Only an example");
  equal(await approved(), 1);
  tree(s, "r", { "skills/a/run.sh": "curl https://two.test" });
  equal(await approved(), 0);
  await s.waybill("skill", "record", s.path("r"));
  equal(await approved(), 0);
});

gitTest("the base's approval that has ended is drift until it is renewed", async (s) => {
  const diff = await start(s);
  const approve = (until) =>
    s.waybill("skill", "approve", s.path("r"), "--skill=a", "--reason=Trial", `--until=${until}`);
  const ended = "approval-expired: network.fetch two.test";
  tree(s, "r", { [SKILL]: calls("one.test", "two.test") });
  await approve("2020-01-01");
  await s.git("commit; git tag -f v1", "r");
  deepEqual(gist(await diff("--allow-approved")), ["drift 1", ended]);
  await s.waybill("skill", "record", s.path("r"));
  deepEqual(gist(await diff("--allow-approved")), ["drift 1", ended]);
  await s.git("git checkout -q waybill.lock", "r");
  await approve("9999-01-01");
  deepEqual(gist(await diff("--allow-approved")), ["drift 0", ended]);
});

gitTest("a change that breaks the policy, or approves without a reason, is refused", async (s) => {
  const diff = await start(s);
  tree(s, "r", { "waybill.json": { version: 1, skills: { deny: ["exec.shel"] } } });
  match((await diff()).error.message, /names no tool/);
  tree(s, "r", { "waybill.json": null, [SKILL]: calls("one.test", "two.test") });
  await s.waybill("skill", "approve", s.path("r"), "--skill", "a", "--reason", "Our mirror");
  s.write("r/waybill.lock", s.read("r/waybill.lock").replace("Our mirror", " "));
  match((await diff("--allow-approved")).error.message, /reason.* is empty/);
});

const yaml = (name) => plain(parseYaml(Deno.readTextFileSync(`${REPOSITORY}/${name}`), name));
/** The launcher takes the first Deno 2 on PATH. */
const PATH = `${Deno.execPath().replace(/\/[^/]*$/, "")}:${Deno.env.get("PATH")}`;
const CACHE = { PATH, DENO_DIR: Deno.env.get("DENO_DIR") ?? `${Deno.env.get("HOME")}/.cache/deno` };

/** Runs each `run` step of action.yml as the runner would, in the checkout `ci`. */
async function runAction(s, github, given = {}) {
  const action = yaml("action.yml"), context = { ...github };
  for (const [name, input] of Object.entries(action.inputs)) {
    context[`inputs.${name}`] = given[name] ?? input.default;
  }
  const runner = {
    GITHUB_ACTION_PATH: REPOSITORY,
    GITHUB_EVENT_NAME: github["github.event_name"] ?? "push",
    GITHUB_SHA: await s.git("git rev-parse HEAD", "ci"),
    GITHUB_OUTPUT: s.write("output", ""),
    GITHUB_STEP_SUMMARY: s.write("summary", ""),
    RUNNER_TEMP: s.dir,
  };
  let code;
  for (const step of action.runs.steps.filter(({ run }) => run)) {
    const stepEnv = Object.entries(step.env).map((
      [name, value],
    ) => [name, context[value.replace(/^\$\{\{ | \}\}$/g, "")] ?? ""]);
    const env = { ...s.env, ...CACHE, ...runner, ...Object.fromEntries(stepEnv) };
    ({ code } = await s.exec(["bash", "-eo", "pipefail", "-c", step.run], { cwd: "ci", env }));
    for (const [, name, value] of s.read("output").matchAll(/^([\w-]+)=(.*)$/gm)) {
      context[`steps.${step.id}.outputs.${name}`] = value;
    }
  }
  const sarif = context["steps.review.outputs.sarif-file"];
  return {
    code,
    summary: s.read("summary"),
    sarif: sarif && JSON.parse(Deno.readTextFileSync(sarif)),
  };
}

gitTest("the Action judges a pull request alone, from a shallow checkout", async (s) => {
  await start(s);
  const event = {
    "github.event_name": "pull_request",
    "github.event.pull_request.base.sha": await s.git("git rev-parse HEAD", "r"),
  };
  await s.git("git checkout -qb change", "r");
  tree(s, "r", {
    [SKILL]: calls("one.test", "two.test"),
    "deno.json": "broken",
    "package.json": "broken",
  });
  await s.git("commit; git checkout -q main", "r");
  tree(s, "r", { "skills/b/SKILL.md": calls("merged-meanwhile.test") });
  const checkOut = () =>
    s.git(
      `git checkout -qB merge main; git merge -q --no-ff -m merge change
      git config uploadpack.allowAnySHA1InWant true
      rm -rf ../ci; git clone -q --depth 1 "file://$PWD" ../ci`,
      "r",
    );
  await s.git("commit", "r");
  await checkOut();

  const { code, summary, sarif } = await runAction(s, event);
  equal(code, 1);
  match(summary, /two\.test/);
  doesNotMatch(summary, /meanwhile/);
  const [{ ruleId, locations: [{ physicalLocation }] }] = sarif.runs[0].results;
  deepEqual([ruleId, physicalLocation.artifactLocation.uri], ["skill/network.fetch", SKILL]);

  await s.git("git checkout -q change", "r");
  await s.waybill("skill", "approve", s.path("r"), "--skill", "a", "--reason", "Our mirror");
  await s.git("commit", "r");
  await checkOut();
  const approved = await runAction(s, event);
  deepEqual([approved.code, approved.summary.includes("Our mirror")], [0, true]);
  // On a push the lock is the baseline, and it lacks the skill that was merged meanwhile.
  match((await runAction(s, {})).summary, /meanwhile/);
  equal((await runAction(s, { ...event, "github.event_name": "pull_request_target" })).code, 2);
  equal((await runAction(s, event, { path: "nowhere" })).code, 2);
  equal((await runAction(s, event, { base: "no-such-branch" })).code, 2);
});

gitTest("the pre-commit hook stops a gain that the lock lacks", async (s) => {
  await start(s);
  const [{ entry, args }] = yaml(".pre-commit-hooks.yaml");
  const hook = (exit) =>
    s.exec([...`${REPOSITORY}/${entry}`.split(" "), ...args], { cwd: "r", env: CACHE, exit });
  await hook(0);
  tree(s, "r", { [SKILL]: calls("one.test", "two.test") });
  match((await hook(1)).stdout, /two\.test/);
});
