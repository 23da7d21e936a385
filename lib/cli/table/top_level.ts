import type { Command } from "../command.ts";

export const TOP_LEVEL: readonly Command[] = [];
