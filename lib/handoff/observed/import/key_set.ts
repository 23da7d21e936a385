import { sha256Hex } from "../../../core/digest.ts";
import type { Host } from "../../../core/host.ts";

/** A set of texts that holds 64 bits of each one's digest, so that millions fit in memory. */
export class KeySet {
  /** Open addressing, at most half full. 0 marks a free slot. */
  private slots = new BigUint64Array(1024);
  private size = 0;

  constructor(private readonly host: Host) {}

  has(key: string): boolean {
    return this.slots[this.slotOf(this.fingerprint(key))] !== 0n;
  }

  /** Adds a key, and says whether it is new. */
  add(key: string): boolean {
    const fingerprint = this.fingerprint(key);
    const slot = this.slotOf(fingerprint);
    if (this.slots[slot] !== 0n) return false;
    this.slots[slot] = fingerprint;
    if (++this.size * 2 > this.slots.length) this.grow();
    return true;
  }

  private fingerprint(key: string): bigint {
    return BigInt(`0x${sha256Hex(this.host, key).slice(0, 16)}`) || 1n;
  }

  /** Where a fingerprint is, or else where it belongs. */
  private slotOf(fingerprint: bigint): number {
    const { slots } = this;
    let slot = Number(fingerprint >> 32n) % slots.length;
    while (slots[slot] !== 0n && slots[slot] !== fingerprint) slot = (slot + 1) % slots.length;
    return slot;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new BigUint64Array(old.length * 2);
    for (const fingerprint of old) {
      if (fingerprint) this.slots[this.slotOf(fingerprint)] = fingerprint;
    }
  }
}
