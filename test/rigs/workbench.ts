import { join } from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import type { TestContext } from "vitest";
import { REPOSITORY } from "./editor";
import { waitFor } from "./process";

/** The editor as a user drives it. */
export class Workbench {
  constructor(readonly page: Page) {}

  get panel(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  button(text: string): Locator {
    return this.panel.locator("vscode-button, button.quiet").filter({ hasText: new RegExp(`^\\s*${text}\\s*$`) });
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item").filter({ hasText: text });
  }

  /** Types into the quick input and picks the entry with this text. It retries, as extensions load after the page. */
  async quickPick(typed: string, entry: string): Promise<void> {
    const row = this.page.locator(".quick-input-list .monaco-list-row").filter({ hasText: entry }).first();
    for (let attempt = 1; ; attempt++) {
      // A first try that is lost costs little, and a slow machine gets longer for the next.
      const timeout = attempt * 1000;
      try {
        await this.page.keyboard.press("F1");
        await this.page.locator(".quick-input-box input").fill(typed, { timeout });
        await row.waitFor({ timeout });
        return await row.click({ timeout: 4000 });
      } catch (error) {
        if (attempt === 9) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }

  command(title: string): Promise<void> {
    return this.quickPick(`>${title}`, title);
  }

  /** Opens a file in the first group, where the panel will not cover it. */
  async openFile(name: string): Promise<void> {
    await this.command("View: Focus First Editor Group");
    await this.quickPick(name, name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  /** Selects from the start of one line to the end of another, by keyboard. */
  async selectLines(first: number, last: number): Promise<void> {
    await this.goTo(first);
    await this.command("Set Selection Anchor");
    await this.goTo(last, 100_000);
    await this.command("Select from Anchor to Cursor");
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.quickPick(`:${line}:${column}`, `${line}`);
  }

  /** Selects text through the find box. */
  async selectText(text: string): Promise<void> {
    await this.command("View: Focus First Editor Group");
    await this.page.keyboard.press("Control+f");
    await this.page.locator(".find-widget.visible textarea").first().fill(text);
    await this.page
      .locator(".find-widget.visible .matchesCount")
      .filter({ hasText: /^1 of 1/ })
      .waitFor();
    await this.page.keyboard.press("Escape");
  }

  /** Answers the input box with this title. It retries, as a file dialog fills in its own text a moment after it opens. */
  async answer(title: RegExp, text: string): Promise<void> {
    const box = this.page.locator(".quick-input-title:visible").filter({ hasText: title });
    const input = this.page.locator(".quick-input-box input");
    await box.waitFor();
    do {
      await input.fill(text);
      await this.page.waitForTimeout(700);
    } while ((await input.inputValue()) !== text);
    await this.page.keyboard.press("Enter");
    await box.waitFor({ state: "detached" });
  }

  /** Picks an entry of the quick pick that is open. */
  async choose(entry: string): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row").filter({ hasText: entry }).first().click();
  }

  /** Picks an entry of the context menu that is open. The menu ignores a click that comes too soon. */
  async menu(entry: string): Promise<void> {
    const item = this.page.getByRole("menuitem", { name: entry });
    await item.hover();
    await this.page.waitForTimeout(500);
    await item.click();
  }

  /** Types into the panel's open field, in place of its text. */
  async fillField(text: string): Promise<void> {
    await this.panel.locator("vscode-text-area textarea").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Changes the window's width until the webview has this one. */
  async resizePanel(width: number): Promise<void> {
    const groups = await this.page.locator(".editor-group-container").count();
    const current = () => this.panel.locator("body").evaluate(() => innerWidth);
    for (let before = await current(); Math.abs(before - width) > 1; before = await current()) {
      const size = this.page.viewportSize()!;
      await this.page.setViewportSize({ ...size, width: size.width - groups * (before - width) });
      await waitFor("the webview to change its width", async () => (await current()) !== before, 10_000);
    }
  }

  /** For `afterEach`. */
  async screenshotIfFailed({ name, result }: TestContext["task"]): Promise<void> {
    if (result?.state === "fail") await this.screenshot(`failed ${name.replace(/\W+/g, " ")}`);
  }

  async screenshot(name: string, options = {}): Promise<void> {
    // Away from anything with a tooltip.
    await this.page.mouse.move(20, 600);
    await this.page.screenshot({ path: join(REPOSITORY, "test-output", `${name}.png`), ...options });
  }
}
