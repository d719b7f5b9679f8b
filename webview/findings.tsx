import type { VNode } from "preact";
import type { Finding } from "../src/core/task/finding";
import type { Act } from "./host";
import { Button } from "./toolkit";

export function Findings({ findings, act }: { findings: readonly Finding[]; act: Act }): VNode | null {
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.map(({ rule, severity, message }) => (
        <li class={`notice ${severity}`}>
          <span>
            <strong>{severity === "error" ? "Error" : "Warning"}:</strong> {message}
          </span>
          {severity === "warning" && (
            <Button
              kind="quiet"
              label={`Dismiss: ${message}`}
              onClick={() => act({ type: "edit", edit: { kind: "dismiss", rule } })}
            >
              Dismiss
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}
