// Turns a host's call into the effects that the log stores: paths and line numbers, never text.

import type { Action, Call } from "../../agents/calls.ts";
import { sha256Hex } from "../../core/digest.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { parseMoment } from "../../core/moment.ts";
import { isWithin, join, relative, resolve } from "../../core/paths.ts";
import type { Disk } from "../shell/words.ts";
import type { Handoff } from "../supplied/records.ts";
import { indexSupplies } from "../supplied/supplies.ts";
import { openTree, type Tree } from "../tree.ts";
import { creditRead } from "./credit_read.ts";
import type { TextCredit } from "./credit_text.ts";
import type { CallStamp, Effect } from "./events.ts";
import { Library } from "./library.ts";
import { Witness } from "./witness.ts";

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
  private readonly disk: Disk;
  private readonly cwd: string;
  /** A folder of another machine that `cwd` stands for, `null` for none, `undefined` if undecided. */
  private foreign?: string | null;
  /** The inputs that this transcript has written so far. */
  private readonly edited = new Set<string>();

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
    this.cwd = options.cwd === undefined ? tree.root : resolve(host.cwd(), options.cwd);
    this.disk = {
      resolve: (base, path) => {
        const absolute = resolve(base, path), { foreign } = this;
        const isForeign = foreign && isWithin(foreign, absolute);
        return isForeign ? join(this.cwd, relative(foreign, absolute)) : absolute;
      },
      kindOf: (path) => tree.kindOf(path),
      list: (folder) => {
        const entries = attempt(() => host.list(folder));
        return entries instanceof WaybillError ? [] : entries.map(({ name }) => name);
      },
    };
  }

  startTranscript(): void {
    this.foreign = undefined;
    this.edited.clear();
  }

  /** Saves a single call the start-up of the Host's hashing. It changes no result. */
  async preload({ cwd = ".", actions }: Call): Promise<void> {
    for (const action of actions) {
      if (action.kind !== "read") continue;
      await this.library.preload(this.tree.fileOf(resolve(resolve(this.cwd, cwd), action.path)));
    }
  }

  resolve(call: Call, hostName: string): Resolved {
    if (this.foreign === undefined && call.cwd?.startsWith("/")) {
      const isElsewhere = this.options.cwd !== undefined && !this.tree.kindOf(call.cwd);
      this.foreign = isElsewhere ? resolve("/", call.cwd) : null;
    }
    const moment = parseMoment(call.timestamp), cwd = this.disk.resolve(this.cwd, call.cwd ?? ".");
    const witness = new Witness(this.tree, this.library, moment);
    for (const action of call.actions) this.apply(action, witness, cwd, call.provisional === true);
    const effects = witness.effects();
    for (const { access, path } of effects) {
      const file = access === "write" && path !== undefined && this.tree.fileOf(path);
      if (file && this.library.supplyOf(file)) this.edited.add(file);
    }
    const stamp: CallStamp = {
      host: hostName,
      session: call.session && this.label(call.session),
      agent: call.agent && this.label(call.agent),
      id: typeof call.id === "string" ? this.label(call.id) : this.digest(call.id.source),
      tool: this.label(call.tool),
      timestamp: moment && call.timestamp,
      provisional: call.provisional,
    };
    return { stamp, effects, readOutside: witness.readOutside };
  }

  digest(text: string): string {
    return `sha256:${sha256Hex(this.host, text).slice(0, 32)}`;
  }

  private label(text: string): string {
    return LABEL.test(text) ? text : this.digest(text);
  }

  private apply(action: Action, witness: Witness, cwd: string, isOpen: boolean): void {
    const locate = (path: string): string => this.disk.resolve(cwd, path);
    switch (action.kind) {
      case "touch":
        return witness.touch(action.access, action.path && locate(action.path));
      case "read": {
        const path = locate(action.path), file = this.tree.fileOf(path);
        if (action.byHost && !this.library.supplyOf(file)) return;
        const isAfterChange = this.options.isLive || this.edited.has(file);
        if (action.lines) return creditRead(witness, path, action.lines, isAfterChange);
        return this.tree.kindOf(path) === "directory"
          ? witness.touch("list", path)
          : witness.read(path);
      }
      default:
        if (!this.options.texts) return witness.touch("opaque");
        this.options.texts.credit(witness, action, { cwd, disk: this.disk, isOpen });
    }
  }
}
