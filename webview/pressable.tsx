import type { ComponentChildren, VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import { Locked } from "./toolkit";

/** Preact's `useId` can repeat an id when the root is rendered again. */
let made = 0;

interface Props {
  class: string;
  label: string;
  title?: string;
  pressed?: boolean;
  onPress: () => void;
  children: ComponentChildren;
}

/**
 * Rich text that can be clicked. Its button lies over it and does not contain it, since a screen reader
 * flattens all that is in a button, formulas and tables included.
 */
export function Pressable({ class: kind, label, title, pressed, onPress, children }: Props): VNode {
  const isLocked = useContext(Locked);
  const [id] = useState(() => `pressable-${++made}`);
  const onClick = ({ target }: MouseEvent): void => {
    // Dragging to copy some of the text is not a wish to press it.
    if (target instanceof HTMLButtonElement || getSelection()?.type !== "Range") onPress();
  };
  return (
    <div class={`pressable ${kind}`} title={isLocked ? undefined : title} onClick={isLocked ? undefined : onClick}>
      <button aria-label={label} aria-describedby={id} aria-pressed={pressed} disabled={isLocked} />
      <div id={id}>{children}</div>
    </div>
  );
}
