import { withoutCredentials } from "../../../lib/evidence/git/identity.ts";
import { equal } from "../../support/assert.ts";
import { eachRow } from "../../support/table.ts";

Deno.test("an address loses its credentials, and nothing that a clone needs", () =>
  eachRow([
    ["https://user:secret@git.test/a.git", "https://git.test/a.git"],
    ["https://secret@git.test:8443/a.git", "https://git.test:8443/a.git"],
    ["https://me@mail.test:se@cret@git.test/a", "https://git.test/a"],
    ["https://user:12/se?c#ret@git.test/a", "https://git.test/a"],
    ["https://git.test/a.git?private_token=secret", "https://git.test/a.git"],
    ["ssh://git:secret@git.test:22/a", "ssh://git@git.test:22/a"],
    ["git:secret@git.test:a", "git@git.test:a"],
    ["hg::https://user:secret@git.test/a", "hg::https://git.test/a"],
    ["ext::sshpass -p secret ssh git.test", "ext::"],
    ["https://git.test/@team/a"],
    ["ssh://git@git.test:22/a"],
    ["git@git.test:team/a@2.git"],
    ["file:///srv/a"],
  ], ([url, expected = url]) => equal(withoutCredentials(url), expected)));
