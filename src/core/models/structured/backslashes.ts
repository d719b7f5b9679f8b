/** LaTeX commands whose first letter would also make a JSON line break or tab. */
const LOOKALIKE_COMMAND = new RegExp(
  "^(?:nabla|neq?|neg|nu|ni|not(?:in)?|nmid|n[lg]eq?|nless|ngtr|nsub(?:set)?(?:eq)?|nsim|ncong|nexists|nearrow|" +
    "n[rR]ightarrow|nparallel|newline|noindent|nonumber|norm|" +
    "theta|tau|tanh?|times|to|top|text[a-z]*|tfrac|tbinom|tilde|tag|triangle[a-z]*|therefore|tt)(?![a-zA-Z])",
);
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
/** The opening of a Windows path, up to the backslash in question. */
const PATH_SO_FAR = /(?:\b[A-Z]:|%\w+%|\bHK[A-Z_]+)(?:\\{1,2}[\w.$~()-]+(?: [A-Z(][\w)]*)*)*$/;

/**
 * Doubles the backslashes that a model left single in JSON. Left alone, `\frac` parses as a form feed and "rac",
 * and `C:\temp` as a tab. Real line breaks and tabs stay what they are.
 */
export function restoreBackslashes(json: string, source: string): string {
  if (!json.includes("\\")) return json;
  return json.replace(/"(?:\\[^]|[^"\\])*"/g, (literal) => {
    const isCareless = hasInvalidEscape(literal);
    return literal.replace(/\\([^])/g, (escape, letter: string, position: number) => {
      // Where commands have one backslash, a pair before a space is LaTeX's own line break.
      if (letter === "\\") return isCareless && /\s/.test(literal[position + 2] ?? "") ? escape + escape : escape;
      return isLiteral(literal, position, source) ? `\\${escape}` : escape;
    });
  });
}

function hasInvalidEscape(literal: string): boolean {
  return /\\(?:[^"/nrtu']|u(?![0-9a-fA-F]{4}))/.test(literal.replaceAll("\\\\", ""));
}

function isLiteral(literal: string, position: number, source: string): boolean {
  const before = literal.slice(Math.max(1, position - 200), position);
  const after = literal.slice(position + 1, position + 40);
  const letter = after.charAt(0);
  if (letter === '"' || letter === "/") return false;
  if (letter === "u") return !/^u[0-9a-fA-F]{4}/.test(after);
  if (letter === "'") return source.includes("\\'");
  if (!"nrt".includes(letter)) return true;
  if (letter === "r") return /^r[a-zA-Z]/.test(after) || copiesSource(before, after, source);

  const word = /^[a-zA-Z]+/.exec(after)?.[0] ?? letter;
  const sourceHas = (text: string): boolean => new RegExp(`${text}(?![a-zA-Z])`).test(source);
  if (copiesSource(before, after, source)) return true;
  if (word.length === 1) return false;
  if (sourceHas(CONTROLS[letter] + word.slice(1))) return false;
  if (sourceHas(`\\\\${word}`) || PATH_SO_FAR.test(before)) return true;
  // A writer who doubles other backslashes meant this one as an escape.
  if (/\\\\[a-zA-Z]/.test(literal)) return false;
  if (letter === "t" && !source.includes("\t") && !/\\[nt]$/.test(before)) return true;
  return LOOKALIKE_COMMAND.test(word) && (word.length > 3 || /[$\\]/.test(source) || literal.includes("$"));
}

/** Whether the source has this very backslash after the same few characters, as in `printf("done\n")`. */
function copiesSource(before: string, after: string, source: string): boolean {
  const lead = before.replaceAll('\\"', '"').slice(-4);
  const letter = after.charAt(0);
  return lead.length > 0 && source.includes(`${lead}\\${letter}`) && !source.includes(lead + CONTROLS[letter]);
}
