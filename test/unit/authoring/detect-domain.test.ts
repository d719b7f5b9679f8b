import { expect, test } from "vitest";
import { detectDomain } from "../../../src/core/authoring/detect-domain";

test.each([
  ["maths", "By the lemma, every finite subset is bounded."],
  ["maths", "Write $\\begin{array}{c} a \\end{array}$ and $\\begin{array}{c} b \\end{array}$, both finite."],
  ["code", "The loop walks the array once, so the algorithm is linear."],
  ["science", "As the velocity $v$ rises, the pressure $P$ in the fluid falls."],
  ["security", "The attacker cannot read the cookie, so the token defeats CSRF."],
  ["law", "The court held that the defendant owed no duty."],
  ["general", "Prices rose, so people bought less bread."],
])("%s: %s", (domain, text) => {
  expect(detectDomain({ text, syntax: "markdown" })).toBe(domain);
});

test("the rest of the document decides for a passage that says little", () => {
  const document = "The court heard the appellant. ".repeat(10);
  expect(detectDomain({ text: "That cannot be right, for he had notice.", syntax: "plain" }, document)).toBe("law");
});

test("one document's surroundings do not carry over to the next", () => {
  const passage = {
    text: "The proof was put to the court, by induction and on appeal to the jury.",
    syntax: "markdown",
  } as const;
  const domains = ["court ", "theorem ", "court "].map((word) => detectDomain(passage, word.repeat(20)));
  expect(domains).toEqual(["law", "maths", "law"]);
});
