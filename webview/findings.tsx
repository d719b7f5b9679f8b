import type { VNode } from "preact";
import type { Finding } from "../src/core/task/finding";

export function Findings({ findings }: { findings: readonly Finding[] }): VNode | null {
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.map(({ severity, message }) => (
        <li class={`notice ${severity}`}>
          <span>
            <strong>{severity === "error" ? "Error" : "Warning"}:</strong> {message}
          </span>
        </li>
      ))}
    </ul>
  );
}
