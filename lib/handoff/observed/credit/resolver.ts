// Turns a host's call into the effects that the log stores: paths and line numbers, never text.

import { type Action, type Call, injected, type Speaker } from "../../../agents/calls.ts";
import { sha256Hex } from "../../../core/digest.ts";
import type { Host } from "../../../core/host.ts";
import { parseMoment } from "../../../core/moment.ts";
import type { Handoff } from "../../supplied/records.ts";
import { indexSupplies } from "../../supplied/supplies.ts";
import { openTree, type Tree } from "../../tree.ts";
import {
  type CallIdentity,
  type CallStamp,
  doubtOf,
  type Effect,
  showsRead,
} from "../log/events.ts";
import { Library } from "./library.ts";
import { creditRead } from "./numbered.ts";
import type { TextCredit } from "./text.ts";
import { Witness } from "./witness.ts";
import { Workplace } from "./workplace.ts";

/** Any other id or name could be a file's text, and is stored as its digest. */
const LABEL = /^\S{0,256}$/;

interface ResolverOptions {
  /** Where the agent ran. */
  cwd?: string;
  /** The calls have only just happened. */
  isLive?: boolean;
  /** Without it, a call's text is opaque. It is passed in so that a hook can save loading it. */
  texts?: TextCredit;
}

interface Resolved {
  stamp: CallStamp;
  effects: Effect[];
  readOutside: boolean;
}

export class Resolver {
  private readonly tree: Tree;
  private readonly library: Library;
  private readonly workplace: Workplace;
  /** The files that this transcript has written so far. */
  private readonly written = new Set<string>();

  constructor(
    private readonly host: Host,
    directory: string,
    handoffs: readonly Handoff[],
    private readonly options: ResolverOptions,
  ) {
    const tree = this.tree = openTree(host, directory, handoffs);
    this.library = new Library(
      host,
      directory,
      indexSupplies(handoffs, (path) => tree.fileOf(path)),
    );
    this.workplace = new Workplace(host, tree, this.library.supplies, options.cwd);
  }

  startTranscript(): void {
    this.workplace.startTranscript();
    this.written.clear();
  }

  /** Saves a single call the start-up of the Host's hashing. It changes no result. */
  async preload({ cwd, actions }: Call): Promise<void> {
    const { workplace, library, tree } = this;
    for (const action of actions) {
      if (action.kind !== "read") continue;
      await library.preload(tree.fileOf(workplace.resolve(workplace.folderOf(cwd), action.path)));
    }
  }

  resolve(call: Call, hostName: string): Resolved {
    // What a fork inherits is older than its handoff, and is not held against it.
    const moment = call.inherited ? undefined : parseMoment(call.timestamp);
    const witness = new Witness(this.tree, this.library, this.written, moment);
    const cwd = this.workplace.folderOf(call.cwd);
    for (const action of call.actions) this.apply(action, witness, cwd, call.provisional === true);
    const effects = witness.effects().filter((effect) =>
      !call.inherited || this.showsInput(effect)
    );
    const stamp: CallStamp = {
      ...this.identify(call, hostName),
      id: typeof call.id === "string" ? this.label(call.id) : this.digest(call.id.source),
      tool: this.label(call.tool),
      timestamp: moment && call.timestamp,
      provisional: call.provisional,
    };
    return { stamp, effects, readOutside: witness.readOutside };
  }

  /** An agent, as the log names it. */
  identify({ session, agent }: Speaker, hostName: string): CallIdentity {
    return {
      host: hostName,
      session: session && this.label(session),
      agent: agent && this.label(agent),
    };
  }

  digest(text: string): string {
    return `sha256:${sha256Hex(this.host, text).slice(0, 32)}`;
  }

  private label(text: string): string {
    return LABEL.test(text) ? text : this.digest(text);
  }

  private showsInput(effect: Effect): boolean {
    const isInput = effect.path !== undefined &&
      !!this.library.supplyOf(this.tree.fileOf(effect.path));
    return isInput && (showsRead(effect) || doubtOf(effect).length > 0);
  }

  private apply(action: Action, witness: Witness, cwd: string, isOpen: boolean): void {
    const { workplace: disk, options: { texts, isLive } } = this;
    const setting = { cwd, disk, isOpen };
    if (action.kind === "touch") {
      return witness.touch(action.access, action.path && disk.resolve(cwd, action.path));
    }
    if (action.kind !== "read") {
      return texts ? texts.credit(witness, action, setting) : witness.touch("opaque");
    }
    const path = disk.resolve(cwd, action.path);
    const { lines } = action;
    if (action.inputsOnly && !witness.supplyOf(path)) return;
    if (!lines) {
      return disk.kindOf(path) === "directory" ? witness.touch("list", path) : witness.read(path);
    }
    const wasWritten = witness.wasWritten(path);
    const text = (): string => lines.map((line) => line.text).join("\n");
    if (creditRead(witness, path, lines, isLive || wasWritten)) {
      // An edit, or a worktree at another commit, moves lines away from their supplied numbers.
      texts?.credit(witness, injected([path], text()), setting);
    } else if (wasWritten && !witness.supplyOf(path)) {
      // Agents save long output to a file of their own, to read it page by page.
      texts?.credit(witness, { kind: "message", text: text() }, setting);
    }
  }
}
