import manifest from "../../package.json";
import { code, literal, page, table } from "./markdown";

interface Setting {
  description?: string;
  markdownDescription?: string;
  default?: unknown;
  enum?: unknown[];
  enumDescriptions?: string[];
  minimum?: number;
  maximum?: number;
  scope?: string;
  properties?: Record<string, Setting>;
}

interface Section {
  title: string;
  properties: Record<string, Setting | undefined>;
}

interface Contributions {
  commands: { command: string; title: string }[];
  keybindings: { command: string; key: string; mac: string; win: string }[];
  menus: Record<string, { command: string; when?: string }[]>;
  views: Record<string, { id: string; name: string }[]>;
  configuration: Section | Section[];
}

const contributes: Contributions = manifest.contributes;

const MENU_NAMES: Record<string, string> = {
  "editor/context": "Document's context menu",
  "editor/title": "Editor's title bar",
  "explorer/context": "Explorer's context menu",
};

function placesOf(id: string): string[] {
  const { commandPalette = [], ...menus } = contributes.menus;
  const views = Object.values(contributes.views).flat();
  const inPalette = !commandPalette.some(({ command, when }) => command === id && when === "false");
  const inMenus = Object.entries(menus).flatMap(([menu, items]) =>
    items
      .filter(({ command }) => command === id)
      .map(({ when }) => {
        const view = views.find((candidate) => when?.includes(`view == ${candidate.id}`));
        return view ? `${view.name} view` : (MENU_NAMES[menu] ?? code(menu));
      }),
  );
  return [...new Set([...(inPalette ? ["Palette"] : []), ...inMenus])];
}

function keysOf(id: string): string[] {
  const shown = (key: string): string => `<kbd>${key.replace(/\b[a-z]/g, (first) => first.toUpperCase())}</kbd>`;
  return contributes.keybindings
    .filter(({ command }) => command === id)
    .map(({ key, mac, win }) => `${shown(key)} (macOS: ${shown(mac)}; Windows: ${shown(win)})`);
}

export function editorCommandsPage(): string {
  return page("Editor commands and keys", "package.json", [
    `In the palette, each is under "${manifest.displayName}". The id is for your own key bindings.`,
    table(
      ["Command", "Keys", "Found in", "Id"],
      contributes.commands.map(({ command, title }) => [
        literal(title),
        keysOf(command).join(", "),
        placesOf(command).join(", "),
        code(command),
      ]),
    ),
  ]);
}

const valueText = (value: unknown): string => code(typeof value === "string" ? value : JSON.stringify(value));

/** The settings editor turns `#name#` and `command:` addresses into links, which a page cannot follow. */
const withoutEditorLinks = (markdown: string): string =>
  markdown.replace(/`#([\w.]+)#`/g, "`$1`").replace(/\[([^\]]+)\]\(command:[^)]*\)/g, "**$1**");

function meaningOf(setting: Setting): string {
  const { markdownDescription, description = "", enumDescriptions, minimum, maximum } = setting;
  const choices = setting.enum?.map((value) => valueText(value === "" ? '""' : value)) ?? [];
  const sentences = [markdownDescription ? withoutEditorLinks(markdownDescription) : literal(description)];
  if (enumDescriptions)
    sentences.push(...choices.map((one, at) => `<br>${one}: ${literal(enumDescriptions[at] ?? "")}`));
  else if (choices.length) sentences.push(`One of ${choices.join(", ")}.`);
  if (minimum !== undefined && maximum !== undefined) sentences.push(`From ${minimum} to ${maximum}.`);
  return sentences.join(" ");
}

function settingRows(name: string, setting: Setting): string[][] {
  const restricted: string[] = manifest.capabilities.untrustedWorkspaces.restrictedConfigurations;
  const isPersonal = setting.scope === "machine" || setting.scope === "application";
  const workspace = isPersonal ? "No" : restricted.includes(name) ? "If trusted" : "Yes";
  const initial = setting.default === undefined || setting.default === "" ? "" : valueText(setting.default);
  const parts = Object.entries(setting.properties ?? {});
  return [
    [code(name), initial, meaningOf(setting), workspace],
    ...parts.map(([key, part]) => [`… ${code(key)}`, "", meaningOf(part), ""]),
  ];
}

export function settingsPage(): string {
  const sections = [contributes.configuration].flat();
  return page("Editor settings", "package.json", [
    "The last column says whether a workspace's own settings can set it. Your user settings always can.",
    ...sections.flatMap(({ title, properties }) => [
      sections.length > 1 ? `## ${title}` : "",
      table(
        ["Setting", "Default", "Meaning", "Workspace"],
        Object.entries(properties).flatMap(([name, setting]) => (setting ? settingRows(name, setting) : [])),
      ),
    ]),
  ]);
}
