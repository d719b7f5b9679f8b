import { expect, test, vi } from "vitest";
import manifest from "../../package.json";
import { SETTINGS } from "../../src/editor/settings";

vi.mock("vscode", () => ({}));

const declared = Object.entries<{ default: unknown; enum?: string[]; scope: string }>(
  manifest.contributes.configuration.properties,
);

test("the manifest declares the settings that the code reads, with values that it accepts", () => {
  expect(declared.map(([name]) => name)).toEqual(Object.keys(SETTINGS).map((name) => `goldenGoose.${name}`));
  for (const [name, { default: initial, enum: values }] of declared) {
    const schema = SETTINGS[name.replace("goldenGoose.", "")];
    expect(schema.parse(initial)).toBe(initial);
    expect(values).toEqual(schema.options);
  }
});

test("a cloned repository cannot redirect an address", () => {
  const addresses = declared.filter(([name]) => name.endsWith(".url"));
  expect(new Set(addresses.map(([, { scope }]) => scope))).toEqual(new Set(["machine"]));
});
