import fc from "fast-check";
import { expect, test } from "vitest";
import { findJsonObject, finishedStrings } from "../../../src/core/models/structured/reply-json";

const read = (literal: string, source = "Let $x$ be given.") =>
  (findJsonObject(`{"a": "${literal}"}`, "a", source) as { a: string }).a;

test.each([
  "\\frac{1}{2}",
  "$\\theta + \\beta$",
  "$\\nabla f \\neq 0$",
  "\\rho \\times \\text{area} \\to \\nu",
  "\\alpha \\underline{x} \\(y\\) \\{z\\}",
  "C:\\temp",
  "C:\\temp\\new folder",
  "C:\\Users\\tom\\notes",
  "\\begin{aligned} a \\\\ b \\end{aligned}",
])("single backslashes come through intact: %s", (text) => {
  expect(read(text)).toBe(text);
});

test.each([
  ["an author's own macro", "\\nat", "The set $\\nat$.", "\\nat"],
  ["a line break in code", "if x:\\n    y\\nelse:\\n\\tz", "if x:\n\tpass", "if x:\n    y\nelse:\n\tz"],
  ["a line that starts like a command", "a = 1\\nnu = 2\\nu = 3", "a = 0\nu = 1", "a = 1\nnu = 2\nu = 3"],
  ["an escape inside a string of code", 'puts(\\"done\\n\\")', 'puts("done\\n");', 'puts("done\\n")'],
  ["a paragraph break", "One.\\n\\nTwo $\\\\nu$", "", "One.\n\nTwo $\\nu$"],
  ["a Unicode escape", "\\u4e2d", "", "中"],
])("%s", (_, literal, source, expected) => {
  expect(read(literal, source)).toBe(expected);
});

test("well-formed JSON that copies the source is never changed", () => {
  const piece = fc.constantFrom(
    "\\frac",
    "\\theta",
    "\\nabla",
    "\\\\",
    "\n",
    "\t",
    "$",
    " ",
    "to",
    "u",
    "eq",
    '"',
    "{",
    "}",
    "C:",
    "😀",
    "x",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const a = pieces.join("");
      expect(findJsonObject(JSON.stringify({ a }), "a", a)).toEqual({ a });
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([
  ['Here you go:\n```json\n{"a": "x"}\n```\nAnything else {at all}?'],
  ['The form is {"a": "…"}, so: {"a": "x"}'],
  ['{"result": {"a": "x"}}'],
  ["{'a': 'x',}"],
])("finds the object in %j", (reply) => {
  expect(findJsonObject(reply, "a", "")).toEqual({ a: "x" });
});

test("a reply that was cut off is not completed by guesswork", () => {
  expect(findJsonObject('{"a": "x", "b": ["one", "tw', "a", "")).toBeUndefined();
  expect(finishedStrings('{"a": "\\frac", "b": {"a": "unfini', "a", "")).toEqual(["\\frac"]);
});

test("objects in the code of its strings do not hide the reply's own", () => {
  const reply = { a: "x", b: Array.from({ length: 40 }, () => "return { ok: true, a: { n: 1 } };") };
  expect(findJsonObject(JSON.stringify(reply), "a", "")).toEqual(reply);
});
