import { Fragment, type VNode } from "preact";
import { isActive } from "../../src/core/training/run-report";
import type { FromRunPage, ToRunPage } from "../../src/run-protocol";
import { Button, ProgressRing } from "../toolkit";
import { Accuracy } from "./accuracy";
import { Log } from "./log";
import { RewardCurve } from "./reward-curve";

type Props = ToRunPage & { act: (message: FromRunPage) => void };

export function RunPage({ report, logTail, outOfTouch, act }: Props): VNode {
  const { baseModel, state, status, done, problem, notes, comparisons, modelFolder } = report;
  const active = isActive(state);
  return (
    <main>
      <header>
        <h1>{baseModel}</h1>
        {active && !outOfTouch && <ProgressRing />}
        <span class={`status ${state.toLowerCase()}`} role="status">
          {outOfTouch ? `Last seen: ${status}` : status}
        </span>
        {active && <Button onClick={() => act("stop")}>Stop</Button>}
      </header>
      {done !== undefined && <progress value={done} aria-label="Training" />}
      {problem && (
        <p class="notice problem" role="alert">
          {problem}
        </p>
      )}
      {outOfTouch && (
        <p class="notice" role="alert">
          {outOfTouch} This page keeps trying.
        </p>
      )}
      {notes.map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}

      {comparisons.length > 0 && (
        <section>
          <h2>Did the model get better?</h2>
          {comparisons.map((comparison) => (
            <Accuracy key={comparison.title} comparison={comparison} awaited={active} />
          ))}
          <p class="caption legend">
            The dot is the score. The bar is its 95% interval: where the score could lie on other questions of this
            kind.
          </p>
        </section>
      )}
      {report.rewards.length > 0 && (
        <section>
          <h2>Reward in training</h2>
          <RewardCurve report={report} />
        </section>
      )}

      <section>
        <h2>Receipt</h2>
        <dl>
          {modelFolder && (
            <>
              <dt>Trained model</dt>
              <dd>
                <code>{modelFolder}</code> on the cluster{" "}
                <Button kind="quiet" onClick={() => act("copyModelFolder")}>
                  Copy Path
                </Button>
              </dd>
            </>
          )}
          <dt>Sent</dt>
          <dd>
            {new Date(report.sentAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}, as{" "}
            {report.id}
          </dd>
          {report.receipt.map(({ label, value }) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
        </dl>
        <div class="actions">
          <Button onClick={() => act("openTasks")}>Open Task List</Button>
          {logTail && <Button onClick={() => act("openLog")}>Open Saved Log</Button>}
        </div>
      </section>
      {logTail && <Log text={logTail} />}
    </main>
  );
}
