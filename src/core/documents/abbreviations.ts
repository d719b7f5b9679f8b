const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

/** These lead into what follows, so a sentence never ends at them. */
const LEADING = wordSet(`v vs e.g i.e cf viz u.s.c c.f.r mr mrs ms messrs dr prof hon rev st mt resp approx ca
  rel z.b bzw vgl d.h sog ggf`);

/** These may close a sentence, but far more often stand in a name or a citation. */
const CITING = wordSet(`al etc inc co corp ltd bros jr sr esq no nos art sec secs ch chap cl para paras pt p pp vol
  fig figs eq eqs eqn ref refs thm lem prop def cor ex ed eds id ibid op cit supp app cir ct dist div stat ann reg regs
  fed civ crim proc evid cong sess const amend pub ins assn ass'n dep't gov't int'l nat'l mfg univ dept gen mut cas sur
  indus ave blvd assoc assocs coop apts cmty cnty sys servs tech comm corr hosp auth admin litig ltd transp
  elec constr sav ry wall pet how cal mass pa va md ga fla ill mich minn wis tex okla ark colo conn del ariz wash tenn
  ala ky la mo neb nev kan ind so jan feb mar apr jun jul aug sep sept oct nov dec nr abs bd usw`);

/** Words that start sentences and do not carry on names. */
const OPENER = new RegExp(
  String.raw`^(?:The|This|That|These|Those|There|Then|Thus|Therefore|Hence|However|It|Its|In|If|We|He|She|They|But|` +
    String.raw`As|An|Since|Because|Although|When|While|For|So|Here|Now|Such|Our|Under|Accordingly|Moreover|See|A)[ ,]`,
);

/** Whether the full stop between two texts only shortens a word. */
export function isAbbreviation(before: string, after: string): boolean {
  const word = /[\p{L}\d.'’]*$/u.exec(before)?.[0].replace("’", "'") ?? "";
  const lower = word.toLowerCase();
  if (LEADING.has(lower)) return true;
  if (OPENER.test(after)) return false;
  if (/^\p{Lu}$|^(?:\p{L}{1,4}\.)+\p{L}{1,4}$/u.test(word)) return true;
  // In lower case, "no", "art" and "mass" are ordinary words unless a number follows.
  if (CITING.has(lower)) return word !== lower || lower === "al" || /^[\d(\\§[]/.test(after);
  // No list holds every law report and journal, but they read alike: "12 Barb. 45", "Phys. Rev. 47".
  return /^\p{Lu}\p{Ll}{1,5}$/u.test(word) && /^(?:\d|(?:\p{Lu}\p{Ll}{0,4}\. ){1,3}\d|[&§])/u.test(after);
}
