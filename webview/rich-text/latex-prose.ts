const ARGUMENT = String.raw`\{((?:[^{}]|\{[^{}]*\})*)\}`;
const command = (names: string): RegExp => new RegExp(String.raw`\\(?:${names})\*?${ARGUMENT}`, "g");

const STATEMENTS: Record<string, string> = {
  thm: "Theorem",
  lem: "Lemma",
  prop: "Proposition",
  cor: "Corollary",
  defn: "Definition",
};
const LAYOUT_ONLY = /\\(?:begin|end)\{(?:enumerate|itemize|description|center|quote|slogan|document)\}(?:\[[^\]]*\])?/g;

/** The common commands of LaTeX prose as Markdown, for display only. Others stay as written. */
export function latexProseToMarkdown(prose: string): string {
  return prose
    .replace(/``|''/g, (quote) => (quote === "``" ? "“" : "”"))
    .replace(command("(?:sub)*section|chapter|paragraph"), "\n\n### $1\n\n")
    .replace(command("emph|textit|textsl"), "*$1*")
    .replace(command("textbf"), "**$1**")
    .replace(/\{\\(?:it|em) ([^{}]*)\}/g, "*$1*")
    .replace(command("texttt|textsc|textrm|text|mbox"), "$1")
    .replace(command("ref|eqref|cref|Cref|cite"), "[$1]")
    .replace(LAYOUT_ONLY, "\n\n")
    .replace(/\s*\\item\b\s*/g, "\n- ")
    .replace(/\\begin\{proof\}\s*/g, "*Proof.* ")
    .replace(/\s*\\end\{proof\}/g, " ∎")
    .replace(/\\begin\{(\w+)\*?\}(?:\[([^\]]*)\])?\s*/g, (_, name: string, title?: string) => {
      const heading = STATEMENTS[name] ?? name.charAt(0).toUpperCase() + name.slice(1);
      return `**${heading}${title ? ` (${title})` : ""}.** `;
    })
    .replace(/\\end\{\w+\*?\}|\\(?:noindent|medskip|smallskip|bigskip)\b\s*/g, "")
    .replace(/\\l?dots\b(?:\{\})?/g, "…")
    .replace(/(?<!\\)~|\\ /g, "\u00a0")
    .replace(/-{2,3}/g, (dash) => (dash.length === 2 ? "–" : "—"));
}
