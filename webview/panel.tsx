import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { toTask } from "../src/core/task/draft";
import { studentPrompt } from "../src/core/task/student-prompt";
import { canAccept, type PanelState } from "../src/protocol";
import { Findings } from "./findings";
import { Footer, type View } from "./footer";
import { Header } from "./header";
import type { Act } from "./host";
import { Options } from "./options";
import { Question } from "./question";
import { Results } from "./results";
import { MacrosContext } from "./rich-text/formula";
import { isStrayTyping } from "./stray-typing";
import { isTextArea, Locked } from "./toolkit";
import { TryIt } from "./try-it";

const REVIEW_KEYS: Partial<Record<string, "accept" | "discard" | "skip" | "undo">> = {
  a: "accept",
  r: "discard",
  s: "skip",
  u: "undo",
};

export function Panel({ state, act }: { state: PanelState; act: Act }): VNode {
  const { draft, findings, busy } = state;
  const [chosen, choose] = useState<{ view: View; draftId: string }>();
  const view = draft.choices.length > 1 && chosen?.draftId === draft.id ? chosen.view : "edit";
  const setView = (wanted: View): void => choose({ view: wanted, draftId: draft.id });
  const toggle = (wanted: View): void => setView(view === wanted ? "edit" : wanted);
  const locked = busy !== undefined || state.status !== "open";

  // In a review, a long passage must not push the options out of sight.
  useLayoutEffect(() => {
    const isBelowFold =
      (document.querySelector(".pivot, .options")?.getBoundingClientRect().top ?? 0) > innerHeight / 2;
    if (state.draftsLeft !== undefined && isBelowFold) document.querySelector(".passage .gap")?.scrollIntoView();
  }, [draft.id]);

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const command = event.ctrlKey || event.metaKey;
      // By its letter, whatever Caps Lock says; on a keyboard without Latin letters, by its place.
      const letter = (/^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
      const decision = state.draftsLeft === undefined ? undefined : REVIEW_KEYS[letter];
      const isTyping = isTextArea(event.target);
      if (isStrayTyping(event, draft.id)) return;
      // Enter that is held down, on Accept or with Ctrl, must not decide on drafts unseen. Nor must a letter.
      if (event.repeat && event.key === "Enter" && !isTyping) return event.preventDefault();
      // A field reports its text on this same key press, so the editor checks the task again.
      if (command && event.key === "Enter" && !event.shiftKey && (isTyping || canAccept(state)))
        act({ type: "accept" });
      else if (isTyping || event.altKey || event.shiftKey) return;
      else if (command && letter === "z") act({ type: "undo" });
      else if (command) return;
      else if (event.repeat) return;
      else if (decision) act({ type: decision });
      else if (letter === "e") document.querySelector<HTMLElement>(".row:not(.right) .editable > button")?.click();
      else if (letter === "t") toggle("try");
      else if (letter === "p") toggle("prompt");
      else if (event.key === "Escape" && busy) act({ type: "cancel" });
      else if (event.key === "Escape") setView("edit");
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });

  return (
    <MacrosContext.Provider value={draft.macros}>
      <div class={`panel ${state.status}`} data-draft={draft.id}>
        <Header state={state} act={act} locked={locked} />
        <main key={draft.id} aria-label="The task" aria-busy={busy !== undefined} tabIndex={0}>
          {view === "try" && <TryIt key={JSON.stringify(draft.choices)} draft={draft} />}
          {view === "prompt" && <pre class="prompt">{studentPrompt(toTask(draft))}</pre>}
          {view === "edit" && (
            <Locked.Provider value={locked}>
              <Question draft={draft} act={act} />
              <Findings act={act} findings={findings.filter((finding) => !finding.options)} />
              {(draft.span ?? !busy) && (
                <Options
                  draft={draft}
                  findings={findings}
                  act={act}
                  hasDocument={state.bookmark.documentUri !== undefined}
                />
              )}
              {draft.choices.length > 1 && <Results state={state} act={act} />}
              {draft.model && (
                <p class="hint credit">
                  Proposed by {draft.model} with the {draft.recipe} recipe.
                </p>
              )}
            </Locked.Provider>
          )}
        </main>
        <Footer state={state} act={act} view={view} toggle={toggle} />
      </div>
    </MacrosContext.Provider>
  );
}
