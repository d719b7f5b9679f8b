import { messageOf } from "../core/errors";
import { ModelError, type ModelFault } from "../core/models/chat";

const WHERE_TO_FIX: Partial<Record<ModelFault, string>> = {
  address: "The address is set with --server.",
  key: "The key is read from GOLDEN_GOOSE_API_KEY.",
  model: "The model is set with --model.",
  proxy: "The proxy is read from HTTPS_PROXY and HTTP_PROXY, and the exemptions from NO_PROXY.",
  certificate: "The command line trusts the issuers in the file that NODE_EXTRA_CA_CERTS names.",
};

/** The core's message, with where on the command line its cause is set. */
export function explain(error: unknown): string {
  const hint = error instanceof ModelError ? WHERE_TO_FIX[error.fault] : undefined;
  return hint ? `${messageOf(error)} ${hint}` : messageOf(error);
}
