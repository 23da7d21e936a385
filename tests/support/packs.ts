// Archives and signatures that waybill itself would never write.

import { Buffer } from "node:buffer";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import { readTar } from "../../lib/core/archive/read_tar.ts";
import { writeTar } from "../../lib/core/archive/write_tar.ts";
import { badPack } from "../../lib/verify/pack/index.ts";

export interface Member {
  name: string;
  content: Uint8Array;
  /** Alters the member's header block. */
  patch?: (header: Buffer) => void;
}

export async function membersOf(pack: Uint8Array) {
  const members: Member[] = [];
  for await (const { name, content } of readTar(ReadableStream.from([gunzipSync(pack)]), badPack)) {
    members.push({ name, content: Buffer.concat(await Array.fromAsync(content)) });
  }
  return members;
}

export function tarOf(members: Member[]) {
  const blocks = members.map(({ name, content, patch }) => {
    const bytes = Buffer.concat([
      ...writeTar([{ name, size: content.length, content: [content] }]),
    ]);
    const header = bytes.subarray(0, 512);
    patch?.(header);
    header.fill(32, 148, 156).write(
      header.reduce((a, b) => a + b).toString(8).padStart(6, "0") + "\0",
      148,
    );
    return bytes.subarray(0, -1024);
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export const packOf = (members: Member[]) => gzipSync(tarOf(members));

const string = (value) => {
  const bytes = Buffer.from(value), length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
};

/** An Ed25519 key that signs as `ssh-keygen -Y sign` does. tests/integration uses the real one. */
export function sshKey(type = "ssh-ed25519") {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const point = publicKey.export({ format: "der", type: "spki" }).subarray(-32);
  const blob = Buffer.concat([string(type), string(point)]);
  const signBlob = (message, { namespace = "waybill", hash = "sha512" } = {}) => {
    const terms = [namespace, "", hash].map(string), magic = Buffer.from("SSHSIG");
    const signed = Buffer.concat([
      magic,
      ...terms,
      string(createHash(hash).update(message).digest()),
    ]);
    const signature = string(Buffer.concat([string(type), string(sign(null, signed, privateKey))]));
    return Buffer.concat([magic, Buffer.from([0, 0, 0, 1]), string(blob), ...terms, signature]);
  };
  return {
    line: `${type} ${blob.toString("base64")}`,
    signBlob,
    sign: (message, options?) => armour(signBlob(message, options)),
  };
}

export function armour(blob: Uint8Array) {
  const lines = Buffer.from(blob).toString("base64").replace(/.{70}/g, "$&\n").trimEnd();
  return `-----BEGIN SSH SIGNATURE-----\n${lines}\n-----END SSH SIGNATURE-----\n`;
}
