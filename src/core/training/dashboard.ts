import { readFile } from "node:fs/promises";
import { rootCertificates } from "node:tls";
import type * as z from "zod";
import { GooseError } from "../errors";
import { parseJson } from "../json";
import { withScheme } from "../scheme";
import { EXAMPLE, explainSilence, faultOfSilence, PROXY_ADVICE } from "./dashboard-advice";
import { type Reply, requestOnce } from "./dashboard-request";

const QUOTED_CHARACTERS = 300;

export interface RequestOptions {
  body?: { type: string; content: string | Uint8Array };
  signal?: AbortSignal;
}

export type TrainerFault = "address" | "token" | "proxy" | "certificate" | "cluster";

export class TrainerError extends GooseError {
  constructor(
    readonly fault: TrainerFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** No reply came, so nobody can tell whether the request took effect. */
export class NoReplyError extends TrainerError {}

/** The HTTP side of a Ray cluster: its address, its token, and what its failures mean. Redirects are not followed. */
export class Dashboard {
  readonly address: string;
  private readonly token: string | undefined;

  /** `certificateFile` names a private authority, or a self-signed certificate, to trust for this address alone. */
  constructor(
    url: string,
    token?: string,
    private readonly certificateFile?: string,
  ) {
    this.address = parseAddress(url);
    this.token = token?.trim() || undefined;
    if (this.token && /[^\x20-\x7e]/.test(this.token)) {
      throw new TrainerError("token", "The trainer's token holds a line break or a special character. Copy it again.");
    }
  }

  /** Resolves with any status but those that refuse the token. */
  async request(method: string, path: string, options: RequestOptions = {}): Promise<Reply> {
    options.signal?.throwIfAborted();
    const ca = await this.trustedCertificates();
    const reply = await this.exchange(method, path, options, ca).catch((error: unknown) => {
      options.signal?.throwIfAborted();
      const fault = faultOfSilence(error);
      throw new NoReplyError(fault, `Cannot reach the trainer at ${this.address}: ${explainSilence(error)}`, {
        cause: error,
      });
    });
    if (reply.status !== 401 && reply.status !== 403) return reply;
    throw new TrainerError(
      "token",
      `The trainer at ${this.address} ${this.token ? "refused the token" : "needs a token"}. ` +
        "Set the trainer token to the one in ~/.ray/auth_token on the cluster's head node " +
        "(GOLDEN_GOOSE_TRAINER_TOKEN on the command line).",
    );
  }

  /** The body of a successful reply. `doing` completes "The trainer could not …". */
  read<T>(reply: Reply, schema: z.ZodType<T>, doing: string): T {
    if (reply.status !== 200) throw this.refusal(reply, doing);
    const parsed = schema.safeParse(parseJson(reply.body));
    if (!parsed.success) throw this.notRay();
    return parsed.data;
  }

  refusal(reply: Reply, doing: string): GooseError {
    const body = this.token ? reply.body.replaceAll(this.token, "[token]") : reply.body;
    // Ray sends a Python traceback, whose last line is the cause. A proxy sends a page, which says nothing more.
    const cause = /^\s*</.test(body) ? "" : body.trim().split("\n").at(-1)?.slice(0, QUOTED_CHARACTERS);
    const advice = PROXY_ADVICE.get(reply.status) ?? `Check the cluster with "ray status" and try again.`;
    return new TrainerError(
      PROXY_ADVICE.has(reply.status) ? "proxy" : "cluster",
      `The trainer at ${this.address} could not ${doing} (HTTP ${reply.status}${cause ? `: ${cause}` : ""}). ${advice}`,
    );
  }

  notRay(): GooseError {
    return new TrainerError(
      "address",
      `${this.address} answers, but is not a Ray dashboard. Use the dashboard address that "ray start" prints, ${EXAMPLE}. ` +
        "Behind a proxy, include its path, and use the address that it redirects to.",
    );
  }

  private async trustedCertificates(): Promise<string[] | undefined> {
    if (!this.certificateFile) return undefined;
    const certificate = await readFile(this.certificateFile, "utf8").catch(() => "");
    if (certificate.includes("-----BEGIN CERTIFICATE-----")) return [...rootCertificates, certificate];
    throw new TrainerError(
      "certificate",
      `${this.certificateFile} is missing, or holds no certificate in PEM form. Check its path.`,
    );
  }

  private exchange(method: string, path: string, { body, signal }: RequestOptions, ca?: string[]): Promise<Reply> {
    const headers = {
      ...(this.token && { authorization: `Bearer ${this.token}` }),
      ...(body && { "content-type": body.type, "content-length": Buffer.byteLength(body.content) }),
    };
    return requestOnce(new URL(this.address + path), {
      method,
      headers,
      signal,
      body: body?.content,
      ...(ca && { ca }),
    });
  }
}

function parseAddress(input: string): string {
  const complete = withScheme(input.trim());
  const url = URL.canParse(complete) ? new URL(complete) : undefined;
  // Neither message repeats the address, which may hold a password.
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new GooseError(`The trainer's address must be the http or https address of a Ray dashboard, ${EXAMPLE}.`);
  }
  if (url.username || url.password) {
    throw new GooseError("The trainer's address holds a user name or password. Remove it, and set a token instead.");
  }
  return url.origin + url.pathname.replace(/(\/api\/jobs)?\/*$/, "");
}
