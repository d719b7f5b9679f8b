import { GooseError } from "../errors";
import { ModelError } from "../models/chat";
import { UnusableReplyError } from "../models/structured/ask";

const isServerFault = (error: unknown): error is ModelError => error instanceof ModelError && error.fault === "server";

/** Tells a failure that the next passage or task may well escape from a server that is down. */
export class Failures {
  private inARow = 0;

  constructor(private readonly tolerated: number) {}

  succeeded(): void {
    this.inARow = 0;
  }

  /** The cause, when the run can go on. Throws when it cannot. */
  causeOf(error: unknown): string {
    if (error instanceof UnusableReplyError || (error instanceof ModelError && error.fault === "context"))
      return error.message;
    if (!isServerFault(error)) throw error;
    if (++this.inARow <= this.tolerated) return error.message;
    throw new GooseError(`Stopped after ${this.inARow} failed requests in a row. ${error.message}`, { cause: error });
  }
}

/** Each such failure has already been retried. */
export const TOLERATED_TASKS = 4;
export const TOLERATED_ROLLOUTS = 11;
