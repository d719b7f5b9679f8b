import type { IncomingMessage } from "node:http";
import { brokenOff, Failure, failureFrom, isErrorBody, notAnAnswer } from "./failure";
import type { Answer } from "./stream";

/** Far beyond any answer, even with the few hundred characters that a stream wraps around each token. */
const LONGEST_STREAM = 128 * 2 ** 20;
/** For what must be held whole: a document, or one event. */
const LONGEST_PIECE = 16 * 2 ** 20;
/** How long a connection may take to end after its last event, and still be kept for the next request. */
const CLOSING_MS = 1000;
const LINE_END = /\r\n?|\n/;

/**
 * The body of a server's answer: server-sent events, or one JSON document. It is read straight from the socket, because
 * web streams and a promise for each token cost several times what the rest of a task does.
 */
export class AnswerBody implements Answer {
  private isStream: boolean;
  private length = 0;
  private unread = "";
  private data = "";
  private isOver = false;
  private onEvent: (event: unknown) => void = () => undefined;
  private resolve: (whole: boolean) => void = () => undefined;

  constructor(
    private readonly incoming: IncomingMessage,
    private readonly signal: AbortSignal,
  ) {
    this.isStream = incoming.headers["content-type"]?.includes("event-stream") ?? false;
  }

  read(onEvent: (event: unknown) => void): Promise<boolean> {
    return new Promise((resolve, reject) => {
      [this.onEvent, this.resolve] = [onEvent, resolve];
      const fail = (error: unknown): void => {
        if (this.isOver) return;
        reject((this.signal.aborted ? this.signal.reason : error instanceof Failure ? error : brokenOff()) as Error);
        this.hangUp();
      };
      const guarded = (step: (text: string) => void) => (text: string) => {
        try {
          if (!this.isOver) step(text);
        } catch (error) {
          fail(error);
        }
      };
      if (this.incoming.destroyed) fail(undefined);
      this.incoming.setEncoding("utf8").on("error", fail).on("close", fail);
      this.incoming.on("data", guarded(this.take.bind(this))).on("end", guarded(this.end.bind(this)));
    });
  }

  hangUp(): void {
    this.finish(false);
    this.incoming.destroy();
  }

  private take(text: string): void {
    if (this.length === 0) text = text.replace(/^\ufeff/, "");
    // Some gateways give a stream the wrong type.
    if (this.length === 0) this.isStream ||= /^\s*(data:|event:|:)/.test(text);
    this.length += text.length;
    if (this.length > LONGEST_STREAM || this.unread.length + this.data.length > LONGEST_PIECE)
      throw new Failure("The answer had no end.");
    this.unread += text;
    if (this.isStream && LINE_END.test(text)) this.readLines();
  }

  private readLines(): void {
    // A carriage return may be half of a line end.
    const held = this.unread.endsWith("\r") ? "\r" : "";
    const whole = held ? this.unread.slice(0, -1) : this.unread;
    const lines = whole.includes("\r") ? whole.split(LINE_END) : whole.split("\n");
    this.unread = (lines.pop() ?? "") + held;
    for (const line of lines) {
      if (this.isOver) return;
      if (line.startsWith("data:")) this.data += this.data ? `\n${line.slice(5)}` : line.slice(5);
      else if (!line) this.dispatch();
    }
  }

  private dispatch(): void {
    const data = this.data.trim();
    this.data = "";
    if (data.startsWith("[DONE]")) this.close();
    else if (data) this.emit(JSON.parse(data));
  }

  private emit(event: unknown): void {
    if (isErrorBody(event)) throw failureFrom(event);
    this.onEvent(event);
  }

  private close(): void {
    this.finish(true);
    // Some servers hold the line after the closing event.
    const timer = setTimeout(() => this.incoming.destroy(), CLOSING_MS).unref();
    this.incoming.once("close", () => clearTimeout(timer));
  }

  private end(): void {
    if (!this.isStream && !/^data:/m.test(this.unread)) {
      this.emit(parseDocument(this.unread));
      return this.finish(true);
    }
    this.unread += "\n\n";
    this.readLines();
    this.finish(false);
  }

  private finish(whole: boolean): void {
    this.isOver = true;
    this.resolve(whole);
  }
}

function parseDocument(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw /^\s*(\{|$)/.test(text) ? brokenOff() : notAnAnswer();
  }
}
