// Archives as the real tar, git, zip and Python write them.

import { openArchive } from "../../lib/core/archive/open.ts";
import { deepEqual, equal, rejects } from "../support/assert.ts";
import { gitTest } from "../support/git.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { eachRow } from "../support/table.ts";
import { describeTree } from "../support/trees.ts";

const LONG = "n".repeat(90);
const TREE = `mkdir -p tree/${LONG} tree/a; cd tree; seq 50000 > ${LONG}/${LONG}; : > empty
  echo run > 'a/é 🤖.sh'; chmod +x a/*.sh; ln a/*.sh hard; ln -s ../empty a/link; ln -s gone dangling`;
const LONG_LINK = `ln -s ${LONG}/${LONG} long-link`;

gitTest("an archive reads as the folder that it was made from", async (scratch) => {
  const python = (code) => `python3 -c 'import shutil; ${code}'`;
  await eachRow([
    `${LONG_LINK}; tar --format=gnu -czf ../x .`,
    `${LONG_LINK}; tar --format=posix -czf ../x *`,
    "tar --format=ustar -czf ../x . ./hard",
    `${LONG_LINK}; git init -q; commit; git archive --format=tar.gz HEAD > ../x; rm -rf .git`,
    "git init -q; commit; git archive --format=zip HEAD > ../x; rm -rf .git",
    "zip -qry ../x.zip .; mv ../x.zip ../x",
    "zip -qry0D ../x.zip .; echo comment | zip -qz ../x.zip; mv ../x.zip ../x",
    "zip -qry -fz ../x.zip .; mv ../x.zip ../x",
    "rm a/link dangling; zip -qr - . | cat > ../x",
    `rm a/link dangling; ${python('shutil.make_archive("../x", "zip")')}; mv ../x.zip ../x`,
    `${python('shutil.make_archive("../x", "gztar")')}; mv ../x.tar.gz ../x`,
  ], async (script) => {
    await scratch.git(`rm -rf tree x; ${TREE}; ${script}`);
    const path = scratch.path("x");
    deepEqual(
      describeTree(await openArchive(REAL_HOST, path), path),
      describeTree(REAL_HOST, scratch.path("tree")),
    );
  });
});

gitTest("what cannot be read is refused with its cause", async (scratch) => {
  await eachRow([
    ["zip -q -P secret x.zip a", /encrypted/],
    ["zip -q -Z bzip2 x.zip a", /another method/],
    ["zip -q y.zip a; cat a y.zip > x.zip", /not where it says/],
    ["tar -cf x.zip a", /no zip archive/],
    ["gzip < a > x.zip", /no tar archive/],
    ["truncate -s 1M hole; tar -S --format=posix -czf x.zip hole", /GNU\.sparse/],
    ['tar -Pczf x.zip "$PWD/a"', /leaves the archive/],
  ], async ([script, message]) => {
    await scratch.git(`rm -f x.zip; seq 9999 > a; ${script}`);
    await rejects(openArchive(REAL_HOST, scratch.path("x.zip")), { code: "malformed", message });
  });
});

gitTest("a name that is not UTF-8 is marked, as on disk", async (scratch) => {
  await scratch.git(
    `mkdir d; cd d; : > "$(printf 'caf\\351')"; tar -czf ../x.tgz .; LC_ALL=C zip -qr ../x.zip .`,
  );
  for (const path of [scratch.path("x.tgz"), scratch.path("x.zip")]) {
    equal((await openArchive(REAL_HOST, path)).list(path)[0].undecodable, true);
  }
});
