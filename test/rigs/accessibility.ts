import axe from "axe-core";
import type { Locator } from "playwright-core";

/** Rules that axe leaves off unless asked, and that belong to WCAG 2.2 level AA. None is switched off. */
const FURTHER_RULES = ["target-size", "label-content-name-mismatch"];

/** What axe finds wrong with the page that has this body. */
export async function violations(body: Locator): Promise<string[]> {
  await body.evaluate(new Function(`if (!window.axe) { ${axe.source} }`) as () => void);
  const found = await body.evaluate(async (_, further) => {
    await document.fonts.ready;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const rules = Object.fromEntries(further.map((rule) => [rule, { enabled: true }]));
    const { violations, incomplete } = await (window as never as { axe: typeof axe }).axe.run({ rules });
    // Doubts count too, but for contrast, which axe cannot work out for text that is scrolled away or stacked in a formula.
    return [...violations, ...incomplete.filter(({ id }) => id !== "color-contrast")];
  }, FURTHER_RULES);
  return found.map(
    ({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 120)} ${nodes[0].failureSummary}`,
  );
}

/** The same for a webview that may run no script, and so not axe. A copy of it, theme and all, is checked instead. */
export async function violationsInCopy(body: Locator): Promise<string[]> {
  const { html, viewport } = await body.evaluate(() => ({
    html: document.documentElement.outerHTML,
    viewport: { width: innerWidth, height: innerHeight },
  }));
  const copy = await body.page().context().browser()!.newPage({ viewport, bypassCSP: true });
  await copy.setContent(`<!DOCTYPE html>${html}`);
  return violations(copy.locator("body")).finally(() => copy.close());
}

/** The parts of the page that scroll sideways, and the controls that stick out of it. A formula may scroll by itself. */
export function sidewaysOverflow(body: Locator): Promise<string[]> {
  return body.evaluate(() => {
    const frames = [...document.querySelectorAll("html, header, main, footer")];
    const controls = [...document.querySelectorAll("vscode-button, vscode-text-area, button, select, summary, a")];
    return [
      ...frames.filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth),
      ...controls.filter((control) => {
        const { left, right } = control.getBoundingClientRect();
        return left < 0 || right > innerWidth;
      }),
    ].map((element) => element.outerHTML.slice(0, 120));
  });
}
