import type { ScratchFile } from "../core/host.ts";
import { call, errnoError } from "./errno.ts";

const PLACE = "$TMPDIR";

export function createScratchFile(): ScratchFile {
  const file = call("write in", PLACE, () => {
    const path = Deno.makeTempFileSync({ prefix: "waybill-" });
    try {
      return Deno.openSync(path, { read: true, append: true });
    } finally {
      Deno.removeSync(path);
    }
  });
  const scratch = {
    size: 0,
    append: (bytes: Uint8Array): void =>
      call("write in", PLACE, () => {
        for (let at = 0; at < bytes.length;) at += file.writeSync(bytes.subarray(at));
        scratch.size += bytes.length;
      }),
    read: (start: number, end: number): Uint8Array =>
      call("read in", PLACE, () => {
        const bytes = new Uint8Array(end - start);
        file.seekSync(start, Deno.SeekMode.Start);
        for (let at = 0; at < bytes.length;) {
          const count = file.readSync(bytes.subarray(at));
          if (count === null) throw errnoError("read in", PLACE, "EIO");
          at += count;
        }
        return bytes;
      }),
    [Symbol.dispose]: (): void => file.close(),
  };
  return scratch;
}
