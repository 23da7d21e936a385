// Signatures from the real ssh-keygen.

import { equal, match, ok } from "../support/assert.ts";
import { handoverTest } from "../support/handover.ts";

handoverTest("waybill and ssh-keygen agree on signatures and fingerprints", async (project) => {
  const sign = (type) =>
    project.sh(`ssh-keygen -q -t ${type} -N '' -f ${type}; rm -f p.tar.gz.sig
      ssh-keygen -q -Y sign -n waybill -f ${type} p.tar.gz
      echo "dev@example.com namespaces=\\"waybill\\" $(cat ${type}.pub)" >> signers`);
  const verify = (exit) =>
    project.json(["verify", "p.tar.gz", "--allowed-signers=signers"], { exit });
  await project.setUp("pack @/rec --output @/p.tar.gz");

  await sign("ed25519");
  const { signer } = (await verify(0)).packs[0];
  equal(signer.principals, "dev@example.com");
  ok((await project.sh("ssh-keygen -l -f ed25519.pub")).stdout.includes(` ${signer.fingerprint} `));

  await sign("ecdsa");
  const [, offered] = /`(ssh-keygen .*?)`/.exec((await verify(2)).reasons[0]);
  match((await project.sh(offered)).stdout, /^Good "waybill" signature/);
});
