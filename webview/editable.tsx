import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Pressable } from "./pressable";
import { Button, TextArea } from "./toolkit";

const TYPING_PAUSE_MS = 250;

interface FieldProps {
  label: string;
  text: string;
  placeholder?: string;
  /** Report the text during typing too, and not only at the end. */
  live?: boolean;
  /** A text that fails this is reported, so that the editor says why, but stays in the field. */
  isValid?: (text: string) => boolean;
  onChange: (text: string) => void;
}

/** Enter or leaving it keeps the text, Shift+Enter starts a new line, and Escape puts the old text back. */
function Field({
  label,
  text,
  placeholder,
  live,
  isValid,
  onChange,
  onDone,
}: FieldProps & { onDone: (byKey: boolean) => void }): VNode {
  const typing = useRef({ initial: text, typed: text, reported: text, timer: 0, isDone: false }).current;
  const report = (): void => {
    if (typing.typed !== typing.reported) onChange((typing.reported = typing.typed));
  };
  const finish = (byKey: boolean): void => {
    if (typing.isDone) return;
    if (typing.typed !== typing.initial && isValid?.(typing.typed) === false) return onChange(typing.typed);
    typing.isDone = true;
    clearTimeout(typing.timer);
    report();
    onDone(byKey);
  };
  return (
    <TextArea
      label={label}
      initial={typing.initial}
      placeholder={placeholder}
      onInput={(typed) => {
        typing.typed = typed;
        clearTimeout(typing.timer);
        if (live) typing.timer = setTimeout(report, TYPING_PAUSE_MS);
      }}
      onBlur={() => finish(false)}
      onKeyDown={(event) => {
        if (event.isComposing || (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey))) return;
        if (event.key === "Escape") typing.typed = typing.initial;
        event.preventDefault();
        finish(true);
      }}
    />
  );
}

/** Swaps `closed` for a field while editing, and gives the focus back after. */
function useField(field: FieldProps, closed: (open: () => void) => VNode, startOpen = false): VNode {
  const [mode, setMode] = useState<"closed" | "open" | "returning">(startOpen ? "open" : "closed");
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (mode === "returning") holder.current?.querySelector<HTMLElement>("button")?.focus();
  }, [mode]);
  return (
    <div class={mode === "open" ? "field open" : "field"} ref={holder}>
      {mode === "open" ? (
        <Field {...field} onDone={(byKey) => setMode(byKey ? "returning" : "closed")} />
      ) : (
        closed(() => setMode("open"))
      )}
    </div>
  );
}

/** Rendered text that turns into its source when clicked. */
export function Editable({
  children,
  startOpen,
  ...field
}: FieldProps & { children: ComponentChildren; startOpen?: boolean }): VNode {
  const closed = (open: () => void): VNode => (
    <Pressable class="editable" label={`Edit ${field.label}`} title={`Edit ${field.label}`} onPress={open}>
      {field.text.trim() ? children : <span class="hint">{field.placeholder ?? "Empty"}</span>}
    </Pressable>
  );
  return useField(field, closed, startOpen);
}

/** A button that opens an empty field. */
export function AddText({
  text,
  label = text,
  placeholder,
  onAdd,
}: {
  text: string;
  /** Its full name, where the text alone is the same on many buttons. */
  label?: string;
  placeholder?: string;
  onAdd: (text: string) => void;
}): VNode {
  const field = { label, placeholder, text: "", onChange: (typed: string) => typed.trim() && onAdd(typed) };
  return useField(field, (open) => (
    <Button kind="quiet" label={label} onClick={open}>
      {text}
    </Button>
  ));
}
