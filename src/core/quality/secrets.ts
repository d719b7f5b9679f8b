import type { Range } from "../task/range";

interface Secret {
  what: string;
  pattern: RegExp;
  /** Every match holds one of these, or follows one. Looking for them is far quicker than trying the pattern. */
  signs: string[];
}

const SECRETS: Secret[] = [
  {
    what: "a private key",
    pattern: /-----BEGIN [A-Z ]*PRIVATE KEY-----\s*[\w+/=\s]{20,}(?:-----END [A-Z ]*PRIVATE KEY-----)?/g,
    signs: ["VATE K"],
  },
  {
    what: "an access key",
    pattern: /\b(?:AKIA|ASIA)(?!\w*EXAMPLE)[A-Z0-9]{16}\b|\bAIza[\w-]{35}/g,
    signs: ["KIA", "SIA", "Iza"],
  },
  {
    what: "an access token",
    pattern: /\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|hf_|xox[abprs]-)(?=[\w-]*[\dA-Z])[\w-]{20,}/g,
    signs: ["_", "k-", "glpat", "xox"],
  },
  { what: "a signed token", pattern: /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g, signs: [".eyJ"] },
  {
    what: "a password in an address",
    pattern: /(?<=:\/\/[^\s:/@]{1,64}:)(?!pass(?:word)?@|[$<{*])[^\s/@]{4,128}(?=@)/g,
    signs: ["://"],
  },
  {
    what: "a password",
    pattern:
      /(?:password|passwd|secret|api_?key|token)["']? ?[:=] ?["']((?=[^"'\s]*\d)(?=[^"'\s]*[a-z])[^"'\s]{8,200})(?=["'])/gi,
    signs: ['"', "'"],
  },
  {
    what: "an e-mail address",
    // The domains that are reserved for examples belong to nobody.
    pattern:
      /(?<![\w.+-])[\w.+-]{1,64}@(?!(?:[\w-]+\.)*(?:example|invalid|test)\b)(?:[a-z\d-]+\.)+[a-z]{2,}\b(?![:(])/gi,
    signs: ["@"],
  },
];

/** A pattern may end in a group, which is then the secret without its name. */
export function findSecrets(text: string): (Range & { what: string })[] {
  const found: (Range & { what: string })[] = [];
  for (const { what, pattern, signs } of SECRETS) {
    if (!signs.some((sign) => text.includes(sign)) || text.search(pattern) < 0) continue;
    for (const { 0: whole, 1: secret = whole, index } of text.matchAll(pattern)) {
      found.push({ what, start: index + whole.length - secret.length, end: index + whole.length });
    }
  }
  return found;
}

export const withoutSecrets = (text: string): string =>
  SECRETS.reduce(
    (rest, { pattern }) =>
      rest.replace(pattern, (whole, secret: unknown) =>
        typeof secret === "string" ? `${whole.slice(0, -secret.length)}[removed]` : "[removed]",
      ),
    text,
  );
