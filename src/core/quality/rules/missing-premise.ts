import { excerpt } from "../../task/text";
import type { Rule } from "../rule";

const PICTURE = "figure|fig\\.|diagram|illustration|picture|graph|chart|plot";
const LEANS_ON_PICTURE = new RegExp(
  String.raw`\b(?:shown|seen?|illustrated|depicted|pictured|from|according to) (?:in )?(?:the )?(?:(?:figure|fig\.|table)[ ~](?:\d|\\ref)[\w.]*|\[link\]|:numref:)|` +
    String.raw`\b(?:figure|fig\.) \d[\w.]* (?:shows|illustrates)|\bthe (?:following (?:${PICTURE})|(?:${PICTURE}) (?:above|below))|如图`,
  "i",
);
const OPENS_MID_ARGUMENT =
  /^(?:therefore|hence|thus|consequently|it follows|this (?:shows|means|implies|proves)|substituting (?:this|these)|因此|所以)/i;
const POINTS_BACK =
  /\bthe (?:(?:above|previous|preceding) (?:lemma|theorem|equation|example|result)|(?:lemma|theorem|equation|example|result) above)\b/i;
/** Later than this, what it points back to may well be in the passage. */
const OPENING_LENGTH = 150;

export const missingPremise: Rule = {
  name: "missing-premise",
  severity: "warning",
  *check({ body, key, syntax }) {
    if (syntax === "code") return;
    const picture = LEANS_ON_PICTURE.exec(`${body}\n${key}`)?.[0];
    const hasTable = /table/i.test(picture ?? "") && /\|.*\||\\begin\{tabular/.test(body);
    const backward = (OPENS_MID_ARGUMENT.exec(body) ?? POINTS_BACK.exec(body.slice(0, OPENING_LENGTH)))?.[0];
    if (picture && !hasTable) {
      yield {
        message: `The passage leans on a figure or table that the student cannot see ("${excerpt(picture)}"). Describe it as context.`,
      };
    } else if (backward) {
      yield {
        message: `The passage leans on an earlier premise that the student cannot see ("${excerpt(backward)}"). Add it as context.`,
      };
    }
  },
};
