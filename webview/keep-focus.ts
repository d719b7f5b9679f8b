const PARTS = ".pivot, section, main, footer";

const isUsable = (element: HTMLElement): boolean => element.isConnected && !("disabled" in element && element.disabled);

/**
 * When the control with the focus goes or is disabled, the focus waits on the nearest part of the page around it,
 * and returns if the control does. It never moves to another button, which a second key press would set off.
 */
export function keepFocus(root: HTMLElement): void {
  let trail: HTMLElement[] = [];
  let waitingOn: Element | null = null;
  let isMoving = false;

  root.addEventListener("focusin", (event) => {
    if (isMoving || event.target === waitingOn || !(event.target instanceof HTMLElement)) return;
    waitingOn = null;
    const around = event.composedPath().filter((node) => node instanceof HTMLElement && node.matches(PARTS));
    trail = [event.target, ...(around as HTMLElement[])];
  });

  new MutationObserver(() => {
    const [control] = trail;
    const active = document.activeElement;
    const isAdrift = active === document.body || active === waitingOn || active === control;
    if (!control || !isAdrift || !document.hasFocus() || (active === control && isUsable(control))) return;
    isMoving = true;
    // A toolkit button refuses the focus until a frame after it is enabled.
    for (const target of [...trail.filter(isUsable), root.querySelector("main")]) {
      target?.focus({ preventScroll: true });
      if (document.activeElement === target) break;
    }
    isMoving = false;
    waitingOn = document.activeElement === control ? null : document.activeElement;
  }).observe(root, { subtree: true, childList: true, attributeFilter: ["disabled"] });
}
