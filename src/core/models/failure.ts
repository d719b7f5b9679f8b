import * as z from "zod";
import { UNTRUSTED } from "../http";
import { PROXY_REFUSAL } from "../proxy";

export interface FailureDetails {
  /** Absent when the connection failed, or the error came inside an answer. */
  status?: number;
  /** The system's code when the connection failed, such as ECONNREFUSED. */
  network?: string;
  /** The server's own type and code for the error. */
  labels?: string;
  /** The request field that the server blames. */
  param?: string;
  promptTokens?: number;
  contextTokens?: number;
  retryAfterMs?: number;
  location?: string;
}

/** One attempt that went wrong, in the server's words. Those may hold the key, so it never leaves this folder. */
export class Failure extends Error {
  constructor(
    words: string,
    readonly details: FailureDetails = {},
  ) {
    super(words);
  }
}

/** The failure of an answer that is not from a model: a web page, or a gateway's own JSON. */
export const notAnAnswer = (): Failure => new Failure("", { status: 404 });

export const brokenOff = (): Failure => new Failure("The answer broke off.", { network: "ECONNRESET" });

const text = z.string().optional().catch(undefined);
const count = z.number().optional().catch(undefined);
const errorFields = z.object({
  message: text,
  detail: z.unknown().optional(),
  type: text,
  code: z.union([z.string(), z.number()]).optional().catch(undefined),
  param: text,
  n_prompt_tokens: count,
  n_ctx: count,
});

/** Reads an error of any shape: nested under `error`, flat as SGLang's, a bare string, FastAPI's `detail`. */
export function failureFrom(body: unknown, status?: number, headers?: Headers): Failure {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  const inner = isRecord(first) && first.error && !first.message ? first.error : first;
  const fields = errorFields.safeParse(typeof inner === "string" ? { message: inner } : inner).data ?? {};
  const detail = typeof fields.detail === "string" ? fields.detail : JSON.stringify(fields.detail);
  const words = fields.message ?? detail ?? "";
  const statusInBody =
    typeof fields.code === "number" && fields.code >= 400 && fields.code < 600 ? fields.code : undefined;
  return new Failure(words, {
    // LM Studio answers a wrong path with 200.
    status: /^Unexpected endpoint/.test(words) ? 404 : (status ?? statusInBody),
    labels: `${fields.type ?? ""} ${fields.code ?? ""}`,
    param: fields.param,
    promptTokens: fields.n_prompt_tokens,
    contextTokens: fields.n_ctx,
    retryAfterMs: retryAfter(headers?.get("retry-after")),
    location: headers?.get("location") ?? undefined,
  });
}

export function isErrorBody(body: unknown): boolean {
  return isRecord(body) && (Boolean(body.error) || body.object === "error");
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function retryAfter(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const milliseconds = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return milliseconds > 0 ? milliseconds : undefined;
}

export type FailureKind =
  | "unreachable"
  | "proxy"
  | "certificate"
  | "redirect"
  | "path"
  | "key"
  | "quota"
  | "model"
  | "overflow"
  | "loading"
  | "busy"
  | "unavailable"
  | "broken"
  | "rejected";

const DROPPED = /^(ECONNRESET|EPIPE|ECONNABORTED|ERR_STREAM_PREMATURE_CLOSE)$/;
const QUOTA =
  /insufficient_quota|exceeded your current quota|billing_|insufficient (credit|balance)|Request too large for/i;
const OVERFLOW =
  /context_length_exceeded|exceed_context_size|maximum (context|model) length|(exceeds?|longer than|greater than) the .{0,20}context|max_model_len|Trying to keep the first|prompt is too long/i;
const UNKNOWN_MODEL =
  /model_not_found|(invalid|unknown|no such) model|no models loaded|\bmodel\b.{0,200}(not found|does not exist)/i;

export function kindOf({ message, details: { status, network, labels = "" } }: Failure): FailureKind {
  const said = `${labels} ${message}`;
  if (status === PROXY_REFUSAL || network?.startsWith("PROXY_")) return "proxy";
  if (network && UNTRUSTED.test(network)) return "certificate";
  if (network) return DROPPED.test(network) ? "broken" : "unreachable";
  if (status && status >= 300 && status < 400) return "redirect";
  if (status === 401) return "key";
  if (status === 402 || QUOTA.test(said)) return "quota";
  if (status === 429 || status === 529) return "busy";
  if (status === 503 && /loading|warm|starting/i.test(said)) return "loading";
  if (status === 503) return /busy|queue|overload|capacity/i.test(said) ? "busy" : "unavailable";
  if (OVERFLOW.test(said)) return "overflow";
  if (UNKNOWN_MODEL.test(said)) return "model";
  if (status === 403) return "key";
  if (status === 404 || status === 405 || status === 501) return "path";
  return status === undefined || status === 408 || status >= 500 ? "broken" : "rejected";
}
