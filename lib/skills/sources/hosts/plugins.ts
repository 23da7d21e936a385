// Plugin manifests and marketplaces, which Claude Code, Codex, Cursor and Copilot write alike.

import { resolve } from "../../../core/paths.ts";
import type { TreeField } from "../../../core/tree_field.ts";
import { SETTING } from "../../capability.ts";
import { isUrl } from "../../details.ts";
import { Declarations, type Format } from "../declarations.ts";
import {
  byShape,
  choice,
  eachItem,
  eachMember,
  file,
  inert,
  instructions,
  keys,
  paths,
  type Reader,
  state,
  unitName,
  unknown,
} from "../readers.ts";
import { page } from "./pages.ts";
import { localFolderOf, pluginSource } from "./plugin_sources.ts";
import { wrappedHooks, wrappedServers } from "./shared.ts";

/** The keys that only describe a plugin or a marketplace. */
const ABOUT = `name displayName version description author owner publisher homepage repository bugs
  license keywords category categories tags logo icon interface metadata minClientVersions`;

/** A value that is written in place, or in the files that it names. */
function inlineOrInFiles(reader: Reader): Reader {
  const inFile = paths(file(reader));
  const named: Reader = (field, ...rest) =>
    (isUrl(field.scalar().value) ? pluginSource : inFile)(field, ...rest);
  // Copilot also takes `{"paths": […]}`, where `exclusive` only turns off the default file.
  const listed = keys({ paths: eachItem(byShape({ scalar: named })), exclusive: inert });
  const inMap: Reader = (field, ...rest) =>
    (field.get("paths")?.node.kind === "list" ? listed : reader)(field, ...rest);
  return eachItem(byShape({ scalar: named, map: inMap }));
}

const languageServers: Reader = keys(
  { lspServers: (...args) => languageServers(...args) },
  (field, into, name) => into.launches.addCommand(`lspServers.${name}`, field),
);

const monitors: Reader = eachItem((field, into) =>
  into.launches.addCommand(`monitors.${field.get("name")?.scalar().value ?? ""}`, field)
);

const dependency: Reader = (field, into) =>
  state(SETTING, field.renamed("dependencies"), (field.get("name") ?? field).scalar().value, into);

/** An option that the user is asked for. A sensitive one is a credential that the plugin gets. */
function option(field: TreeField, into: Declarations, name: string): void {
  const preset = field.get("default");
  if (preset) into.leaveUnread(preset);
  if (field.get("sensitive")?.value !== true) return;
  into.grant({ tool: "secret.read", detail: name, line: field.node.line });
}

const inlineCommand = keys({
  source: paths("commands"),
  content: instructions,
  "description argumentHint model": inert,
});

const COMPONENTS: Record<string, Reader> = {
  [ABOUT]: inert,
  hooks: inlineOrInFiles(wrappedHooks),
  mcpServers: inlineOrInFiles(wrappedServers),
  lspServers: inlineOrInFiles(languageServers),
  monitors: inlineOrInFiles(monitors),
  experimental: byShape({ map: keys({ monitors: inlineOrInFiles(monitors), themes: inert }) }),
  themes: inert,
  skills: paths("skills"),
  agents: paths("subagents"),
  commands: byShape({
    scalar: paths("commands"),
    list: paths("commands"),
    map: eachMember(byShape({ scalar: paths("commands"), map: inlineCommand })),
  }),
  "outputStyles rules": paths(page),
  workflows: paths("script"),
  dependencies: byShape({ list: eachItem(dependency) }),
  userConfig: eachMember(option),
  defaultEnabled: choice({ restricts: "false", neutral: "true" }),
};

const manifest: Reader = keys({
  ...COMPONENTS,
  name: unitName,
  // What one host reads of a manifest that several share.
  extensions: byShape({ map: eachMember(byShape({ map: keys(COMPONENTS) })) }),
});

const entryKeys = keys({
  ...COMPONENTS,
  source: pluginSource,
  "strict relevance": inert,
  policy: keys({
    installation: choice({ widens: "INSTALLED_BY_DEFAULT", neutral: "AVAILABLE NOT_AVAILABLE" }),
    "authentication products": inert,
  }),
});

/**
 * An entry may define a plugin's hooks and servers, whose paths start at that plugin's folder.
 *
 * @param pluginRoot Where a source starts, unless it begins with a dot.
 */
function readEntry(field: TreeField, into: Declarations, pluginRoot: string): void {
  const name = field.get("name")?.scalar().value ?? "", source = field.get("source");
  const local = source && localFolderOf(source);
  const folder = local &&
    resolve(/^[^.]/.test(String(source.value ?? "")) ? pluginRoot : ".", local);
  const part = new Declarations(into.file, into.path, resolve(into.home, folder ?? `(${name})`));
  into.parts.push(part);
  entryKeys(field.renamed(`plugins.${name}`), part, name);
  if (folder) into.references.push({ value: folder, line: field.node.line, as: "plugin" });
  // The files of a plugin from outside are no part of this folder. Its source stands for them.
  else part.references.length = 0;
}

const marketplaceKeys: Reader = (root, into) => {
  const pluginRoot = root.get("metadata")?.get("pluginRoot")?.scalar().value ?? ".";
  const entry = byShape({ map: (field) => readEntry(field, into, pluginRoot) });
  keys({ [`${ABOUT} renames`]: inert, plugins: byShape({ list: eachItem(entry) }) })(
    root,
    into,
    "",
  );
};

export const pluginManifest = file(manifest);
export const languageServersFile = file(languageServers);
export const monitorsFile = file(monitors);
export const marketplace = file(marketplaceKeys);

/** A package from the registry goes by its name. One from anywhere else goes by that place too. */
const dependencyOnPackage: Reader = (field, into, name) => {
  const { value, line } = field.scalar();
  into.grant({ tool: "package.install", detail: name.toLowerCase(), line });
  if (/[:/]/.test(value)) into.leaveUnread(field);
};

/** The packages that a host installs for a plugin. It runs none of their scripts. */
export const packageManifest: Format = file(keys({
  "dependencies optionalDependencies": eachMember(dependencyOnPackage),
  "overrides resolutions": unknown,
  devDependencies: eachMember(({ key, node }, into) =>
    void into.unknown.push({ key, value: "", line: node.line })
  ),
}, inert));
