// Finds the packages among a snapshot's paths, and reads their names.

import { attempt } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import { chunks } from "../../core/read.ts";
import { readXml } from "../results/xml.ts";
import { decodeXml } from "../results/xml_input.ts";
import type { Entry } from "../snapshot/model.ts";
import { isIgnoreMarker, isPackageManifest, nearest, type Package } from "./model.ts";

/** A name is a folder's name in `build`, so no real one is longer. */
const MAX_NAME_LENGTH = 255;

/** A package whose `package.xml` gives no name, or is not in the workspace, has its folder's. */
export function findPackages(
  host: Host,
  workspace: string,
  entries: Iterable<Pick<Entry, "path">>,
): Package[] {
  const folders = new Map<string, true>(), marked = new Map<string, true>();
  for (const { path } of entries) {
    if (isPackageManifest(path)) folders.set(dirname(path), true);
    else if (isIgnoreMarker(path)) marked.set(dirname(path), true);
  }
  return [...folders.keys()].map((path) => {
    const folder = join(workspace, path);
    const declared = attempt(() => declaredName(host, join(folder, "package.xml")));
    const name = typeof declared === "string" && declared ? declared : basename(folder);
    const isHidden = path !== "." && path.split("/").some((part) => part.startsWith("."));
    const isNested = path !== "." && nearest(folders, dirname(path));
    return { name, path, ...(isHidden || isNested || nearest(marked, path)) && { ignored: true } };
  });
}

function declaredName(host: Host, manifest: string): string | undefined {
  using reader = host.open(manifest);
  let depth = 0, name: string | undefined;
  for (const event of readXml(decodeXml(chunks(reader), false))) {
    if (event.type === "open") {
      if (++depth === 2 && event.name === "name") name = "";
    } else if (name === undefined) {
      if (event.type === "close") depth--;
    } else if (event.type === "text") name += event.text;
    else return name.trim().slice(0, MAX_NAME_LENGTH);
  }
  return undefined;
}
