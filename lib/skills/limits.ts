// The limits on a skill.

import { KIB, MIB } from "../core/limits.ts";

/** A Markdown file, a script, a YAML file, a manifest or a fixtures file. */
export const MAX_TEXT_SIZE = 8 * MIB;
/** A file of data whose new lines a comparison reads. A larger one is passed over. */
export const MAX_DATA_SIZE = 64 * KIB;
/** All the text that one skill bundles, or that one unit reads. */
export const MAX_SKILL_TEXT_SIZE = 64 * MIB;
/** A baseline, a lock or a report. */
export const MAX_STORED_SIZE = 128 * MIB;
export const MAX_FRONTMATTER_SIZE = 256 * KIB;
/** Brackets and template strings in Python and JavaScript. */
export const MAX_CODE_NESTING = 200;
/** The strings and pairs of brackets in one top-level statement of Python or JavaScript. */
export const MAX_CODE_GROUPS = 1_200_000;
/** Code inside code, as in `bash -c` inside a fence, and programs that run programs. */
export const MAX_EMBEDDING = 16;
/** The files and folders below one path. */
export const MAX_ENTRIES = 1_000_000;
export const MAX_FOLDER_DEPTH = 100;
/** The rules and settings that one file states. */
export const MAX_RULES = 5000;
export const MAX_RULE_LENGTH = 1024;
/** The entries of one `package.json` that hooks and servers run, themselves or through others. */
export const MAX_PACKAGE_SCRIPTS = 200;
export const MAX_FIXTURES = 1000;
/** The distinct capabilities of one skill. */
export const MAX_CAPABILITIES = 20_000;
