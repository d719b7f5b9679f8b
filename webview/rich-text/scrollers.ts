const SCROLLERS = ".rich, .rich :is(table, code.block, .formula.display)";

/** Lets Tab reach a formula, a table or code while it is too wide to be seen whole, so that arrow keys scroll it. */
export function keepScrollersReachable(root: HTMLElement): void {
  let frame = 0;
  const update = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      for (const box of root.querySelectorAll(SCROLLERS)) {
        if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
        else box.removeAttribute("tabindex");
      }
    });
  };
  new MutationObserver(update).observe(root, { subtree: true, childList: true, attributeFilter: ["open"] });
  new ResizeObserver(update).observe(root);
  document.fonts.addEventListener("loadingdone", update);
}
