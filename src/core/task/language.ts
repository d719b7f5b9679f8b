const NON_LATIN_SCRIPTS = [
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u,
  /\p{Script=Hangul}/u,
  /\p{Script=Cyrillic}/u,
  /\p{Script=Arabic}/u,
  /\p{Script=Hebrew}/u,
  /\p{Script=Devanagari}/u,
  /\p{Script=Thai}/u,
];
/** None of those scripts is in the blocks that this leaves out, which hold Latin, Greek, punctuation and symbols. */
const BEYOND_LATIN = /[\u0400-\u1fff\u2d00-\uffff]/;
const LATIN_PHRASE = /\p{Script=Latin}{2}[,;]? +\p{Script=Latin}{2}/u;

/** Small words that belong to one language each. */
const COMMON_WORDS = [
  "the and of is that with this not are which from be it",
  "der das und ist nicht mit ein eine wird auf dass werden sich",
  "les est une dans pas pour qui avec sont cette nous",
  "el los las es una por para pero como están",
];
const PLAINLY_ENGLISH = / (?:the|and|of|is|that|with) /;
const LANGUAGE_OF_WORD = new Map(
  COMMON_WORDS.flatMap((words, language) => words.split(" ").map((word) => [word, language] as const)),
);

/** Whether a stand-in for `original` is in another language than it and its passage. */
export function isOtherLanguage(text: string, original: string, passage: string): boolean {
  const scripts = scriptsOf(text);
  if (scripts.length > 0) return scripts.some((script) => !script.test(original) && !script.test(passage));
  if (scriptsOf(original).length > 0) return LATIN_PHRASE.test(text);

  if (PLAINLY_ENGLISH.test(text) && PLAINLY_ENGLISH.test(original)) return false;
  // Nearly always, the first few words of the two texts settle it.
  const [language] = languagesOfWords(text);
  if (language === undefined) return false;
  for (const other of languagesOfWords(original)) if (other === language) return false;

  const own = [...languagesOfWords(text)];
  if (own.length < 2 || own.some((other) => other !== language)) return false;
  const around = COMMON_WORDS.map(() => 0);
  for (const other of languagesOfWords(passage)) around[other] = (around[other] ?? 0) + 1;
  return Math.max(...around) >= 3 + 4 * (around[language] ?? 0);
}

const scriptsOf = (text: string): RegExp[] =>
  BEYOND_LATIN.test(text) ? NON_LATIN_SCRIPTS.filter((script) => script.test(text)) : [];

/** The language of each common word, in order. */
function* languagesOfWords(text: string): Generator<number> {
  const lower = text.toLowerCase();
  const word = /\p{L}+/gu;
  for (let found = word.exec(lower); found; found = word.exec(lower)) {
    const language = LANGUAGE_OF_WORD.get(found[0]);
    if (language !== undefined) yield language;
  }
}
