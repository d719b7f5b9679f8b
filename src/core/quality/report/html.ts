import { escapeUTF8 } from "entities";

/** Markup that this program wrote. Everything else is escaped on its way into a page. */
export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | number | false | undefined | Part[];

function render(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (Array.isArray(part)) return part.map(render).join("");
  return part === false || part === undefined ? "" : escapeUTF8(String(part));
}

export function markup(literals: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(literals.map((literal, index) => literal + render(parts[index])).join(""));
}
