import type { RootContent } from "hast";
import { common, createLowlight } from "lowlight";

// A bundle of its own, since most tasks have no code.

export interface Token {
  length: number;
  /** Its CSS class. */
  kind: string;
}

const lowlight = createLowlight(common);

/** None for a language that is not known. */
export function tokenise(code: string, language: string): Token[] {
  return lowlight.registered(language) ? tokensOf(lowlight.highlight(language, code).children) : [];
}

function tokensOf(nodes: readonly RootContent[], kind = ""): Token[] {
  return nodes.flatMap((node) => {
    if (node.type === "text") return [{ length: node.value.length, kind }];
    if (node.type !== "element") return [];
    const names = node.properties.className;
    return tokensOf(node.children, Array.isArray(names) ? String(names[0]) : kind);
  });
}
