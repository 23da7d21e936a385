// Packs, and their signatures.

import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { deepEqual, equal, match } from "../support/assert.ts";
import { handoverTest, statuses } from "../support/handover.ts";
import { membersOf, packOf, sshKey, tarOf } from "../support/packs.ts";
import { eachRow } from "../support/table.ts";

/** The offline runtime makes an empty folder of its own at every start. */
const leftovers = (project) =>
  project.list("tmp").filter((name) => !name.startsWith("deno-compile-"));

handoverTest(
  "a pack is reproducible, opens with tar, and is judged against the local tree",
  async (project) => {
    const long = `é ${"long".repeat(40)}`;
    await project.addRecord("second", { begin: "--portable" });
    Deno.renameSync(project.path("second"), project.path(long));
    project.write("rec/private.txt", "not for the pack");
    const made = await project.json(["pack", ".", "--output", "a.tar.gz"], { exit: 0 });
    deepEqual(made.left_out, ["skills/waybill.lock"]);
    await project.sh(`umask 077; mkdir copy x; cp -r job rec '${long}' copy
    waybill pack copy/rec 'copy/${long}' copy/job --output b.tar.gz; cmp a.tar.gz b.tar.gz
    tar -xzf a.tar.gz -C x; diff -r job x/job; diff -r '${long}' 'x/${long}'
    tar -czf again.tar.gz -C x .; mv ws far; mkdir tmp`);
    deepEqual(project.list("x/rec"), ["COLCON_IGNORE", "command.log", "manifest.json"]);

    const options = { exit: 0, env: { TMPDIR: project.path("tmp") } };
    deepEqual(statuses(await project.json(["verify", "a.tar.gz", "--workspace=far"], options)), [
      "handoff a.tar.gz/job holds",
      "evidence a.tar.gz/rec holds",
      `evidence a.tar.gz/${long} holds`,
    ]);
    const { stdout } = await project.run(["verify", "again.tar.gz", "--workspace=far"], options);
    match(stdout, /no signature was checked/);
    project.write("far/src/arm/limits.yaml", "");
    await project.run(["verify", "a.tar.gz", "--workspace=far"], { ...options, exit: 1 });
    deepEqual(leftovers(project), []);
  },
);

handoverTest("a pack gets the lowest version whose readers know its files", async (project) => {
  project.write("ws/install/node", "built");
  await project.addRecord("built", { begin: "--produced install" });
  await eachRow([["rec", 1], ["built", 2]], async ([record, version]) => {
    await project.setUp(`pack @/${record} --output @/p.tar.gz`);
    const [index] = await membersOf(project.bytes("p.tar.gz"));
    equal(JSON.parse(index.content).pack_version, version);
    await project.run(["verify", "p.tar.gz"], { exit: 0 });
  });
});

handoverTest("pack refuses what could not be verified, and writes nothing", async (project) => {
  await project.setUp("evidence begin --workspace @/ws --output @/open --scope s --command c");
  await eachRow([
    [["open", "--output=p.tar.gz"], /never finished/],
    [["rec", "ws", "--output=p.tar.gz"], /no evidence record or delegation folder in "ws"/],
    [["skills", "--output=p.tar.gz"], /no evidence record/],
    [["rec", "--output=rec/manifest.json"], /does not end in \.tar\.gz/],
  ], async ([args, expected]) => {
    match((await project.run(["pack", ...args], { exit: 2 })).stderr, expected);
  });
  equal(project.list().includes("p.tar.gz"), false);
});

handoverTest("a bad archive is exit 2 with the cause, and writes nowhere else", async (project) => {
  await project.setUp("pack @/rec --output @/good.tar.gz");
  const good = project.bytes("good.tar.gz"), [index, ...files] = await membersOf(good);
  const content = Buffer.from("x"),
    plus = (member) => packOf([index, ...files, { content, ...member }]);
  const withIndex = (edit) => {
    const parsed = JSON.parse(index.content);
    edit(parsed);
    return packOf([{ ...index, content: Buffer.from(JSON.stringify(parsed)) }, ...files]);
  };
  const cases = [
    [packOf([index, { ...files[0], content }, ...files.slice(1)]), /does not have the digest/],
    [packOf([index, ...files.slice(1)]), /"rec\/COLCON_IGNORE" is missing/],
    [packOf(files), /no waybill-pack\.json/],
    [plus({ name: "rec/extra" }), /"rec\/extra" is extra/],
    [plus({ name: files[1].name }), /there twice/],
    [plus({ name: "../../escaped" }), /leaves the archive/],
    [plus({ name: project.path("escaped") }), /leaves the archive/],
    [plus({ name: "link", patch: (header) => header.write("2", 156) }), /"link" is a link/],
    [plus({ name: "hard", patch: (header) => header.write("1", 156) }), /"hard" is a link/],
    [plus({ name: "fifo", patch: (header) => header.write("6", 156) }), /no plain file/],
    [plus({ name: "bomb", patch: (header) => header.write("70000000000", 124) }), /limit of 1 GiB/],
    [withIndex((parsed) => parsed.items = []), /belongs to no item/],
    [withIndex((parsed) => parsed.items[0].path = "../rec"), /leaves the archive/],
    [withIndex((parsed) => parsed.items.push(parsed.items[0])), /an item twice/],
    [withIndex((parsed) => parsed.items[0].kind = "handoff"), /belongs to no item/],
    [plus({ name: "rec/manifest.json/below" }), /clashes with another/],
    [withIndex((parsed) => parsed.pack_version = 3), /pack version 3.*newer waybill/],
    [
      gzipSync(Buffer.concat([tarOf([index, ...files]), tarOf([{ name: "late", content }])])),
      /after its end/,
    ],
    [gzipSync(tarOf([index, ...files]).subarray(0, 2000)), /cut short/],
    [Buffer.concat([good, good]), /gzip stream/],
    [good.subarray(0, -1), /gzip stream/],
    ["not a pack", /gzip stream/],
  ];
  const env = { TMPDIR: project.path("tmp") };
  Deno.mkdirSync(env.TMPDIR);
  for (const [at, [bytes]] of cases.entries()) project.write(`bad/${at}.tar.gz`, bytes);
  const before = project.list();
  const report = await project.json(["verify", ...cases.map((_, at) => `bad/${at}.tar.gz`)], {
    exit: 2,
    env,
  });
  cases.forEach(([, expected], at) => match(report.reasons[at], expected));
  deepEqual([report.items, project.list(), leftovers(project)], [[], before, []]);
});

handoverTest("only a good signature by an allowed key opens a pack", async (project) => {
  await project.setUp("pack @/rec --output @/p.tar.gz");
  const pack = project.bytes("p.tar.gz"), key = sshKey(), other = sshKey("ssh-rsa");
  const verify = (exit, signers, signature) => {
    project.write("signers", signers);
    if (signature) project.write("p.tar.gz.sig", signature);
    return project.json(["verify", "p.tar.gz", "--allowed-signers=signers"], { exit });
  };
  const listed = `dev@example.com ${key.line}`, limited = (options) => `dev ${options} ${key.line}`;
  await eachRow([
    [listed, undefined, /p\.tar\.gz\.sig" is missing/],
    [listed, "garbage", /no usable SSH signature/],
    [listed, key.sign("another file"), /does not match the pack/],
    [listed, key.sign(pack, { namespace: "git" }), /namespace "git"/],
    [listed, key.sign(pack, { hash: "sha1" }), /"sha1" is not allowed/],
    [listed, sshKey().sign(pack), /key SHA256:\S{43}, which is not trusted/],
    [`ops ${other.line}`, other.sign(pack), /ssh-keygen -Y verify -f signers -I ops -n waybill/],
    [limited('namespaces="*,!way*"'), key.sign(pack), /does not allow it the namespace/],
    [limited('valid-before="20200101Z"'), key.sign(pack), /has expired/],
    [limited('valid-before="20200101UTC"'), key.sign(pack), /has expired/],
    [limited('valid-after="29990101"'), key.sign(pack), /not valid yet/],
    [limited("cert-authority"), key.sign(pack), /certificate authority/],
    [`\n${limited("no-touch")}`, key.sign(pack), /line 2: the option "no-touch"/],
    [key.line, key.sign(pack), /no principal/],
  ], async ([signers, signature, expected]) => {
    const report = await verify(2, signers, signature);
    match(report.reasons[0], expected);
    deepEqual(report.items, []);
  });

  const signers = `${
    limited('valid-before="20200101"')
  }\n"A Dev" Namespaces="git,w?y*" ${key.line} laptop\n`;
  equal(
    (await verify(0, signers, key.sign(pack, { hash: "sha256" }))).packs[0].signer.principals,
    "A Dev",
  );
  const folder = await project.json(["verify", "rec", "--allowed-signers=signers"], { exit: 2 });
  match(folder.reasons[0], /not a pack/);
});
