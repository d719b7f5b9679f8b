import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { QuestionIndex } from "../../../src/core/training/overlap";
import type { Question } from "../../../src/core/training/question";
import { readQuestions } from "../../../src/core/workflows/question-file";
import { temporaryFolder } from "../../support/files";

async function read(name: string, content?: string | object): Promise<Question[]> {
  const path = join(temporaryFolder(), name);
  const isWritten = typeof content === "string" || Buffer.isBuffer(content);
  if (content !== undefined) writeFileSync(path, isWritten ? content : JSON.stringify(content));
  const questions = [];
  for await (const { question } of readQuestions(path)) questions.push(question);
  return questions;
}

it.each([
  ["a plain row", { question: "Six sevens?", answer: 42 }, "42", 0],
  ["a worked solution", { question: "Six sevens?", answer: "6 * 7 = 42\n#### 42" }, "42", 0],
  ["a verl row", { prompt: [{ role: "user", content: "Six sevens?" }], reward_model: { ground_truth: "42" } }, "42", 0],
  ["options", { question: "Six sevens?", options: ["41", "42"], answer: "B" }, "B", 2],
  ["a GooseReason row", { question: "Six sevens are [MASK].", options: ["41", "42"], answer: "B" }, "B", 2],
])("reads %s, and asks for a box", async (_, row, answer, choices) => {
  const content = expect.stringMatching(/Six sevens[^]*\\boxed\{\}\.$/);
  expect(await read("exam.jsonl", row)).toEqual([
    { id: "row-1", prompt: [{ role: "user", content }], answer, choices },
  ]);
});

it("reads a spreadsheet's CSV", async () => {
  const [{ prompt, answer }] = await read(
    "exam.CSV",
    '\ufeffQuestion, Answer\r\n"Who bears the loss,\nand why?",The seller\r\n',
  );
  expect([prompt[0].content.split("\n\n")[0], answer]).toEqual(["Who bears the loss,\nand why?", "The seller"]);
});

it.each([
  ["semicolons under a title", "exam.csv", "Final exam\n\nQuestion;Answer\nWho wrote it?;Poincaré\n;\n"],
  ["Windows-1252", "exam.csv", Buffer.from("question,answer\r\nWho wrote it?,Poincaré\r\n", "latin1")],
  ["tabs", "exam.tsv", "question\tanswer\nWho wrote it?\tPoincaré\n"],
  ["UTF-16", "exam.jsonl", Buffer.from('\ufeff{"question":"Who wrote it?","answer":"Poincaré"}\r\n', "utf16le")],
])("reads %s", async (_, name, content) => {
  expect(await read(name, content)).toMatchObject([
    { prompt: [{ content: expect.stringMatching(/^Who wrote it\?\n/) }], answer: "Poincaré" },
  ]);
});

it.each([
  ["exam.jsonl", '{"question":"a","answer":"b"}\n\n{"question":"a"}', /exam.jsonl: line 3 needs/],
  ["exam.jsonl", { question: "a", options: ["x"], answer: "x" }, /not the capital letter/],
  ["exam.jsonl", '[\n  {"question":"a","answer":"b"}\n]', /line 1 is not JSON/],
  ["exam.jsonl", "", /is empty/],
  ["exam.csv", "question,answer\n", /holds no questions/],
  ["exam.jsonl", undefined, /does not exist/],
  ["exam.csv", "name,mark\na,b", /needs a header with the columns "question" and "answer"/],
  ["exam.csv", 'question,answer\n"a,b', /line 2 cannot be read: a quotation mark/],
  ["exam.csv", "question,answer\nHow many?,1,000", /line 2 cannot be read: it has more cells/],
  ["exam.csv", "question,options,answer\nWhich?,x or y,B", /"options" that are not a JSON list/],
])("refuses %s holding %j", async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message);
});

it("finds shared wording whatever its case and punctuation, and not a shared subject", () => {
  const index = new QuestionIndex();
  [
    "Why is it that ice, being less dense than water, floats on a lake?",
    "Define the boiling point elevation",
    "Ice?",
    "为什么冰的密度比水小会浮起来",
  ].forEach((text, position) => index.add(text, position + 1));
  const texts = [
    "We saw that ICE (being less dense than water) floats.",
    "We define the boiling-point elevation as follows.",
    "Ice floats because it is less dense than water.",
    "因此冰的密度比水小会浮起来。",
  ];
  expect(texts.map((text) => index.overlapping(text))).toEqual([1, 2, undefined, 4]);
});
