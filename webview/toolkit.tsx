import "./toolkit.css";
import {
  provideVSCodeDesignSystem,
  type TextArea as TextAreaElement,
  vsCodeBadge,
  vsCodeButton,
  vsCodeProgressRing,
  vsCodeTextArea,
} from "@vscode/webview-ui-toolkit";
import { type ComponentChildren, createContext, h, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";

// The toolkit is retired, so no other code knows of it.
provideVSCodeDesignSystem().register(vsCodeBadge(), vsCodeButton(), vsCodeProgressRing(), vsCodeTextArea());

const element = (tag: string, props: object, children?: ComponentChildren): VNode => h<object>(tag, props, children);

/** Disables every control inside, and leaves the text to be read and copied. */
export const Locked = createContext(false);

interface ButtonProps {
  children: ComponentChildren;
  onClick: () => void;
  /** "quiet" has no background, for actions that repeat on every row. */
  kind?: "primary" | "secondary" | "quiet";
  disabled?: boolean;
  title?: string;
  /** Its full name, where the text alone is the same on many buttons. */
  label?: string;
  /** The second half of a double click would act on whatever has taken its place, so it does nothing. */
  isDecision?: boolean;
}

export function Button({ children, kind = "secondary", label, onClick, title, ...rest }: ButtonProps): VNode {
  const disabled = useContext(Locked) || (rest.disabled ?? false);
  const press = ({ detail: clicks }: MouseEvent): void => (rest.isDecision && clicks > 1 ? undefined : onClick());
  const props = { class: kind, disabled, title, "aria-label": label, onClick: disabled ? undefined : press };
  // The toolkit names its own flat buttons "Icon Button", and takes too long to make the dozens that a task has.
  if (kind === "quiet") return element("button", props, children);
  return element("vscode-button", { ...props, appearance: kind }, children);
}

export const Badge = ({ children }: { children: ComponentChildren }): VNode => element("vscode-badge", {}, children);

export const ProgressRing = (): VNode => element("vscode-progress-ring", { "aria-hidden": true });

export const isTextArea = (target: EventTarget | null): boolean =>
  target instanceof Element && target.matches("vscode-text-area");

interface TextAreaProps {
  label: string;
  initial: string;
  placeholder?: string;
  onInput: (text: string) => void;
  onBlur: () => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** Takes the focus when it appears, and grows with its text. */
export function TextArea({ label, initial, placeholder, onInput, onBlur, onKeyDown }: TextAreaProps): VNode {
  const ref = useRef<TextAreaElement>(null);
  useLayoutEffect(() => {
    const area = ref.current;
    if (!area) return;
    area.value = area.control.value = initial;
    area.control.setAttribute("aria-label", label);
    area.control.dir = "auto";
    area.control.focus();
  }, []);
  const handlers = { onInput: () => onInput(ref.current?.control.value ?? ""), onBlur, onKeyDown };
  return element("vscode-text-area", { ref, placeholder, ...handlers });
}
