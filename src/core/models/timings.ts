const SECOND = 1000;
const MINUTE = 60 * SECOND;

/** How patient the client is, in milliseconds. Tests shorten these. */
export const TIMINGS = {
  /** For questions about the server, which it answers without the model. */
  lookup: 10 * SECOND,
  /** Silence after which the user is told, and told again. */
  notice: 10 * SECOND,
  /** Silence after which a request is given up. A queue on a laptop can be very long. */
  silence: 60 * MINUTE,
  /** The same in the middle of an answer, or from the last of several servers. The request is then sent again. */
  midAnswer: 5 * MINUTE,
  /** The least silence after which a request is sent again, once later ones have overtaken it or another server is up. */
  stalled: 20 * SECOND,
  /** The longest that one server of several is left out before it is tried again. */
  longestAbsence: MINUTE,
  /** A server that comes and goes is reported no more often than this. */
  betweenNotices: 30 * MINUTE,
  /** Answers that usually take less are in no danger from a gateway's limit on silence. */
  quickAnswer: 20 * SECOND,
  /** For a server that says that it is loading or busy. */
  busy: 30 * MINUTE,
  /** For one that only says that it is unavailable, as a gateway does when the server behind it is gone. */
  unavailable: 2 * MINUTE,
  firstPause: SECOND / 2,
  longestPause: 15 * SECOND,
  /** The most that a server's own Retry-After is obeyed. */
  longestRequestedPause: 2 * MINUTE,
  /** For the token counts that follow the end of an answer. */
  afterFinish: 2 * SECOND,
};

export type Timings = typeof TIMINGS;

export function describeDuration(milliseconds: number): string {
  const [unit, size] = milliseconds < 2 * MINUTE ? ["second", SECOND] : ["minute", MINUTE];
  const count = Math.round(milliseconds / size);
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}
