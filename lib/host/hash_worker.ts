// A thread that helps with the batches it is sent, and answers each with one empty message.

import { Batch, type BatchMessage } from "./hash_batch.ts";
import { hashFile } from "./hash_file.ts";
import { loadRuntime } from "./runtime.ts";

const scope = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
const runtime = loadRuntime();

scope.onmessage = async ({ data }: MessageEvent<BatchMessage>): Promise<void> => {
  const tools = await runtime;
  const batch = Batch.fromMessage(data);
  for (const [slot, path] of batch.claims()) {
    try {
      batch.store(slot, hashFile(path, tools));
    } catch {
      // The main thread tries again, and so learns the cause.
      batch.fail(slot);
    }
  }
  scope.postMessage(null);
};
