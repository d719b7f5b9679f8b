const CAPTION_LENGTH = 2000;
const ROLE = /^(?:(?:cross-)?(?:appell(?:ant|ee)|plaintiff|defendant|petitioner|respondent)s?[\s,/-]*)+$/i;

/** The parties of a court's opinion, from a caption that has "v." at the end of a line. */
export function caseName(text: string): string | undefined {
  const opening = text.slice(0, CAPTION_LENGTH);
  const versus = /(?:^|\s)vs?\.\n/m.exec(opening);
  if (!versus) return undefined;
  const parties = (part: string): string[] =>
    part
      .split("\n")
      .map((line) => line.replace(/^#+ |\*/g, "").trim())
      .filter((line) => line && !ROLE.test(line))
      .map((line) => line.split(/,| et al/i)[0] ?? "");
  const first = parties(opening.slice(0, versus.index)).at(-1);
  const [second] = parties(opening.slice(versus.index + versus[0].length));
  const isName = (party = ""): boolean => /^\p{Lu}/u.test(party) && party.length < 60;
  return isName(first) && isName(second) ? `${first} v. ${second}` : undefined;
}
