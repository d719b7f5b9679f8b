import type { Page } from "playwright-core";
import { waitFor } from "../../rigs/process";

/** Times are milliseconds since 1970, by the clock of the page or process where the thing happened. */
export const now = (): number => performance.timeOrigin + performance.now();

/**
 * `key`; `span`, its highlight in the document; `passage` and `options`, of a draft in the panel. The last two are the
 * editor's and the browser's own share: `page`, when a new panel is handed its HTML, and `frame`, the first after a key.
 */
type Happening = "key" | "span" | "passage" | "options" | "page" | "frame";

interface Lap {
  what: Happening;
  at: number;
}

/** Runs in the editor's page, and follows its webview from there. It only takes notes, which are fetched afterwards. */
function watch(): void {
  if (window !== window.top) return;
  const { laps } = Object.assign(window, { laps: [] as Lap[] });
  const seen = new Map<Happening, unknown>();
  const onKey = ({ key, timeStamp, isTrusted, view }: KeyboardEvent) => {
    if (!isTrusted || key.length !== 1) return;
    laps.push({ what: "key", at: view!.performance.timeOrigin + timeStamp });
    note(view!, "frame", timeStamp);
  };
  const note = (view: Window, what: Happening, value: unknown) => {
    if (value === seen.get(what)) return;
    seen.set(what, value);
    const painted = () => laps.push({ what, at: performance.timeOrigin + performance.now() });
    // A task that is posted in a frame's callback runs once that frame has been painted.
    if (value) view.requestAnimationFrame(() => scheduler.postTask(painted, { priority: "user-blocking" }));
  };
  const follow = (view: Window, onChange: () => void) => {
    const changes = { subtree: true, childList: true, attributeFilter: ["data-draft", "aria-busy"] };
    view.addEventListener("keydown", onKey, true);
    new MutationObserver(onChange).observe(view.document, changes);
    onChange();
  };

  let spanClass: string | undefined;
  follow(window, () => {
    const boxes = [...document.querySelectorAll(".cdr[class*=ced-]")];
    const colour = "--vscode-goldenGoose-spanBackground";
    spanClass ??= boxes.find((box) => {
      const style = getComputedStyle(box);
      return style.backgroundColor === style.getPropertyValue(colour);
    })?.className;
    note(
      window,
      "span",
      boxes.some(({ className }) => className === spanClass),
    );
  });

  // A webview's page is rewritten as it loads, so it is followed only once it names the panel's script.
  let followed: Element | undefined;
  setInterval(() => {
    const holder = document.querySelector<HTMLIFrameElement>("iframe.webview")?.contentDocument;
    const page = holder?.querySelector("iframe")?.contentDocument;
    const script = page?.querySelector("script[src$='task.js']");
    if (!page?.defaultView || !script || script === followed) return;
    followed = script;
    laps.push({ what: "page", at: performance.timeOrigin + performance.now() });
    const view = page.defaultView;
    follow(view, () => {
      const draft = page.querySelector<HTMLElement>(".panel")?.dataset.draft;
      note(view, "passage", draft);
      note(view, "options", page.querySelector("main[aria-busy=false] .row.wrong") && draft);
    });
  }, 20);
}

/** Times the editor from inside its pages, so that driving the browser is not counted. */
export class Stopwatch {
  private constructor(private readonly page: Page) {}

  static async on(page: Page): Promise<Stopwatch> {
    // The TypeScript loader wraps named functions in `__name`.
    await page.addInitScript(`{ const __name = (named) => named; (${watch})(); }`);
    return new Stopwatch(page);
  }

  /** Presses keys, and says when each thing first happened from then until `last` did. */
  async press(keys: string, last: Happening = "options"): Promise<Partial<Record<Happening, number>>> {
    await this.page.evaluate("laps.length = 0");
    await this.page.keyboard.press(keys);
    let laps: Lap[] = [];
    const isOver = async () => (laps = await this.page.evaluate<Lap[]>("laps")).some(({ what }) => what === last);
    await waitFor(`"${last}" to be drawn after ${keys}`, isOver, 30_000);
    return Object.fromEntries(laps.toReversed().map(({ what, at }) => [what, at]));
  }
}
