const NON_LATIN_SCRIPTS = [
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u,
  /\p{Script=Hangul}/u,
  /\p{Script=Cyrillic}/u,
  /\p{Script=Arabic}/u,
  /\p{Script=Hebrew}/u,
  /\p{Script=Devanagari}/u,
  /\p{Script=Thai}/u,
];
const LATIN_PHRASE = /\p{Script=Latin}{2}[,;]? +\p{Script=Latin}{2}/u;

/** Small words that belong to one language each. */
const COMMON_WORDS = [
  "the and of is that with this not are which from be it",
  "der das und ist nicht mit ein eine wird auf dass werden sich",
  "les est une dans pas pour qui avec sont cette nous",
  "el los las es una por para pero como están",
].map((words) => new Set(words.split(" ")));

/** Whether a stand-in for `original` is in another language than it and its passage. */
export function isOtherLanguage(text: string, original: string, passage: string): boolean {
  const scripts = NON_LATIN_SCRIPTS.filter((script) => script.test(text));
  if (scripts.length > 0) return scripts.some((script) => !script.test(original) && !script.test(passage));
  if (NON_LATIN_SCRIPTS.some((script) => script.test(original))) return LATIN_PHRASE.test(text);

  const own = countCommonWords(text);
  const language = own.findIndex((count) => count >= 2 && count === own.reduce((sum, other) => sum + other));
  if (language < 0 || countCommonWords(original)[language] !== 0) return false;
  const around = countCommonWords(passage);
  return Math.max(...around) >= 3 + 4 * (around[language] ?? 0);
}

function countCommonWords(text: string): number[] {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return COMMON_WORDS.map((common) => words.filter((word) => common.has(word)).length);
}
