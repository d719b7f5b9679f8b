import type { Range } from "../task/range";

const PATTERNS: [what: string, pattern: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]*PRIVATE KEY-----\s*[\w+/=\s]{20,}(?:-----END [A-Z ]*PRIVATE KEY-----)?/g],
  ["an access key", /\b(?:AKIA|ASIA)(?!\w*EXAMPLE)[A-Z0-9]{16}\b|\bAIza[\w-]{35}/g],
  [
    "an access token",
    /\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|hf_|xox[abprs]-)(?=[\w-]*[\dA-Z])[\w-]{20,}/g,
  ],
  ["a signed token", /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g],
  ["a password in an address", /(?<=:\/\/[^\s:/@]{1,64}:)(?!pass(?:word)?@|[$<{*])[^\s/@]{4,128}(?=@)/g],
  [
    "a password",
    /(?<=(?:password|passwd|secret|api_?key|token)["']? ?[:=] ?["'])(?=[^"'\s]*\d)(?=[^"'\s]*[a-z])[^"'\s]{8,200}(?=["'])/gi,
  ],
  // The domains that are reserved for examples belong to nobody.
  [
    "an e-mail address",
    /(?<![\w.+-])[\w.+-]{1,64}@(?!(?:[\w-]+\.)*(?:example|invalid|test)\b)(?:[a-z\d-]+\.)+[a-z]{2,}\b(?![:(])/gi,
  ],
];

export function findSecrets(text: string): (Range & { what: string })[] {
  return PATTERNS.flatMap(([what, pattern]) =>
    [...text.matchAll(pattern)].map((match) => ({ what, start: match.index, end: match.index + match[0].length })),
  );
}

export const withoutSecrets = (text: string): string =>
  PATTERNS.reduce((rest, [, pattern]) => rest.replace(pattern, "[removed]"), text);
