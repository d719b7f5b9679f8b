import { messageOf } from "../core/errors";
import { ModelError, type ModelFault } from "../core/models/chat";

const WHERE_TO_FIX: Partial<Record<ModelFault, string>> = {
  address: "The address is set with --server.",
  key: "The key is read from GOLDEN_GOOSE_API_KEY.",
  model: "The model is set with --model.",
};

/** The core's message, with where on the command line its cause is set. */
export function explain(error: unknown): string {
  const hint = error instanceof ModelError ? WHERE_TO_FIX[error.fault] : undefined;
  return hint ? `${messageOf(error)} ${hint}` : messageOf(error);
}
