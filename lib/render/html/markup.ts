// HTML in which every value is escaped unless it is itself markup.

import { formatCount } from "../../core/limits.ts";
import { printable } from "../text.ts";

export class Markup {
  constructor(readonly text: string) {}
}

export type Child = Markup | string | number | false | null | undefined | readonly Child[];

const ESCAPES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

function serialize(child: Child): string {
  if (child instanceof Markup) return child.text;
  if (typeof child === "object" && child !== null) return child.map(serialize).join("");
  if (typeof child === "number") return formatCount(child);
  return child ? printable(child).replace(/[&<>"']/g, (char) => ESCAPES[char] ?? char) : "";
}

/** An element. `name` may carry classes, as in `span.chip.good`; it is never users' text. */
export function tag(name: string, ...children: Child[]): Markup {
  return tagWith(name, {}, ...children);
}

export function tagWith(
  name: string,
  attributes: Record<string, string | boolean>,
  ...children: Child[]
): Markup {
  const [element, ...classes] = name.split(".");
  const written = Object.entries<string | boolean>({ class: classes.join(" "), ...attributes })
    .map(([key, value]) =>
      value === true ? ` ${key}` : value ? ` ${key}="${serialize(value)}"` : ""
    );
  return new Markup(`<${element}${written.join("")}>${serialize(children)}</${element}>`);
}

/** A titled part of a card, or nothing if it has no content. */
export function part(title: string, ...content: Child[]): Child {
  return serialize(content) !== "" && tag("section", tag("h3", title), content);
}

const MAX_LISTED = 500;

/** A list of the first few hundred items, which counts the rest. */
export function list<T>(name: string, items: readonly T[], render: (item: T) => Child): Child {
  const more = items.length - MAX_LISTED;
  return items.length > 0 && tag(
    name,
    items.slice(0, MAX_LISTED).map((item) => tag("li", render(item))),
    more > 0 && tag("li.muted", "… and ", more, " more, which --json lists"),
  );
}

/** Names and values. A pair without a value is left out. */
export function facts(pairs: Record<string, Child>): Markup {
  const given = Object.entries(pairs).filter(([, value]) => serialize(value) !== "");
  return tag("dl", given.map(([name, value]) => [tag("dt", name), tag("dd", value)]));
}

export function code(text: string | null | undefined): Child {
  return text && tag("code", text);
}
