// What a configuration file holds, whatever its syntax, with the line of each value.

export interface TreeScalar {
  kind: "scalar";
  text: string;
  /** Neither quoted nor a block, so it may stand for null, a boolean or a number. */
  plain: boolean;
  line: number;
}

export type TreeNode =
  | TreeScalar
  | { kind: "list"; items: TreeNode[]; line: number }
  | { kind: "map"; entries: Map<string, TreeNode>; line: number };

/** What a scalar stands for. The booleans include `yes`, `no`, `on` and `off`. */
export function scalarValue({ text, plain }: TreeScalar): string | number | boolean | null {
  if (!plain) return text;
  if (/^(?:|~|null)$/i.test(text)) return null;
  if (/^(?:true|yes|on)$/i.test(text)) return true;
  if (/^(?:false|no|off)$/i.test(text)) return false;
  return /^[-+]?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

export interface Placed<T = string> {
  value: T;
  line: number;
}
