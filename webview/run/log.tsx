import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const NEAR_END_PIXELS = 24;

/** Keeps to the newest line, unless the reader has scrolled back. */
export function Log({ text }: { text: string }): VNode {
  const box = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  const onScroll = ({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: { currentTarget: Element }): void => {
    atEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
  };
  return (
    <section>
      <h2>Log</h2>
      <pre ref={box} role="log" aria-live="off" aria-label="The end of the log" tabIndex={0} onScroll={onScroll}>
        {text}
      </pre>
    </section>
  );
}
