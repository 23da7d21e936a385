// A scope as the manifest's key `options` stores it, from version 2 on.

import type { Field } from "../../core/json.ts";
import { sortedUnique } from "../../core/order.ts";
import { decodeIgnores } from "../git/model.ts";
import {
  isVariablePattern,
  MAX_SCOPE_ITEMS,
  type Produced,
  type Scope,
} from "../snapshot/scope.ts";
import { isRelativePath } from "./fields.ts";

export function encodeScope(scope: Scope): Record<string, unknown> {
  return {
    colcon_home: scope.colconHome || undefined,
    env: scope.env,
    env_files: scope.envFiles,
    exclude: scope.exclude,
    gitignore: scope.gitignore,
    links: scope.links,
    portable: scope.portable,
    produced: scope.produced,
    salt: scope.salt,
    sees_environment: scope.seesEnvironment ? undefined : false,
    watch_if_present: scope.watchIfPresent,
  };
}

export function decodeScope(options: Field, watch: string[], version: number): Scope {
  const sinceVersion3 = (key: string): Field | undefined =>
    version < 3 ? undefined : options.get(key).optional();
  const produced = sinceVersion3("produced"), gitignore = sinceVersion3("gitignore");
  return {
    watch,
    watchIfPresent: decodePaths(options.get("watch_if_present")),
    exclude: options.get("exclude").strings(),
    links: options.get("links").oneOf(["refuse", "record"]),
    portable: options.get("portable").boolean(),
    env: decodeVariables(options.get("env")),
    envFiles: decodeVariables(options.get("env_files")),
    salt: options.get("salt").string(),
    seesEnvironment: sinceVersion3("sees_environment")?.boolean() ?? true,
    colconHome: options.get("colcon_home").optional()?.boolean() ?? false,
    produced: produced && decodeProduced(produced),
    gitignore: gitignore && decodeIgnores(gitignore),
  };
}

export function decodePaths(field: Field): string[] {
  const items = field.items();
  if (items.length > MAX_SCOPE_ITEMS) throw field.invalid("has more paths than `begin` accepts");
  const wrong = items.find((item) => !isRelativePath(item.string()));
  if (wrong) throw wrong.invalid("must be a plain path inside the workspace");
  const paths = field.strings();
  if (sortedUnique(paths).join("\0") !== paths.join("\0")) {
    throw field.invalid("must be sorted and unique");
  }
  return paths;
}

function decodeProduced(field: Field): Produced {
  const own = decodePaths(field.get("own")), inherited = decodePaths(field.get("inherited"));
  if (own.length + inherited.length === 0) throw field.invalid("names no path");
  return { own, inherited, exclude: field.get("exclude").strings() };
}

function decodeVariables(field: Field): string[] {
  if (!field.strings().every(isVariablePattern)) throw field.invalid("must name variables");
  return field.strings();
}
