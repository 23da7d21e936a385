// The files that a prompt names and requires, as people and models write them.

import { namedFiles, requiredReading } from "../../lib/hooks/delegations/prompt.ts";
import { deepEqual } from "../support/assert.ts";
import { eachRow } from "../support/table.ts";

const FILES = ["spec.md", "docs/limits.md", "Makefile", "my notes.md", "app/[id].tsx", "仕様.md"];

function locate(word: string) {
  const path = word.replace(/^\.\/|\/$/g, "");
  return FILES.includes(path) || path === "docs" ? { path, isFolder: path === "docs" } : undefined;
}

Deno.test("required reading", () =>
  eachRow([
    ["Must read: spec.md, docs/limits.md:40-120", ["spec.md", "docs/limits.md:40-120"]],
    ["Review it. MUST READ: ./spec.md.\r\nSee Makefile.", ["spec.md"]],
    ["- **Must read:** `spec.md` and `my notes.md`", ["spec.md", "my notes.md"]],
    ["**Must-read**: @spec.md; my notes.md", ["spec.md", "my notes.md"]],
    ["Must read: spec.md docs/limits.md Makefile", ["spec.md", "docs/limits.md", "Makefile"]],
    ["Must read: spec.md:1-5,9,20-30,Makefile", ["spec.md:1-5,9,20-30", "Makefile"]],
    ["Must read: spec.md:1-5, 20-30, Makefile", ["spec.md:1-5,20-30", "Makefile"]],
    ["Must read: `spec.md` (lines 4 to 9), Makefile#L2-L3", ["spec.md:4-9", "Makefile:2-3"]],
    ["Must read: [the spec](spec.md)", ["spec.md"]],
    ["Must read: app/[id].tsx, 仕様.md", ["app/[id].tsx", "仕様.md"]],
    ["Must read: spec.md before the docs, e.g. at https://a.org/b.html", ["spec.md"]],
    ["Must read: docs", ["docs"]],
    ["Must read:\n\n- spec.md: the rules\n2. docs/\nThen edit Makefile.", ["spec.md", "docs"]],
    ["Must read: spec.md\nMust read: Makefile\n- docs/limits.md", ["spec.md", "Makefile"]],
    ["Must read: spec.md, docs/limts.md:1-4", ["spec.md", "docs/limts.md:1-4"]],
    ["Must read: spec.md, LICENCE, docs/gone", ["spec.md", "LICENCE", "docs/gone"]],
    ["Must read: spec.md, docs/*.md", ["spec.md", "docs/*.md"]],
    ["Must read: spec.md:forty", ["spec.md:forty"]],
    ["Must read: the usual", ["the usual"]],
    ["Must read: spec.md, carefully.", ["spec.md"]],
    ["Must read: none.", []],
    ["You must read spec.md.", []],
  ], ([prompt, expected]) => deepEqual(requiredReading(prompt, locate), expected)));

Deno.test("named files", () =>
  eachRow([
    ["Check spec.md, then (docs/limits.md:12).", ["spec.md", "docs/limits.md"]],
    ['See "my notes.md", **Makefile** and @spec.md#rules!', ["my notes.md", "Makefile", "spec.md"]],
    ["Edit `app/[id].tsx`; spec.md's rules apply.", ["app/[id].tsx", "spec.md"]],
    ["The docs mention absent.md.", []],
  ], ([prompt, expected]) => deepEqual(namedFiles(prompt, locate), expected)));
