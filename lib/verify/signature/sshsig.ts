// OpenSSH's detached signatures, as `ssh-keygen -Y sign` writes them.

import { quote, WaybillError } from "../../core/errors.ts";
import { concatBytes } from "../../core/read.ts";
import { utf8 } from "../../core/text.ts";

const MAGIC = "SSHSIG";
const HASHES = new Map([["sha512", "SHA-512"], ["sha256", "SHA-256"]]);

interface SshSignature {
  /** The signer's public key, as `allowed_signers` encodes it. It proves nothing by itself. */
  publicKey: Uint8Array;
  keyType: string;
  namespace: string;
  /** Whether this key made this signature over `message`. Ed25519 only. */
  verifies(message: Uint8Array): Promise<boolean>;
}

export function decodeBase64(text: string): Uint8Array | undefined {
  try {
    return Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  } catch {
    return undefined;
  }
}

export function encodeBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function parseSignature(text: string, path: string): SshSignature {
  const refuse = (problem: string): WaybillError =>
    new WaybillError("untrusted", `${quote(path)} is no usable SSH signature: ${problem}`, {
      remedy: "Have the sender sign with `ssh-keygen -Y sign -n waybill -f KEY FILE`",
    });
  const armoured = /^-----BEGIN SSH SIGNATURE-----([^-]*)-----END SSH SIGNATURE-----$/.exec(
    text.trim(),
  );
  const blob = armoured && decodeBase64(armoured[1] ?? "");
  if (!blob) throw refuse("it is not base64 between BEGIN and END SSH SIGNATURE lines");

  const wire = new Wire(blob, refuse);
  if (new TextDecoder().decode(wire.bytes(MAGIC.length)) !== MAGIC) {
    throw refuse("its start is wrong");
  }
  const version = wire.number();
  if (version !== 1) throw refuse(`it has version ${version}, and only 1 is known`);
  const publicKey = wire.string(), namespace = wire.text();
  wire.string(); // Reserved: OpenSSH ignores it, and signs an empty one.
  const hashName = wire.text(), signature = new Wire(wire.string(), refuse);
  wire.end();
  const hash = HASHES.get(hashName);
  if (!hash) throw refuse(`its hash ${quote(hashName)} is not allowed`);

  const key = new Wire(publicKey, refuse), keyType = key.text();
  const verifies = async (message: Uint8Array): Promise<boolean> => {
    const point = key.string(), signatureType = signature.text(), value = signature.string();
    key.end();
    signature.end();
    if (signatureType !== keyType || point.length !== 32 || value.length !== 64) return false;
    const digest = new Uint8Array(await crypto.subtle.digest(hash, message as BufferSource));
    const fields = [utf8(namespace), new Uint8Array(), utf8(hashName), digest];
    const signed = concatBytes([
      utf8(MAGIC),
      ...fields.flatMap((field) => [lengthOf(field), field]),
    ]);
    const imported = await crypto.subtle.importKey("raw", point.slice(), "Ed25519", false, [
      "verify",
    ]);
    return await crypto.subtle.verify("Ed25519", imported, value.slice(), signed.slice());
  };
  return { publicKey, keyType, namespace, verifies };
}

function lengthOf(field: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(4);
  new DataView(bytes.buffer).setUint32(0, field.length);
  return bytes;
}

/** Reads SSH's wire format: big-endian numbers, and strings led by their length. */
class Wire {
  constructor(private rest: Uint8Array, private readonly refuse: (problem: string) => Error) {}

  bytes(count: number): Uint8Array {
    if (count > this.rest.length) throw this.refuse("it is cut short");
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  number(): number {
    return this.bytes(4).reduce((value, byte) => value * 256 + byte, 0);
  }

  string(): Uint8Array {
    return this.bytes(this.number());
  }

  text(): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.string());
  }

  end(): void {
    if (this.rest.length > 0) throw this.refuse("it has bytes left over");
  }
}
