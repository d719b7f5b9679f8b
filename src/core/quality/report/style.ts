/** Takes the editor's theme where there is one, and the browser's otherwise. */
export const REPORT_STYLE = `
:root { color-scheme: light dark; }
body {
  --ink: var(--vscode-editor-foreground, CanvasText);
  --faint: color-mix(in srgb, var(--ink) 12%, transparent);
  --plain: var(--vscode-charts-blue, #3b82d6);
  --good: var(--vscode-charts-green, #2e9e5b);
  --bad: var(--vscode-charts-red, #dc4b4b);
  --caution: var(--vscode-charts-yellow, #cf9416);
  max-width: 860px; margin: 0 auto; padding: 8px 24px 48px;
  color: var(--ink); background: var(--vscode-editor-background, Canvas);
  font: 14px/1.5 var(--vscode-font-family, system-ui, sans-serif);
}
h1 { margin-bottom: 0; font-size: 22px; overflow-wrap: anywhere; }
h2 { margin: 28px 0 4px; padding-top: 14px; border-top: 1px solid var(--faint); font-size: 17px; }
h3 { margin: 16px 0 4px; font-size: 14px; }
p { margin: 4px 0 8px; }
a { color: var(--vscode-textLink-foreground, LinkText); }
.note { opacity: 0.85; }
.verdict { padding: 6px 10px; border-left: 3px solid var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); }
.plain { --tone: var(--plain); } .good { --tone: var(--good); } .bad { --tone: var(--bad); }
.caution { --tone: var(--caution); } .grey { --tone: color-mix(in srgb, var(--ink) 40%, transparent); }
.bar { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) 4.5em; gap: 12px; align-items: center; padding: 2px 4px; }
summary.bar, .more > summary { cursor: pointer; }
summary.bar:hover, details[open] > summary.bar { background: var(--faint); }
.bar > span { overflow-wrap: anywhere; }
.bar > span:last-child { text-align: right; font-variant-numeric: tabular-nums; }
.more > summary { padding: 2px 4px; color: var(--vscode-textLink-foreground, LinkText); }
svg { width: 100%; height: 18px; overflow: visible; }
rect { fill: var(--tone); }
line { stroke: var(--ink); }
line.chance { stroke-dasharray: 3 2; }
ul { margin: 4px 0 12px; padding-left: 24px; }
.task { margin: 12px 0; padding: 0 12px; border: 1px solid var(--faint); white-space: pre-wrap; overflow-wrap: anywhere; }
.task:not(:target) { display: none; }
@media (width < 420px) {
  .bar { grid-template-columns: 1fr 4.5em; row-gap: 0; }
  .bar > span:first-child { grid-column: 1 / -1; }
}
`;
