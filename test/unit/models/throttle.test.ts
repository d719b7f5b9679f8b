import { describe, expect, test } from "vitest";
import { type Flight, Throttle } from "../../../src/core/models/throttle";
import { Random } from "../../../src/core/task/random";
import { heavyTailed } from "../../support/model-latency";

interface Scenario {
  slots: number;
  /** The share of an answer's time that passes before its first token. */
  silentShare: number;
  refuses?: boolean;
  seed: number;
}

const MEAN_MS = 1000;
const ROUNDS = 40;

/** Runs a throttle against a server in simulated time, with work always waiting. */
function simulate({ slots, silentShare, refuses, seed }: Scenario) {
  const [throttle, random] = [new Throttle(), new Random(seed)];
  const events: { at: number; happen: () => void }[] = [];
  const queue: Flight[] = [];
  let [now, busy, busyTime, highest, sent, refusals] = [0, 0, 0, 0, 0, 0];
  function after(delay: number, happen: () => void): void {
    events.splice(events.findLastIndex(({ at }) => at > now + delay) + 1, 0, { at: now + delay, happen });
  }
  function serve(flight: Flight): void {
    const duration = heavyTailed(random, MEAN_MS);
    busy++;
    after(duration * silentShare, () => throttle.firstToken(flight, now));
    after(duration + 0.001, () => {
      busy--;
      throttle.answered(flight, now);
      if (queue.length > 0) serve(queue.shift()!);
    });
  }
  while (now < ROUNDS * MEAN_MS) {
    for (; throttle.hasRoom; sent++) {
      const flight = throttle.start(now);
      if (busy < slots) serve(flight);
      else if (!refuses) queue.push(flight);
      else after(1, () => (refusals++, throttle.refused(flight, now)));
    }
    highest = Math.max(highest, throttle.limit);
    const { at, happen } = events.pop()!;
    busyTime += busy * (at - now);
    now = at;
    happen();
  }
  return { use: busyTime / (slots * now), highest, last: throttle.limit, refusedShare: refusals / sent };
}

describe.each([0.05, 0.3, 1])("with the first token after %d of an answer", (silentShare) => {
  const runs = (more: Pick<Scenario, "slots" | "refuses">) =>
    Array.from({ length: 5 }, (_, seed) => simulate({ silentShare, seed, ...more }));

  test.each([4, 32, 256])("fills %d slots that queue, without flooding them", (slots) => {
    for (const { use, last } of runs({ slots })) {
      expect(use).toBeGreaterThan(0.85);
      expect(last).toBeLessThanOrEqual(2.5 * slots + 16);
    }
  });

  test.each([4, 32, 256])("fills %d slots that refuse, and is seldom refused", (slots) => {
    for (const { use, refusedShare } of runs({ slots, refuses: true })) {
      expect(use).toBeGreaterThan(0.85);
      expect(refusedShare).toBeLessThan(0.15);
    }
  });

  test("does not bury one slot", () => {
    // Where answers come whole, a short one that queued cannot be told from a long one that did not.
    for (const { highest } of runs({ slots: 1 })) expect(highest).toBeLessThanOrEqual(silentShare < 1 ? 4 : 20);
  });
});

test("a fixed limit stays, whatever happens", () => {
  const throttle = new Throttle(2);
  const [first, second] = [throttle.start(0), throttle.start(0)];
  throttle.firstToken(second, 1);
  throttle.refused(first, 1);
  expect(throttle.limit).toBe(2);
});

test("does not grow on work that leaves it half empty", () => {
  const throttle = new Throttle();
  for (let now = 0; now < 1000; now += 10) {
    const flight = throttle.start(now);
    throttle.firstToken(flight, now + 1);
    throttle.answered(flight, now + 10);
  }
  expect(throttle.limit).toBe(4);
});
