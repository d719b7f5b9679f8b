export const code = (text: string): string => `\`${text}\``;

/** Plain text, made to read the same as Markdown. */
export const literal = (text: string): string => text.replace(/[\\`*<[]/g, "\\$&");

/** Cells are not padded, so that a change to one row is a change to one line. */
export function table(headings: string[], rows: string[][]): string {
  const cell = (text: string): string => text.replaceAll("|", "\\|").replace(/\s*\n\s*/g, " ");
  return [headings, headings.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

export function page(title: string, source: string, blocks: string[]): string {
  const notice = `<!-- Written by \`npm run docs\` from ${source}. Make changes there. -->`;
  return `${[notice, `# ${title}`, ...blocks].filter(Boolean).join("\n\n")}\n`;
}
