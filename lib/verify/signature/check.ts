// Checks a pack's signature. waybill never handles a private key.

import { quote, shellWord, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { KIB, MIB } from "../../core/limits.ts";
import { readText } from "../../core/read.ts";
import { objection, parseAllowedSigners } from "./allowed_signers.ts";
import { encodeBase64, parseSignature } from "./sshsig.ts";

const NAMESPACE = "waybill";
const MAX_SIGNATURE_SIZE = 64 * KIB;
const MAX_SIGNERS_SIZE = 4 * MIB;

/** Who sent a pack. It says nothing of whether the claims inside are true. */
export interface Signer {
  /** As the matching line of `allowed_signers` gives them. */
  principals: string;
  /** As `ssh-keygen -l` prints it. */
  fingerprint: string;
}

/** @param bytes The pack as it will be unpacked, so that it cannot be swapped after the check. */
export async function checkSignature(
  host: Host,
  pack: string,
  bytes: Uint8Array,
  signersFile: string,
): Promise<Signer> {
  const signers = parseAllowedSigners(readText(host, signersFile, MAX_SIGNERS_SIZE), signersFile);
  const path = `${pack}.sig`;
  const sign = `Have the sender run \`ssh-keygen -Y sign -n ${NAMESPACE} -f KEY ${
    shellWord(pack)
  }\``;
  const untrusted = (message: string, remedy: string): WaybillError =>
    new WaybillError("untrusted", message, { remedy });
  if (!host.stat(path)) throw untrusted(`The signature ${quote(path)} is missing`, sign);

  const signature = parseSignature(readText(host, path, MAX_SIGNATURE_SIZE), path);
  const key = encodeBase64(signature.publicKey);
  const listed = signers.filter((signer) => signer.key === key);
  if (signature.keyType !== "ssh-ed25519") {
    const principal = shellWord(listed[0]?.principals.split(",")[0] ?? "PRINCIPAL");
    const command = `ssh-keygen -Y verify -f ${shellWord(signersFile)} -I ${principal} ` +
      `-n ${NAMESPACE} -s ${shellWord(path)} < ${shellWord(pack)}`;
    throw new WaybillError(
      "unsupported",
      `The signature's key is ${quote(signature.keyType)}, and waybill checks only ssh-ed25519`,
      { remedy: `Check it with \`${command}\`, then verify without --allowed-signers` },
    );
  }
  if (signature.namespace !== NAMESPACE) {
    throw untrusted(`The signature is for the namespace ${quote(signature.namespace)}`, sign);
  }
  if (!await signature.verifies(bytes)) {
    const message = `The signature ${quote(path)} does not match the pack`;
    throw untrusted(
      message,
      "One of the two was altered or swapped. Get both again from the sender",
    );
  }

  const digest = await crypto.subtle.digest("SHA-256", signature.publicKey.slice());
  const fingerprint = `SHA256:${encodeBase64(new Uint8Array(digest)).replaceAll("=", "")}`;
  const now = host.now().getTime();
  const allowed = listed.find((signer) => !objection(signer, NAMESPACE, now));
  if (allowed) return { principals: allowed.principals, fingerprint };
  const why = listed[0]
    ? `line ${listed[0].line} of ${quote(signersFile)} ${objection(listed[0], NAMESPACE, now)}`
    : `${quote(signersFile)} does not list it`;
  throw untrusted(
    `The pack was signed by the key ${fingerprint}, which is not trusted: ${why}`,
    "Confirm that fingerprint with the sender, by another channel, before you trust it",
  );
}
