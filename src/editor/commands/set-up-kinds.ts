import type * as vscode from "vscode";

export interface ServerKind extends vscode.QuickPickItem {
  /** Offered for the user to confirm. It is never tried before that. */
  address?: string;
  /** What must have been done for it to answer. */
  advice?: string;
}

export const BUILT_IN: ServerKind = { label: "Built-in model", description: "Runs on this machine, with no server" };

const kind = (label: string, address: string, advice: string): ServerKind => ({
  label,
  description: new URL(address).host,
  address,
  advice,
});

const START_LLAMA = "Start llama-server with a model; it prints its address.";

export const SERVER_KINDS: readonly ServerKind[] = [
  BUILT_IN,
  kind("Ollama", "http://localhost:11434", "Start Ollama, and pull a model."),
  kind("LM Studio", "http://localhost:1234", "Start the server in LM Studio's Developer tab."),
  kind("llama.cpp", "http://localhost:8080", START_LLAMA),
  kind("llama.cpp, newer builds", "http://localhost:9931", START_LLAMA),
  kind("vLLM", "http://localhost:8000", "Start it with vllm serve."),
  kind("SGLang", "http://localhost:30000", "Start SGLang's server with a model."),
  kind("OpenAI", "https://api.openai.com/v1", "You will need an API key, and OpenAI charges for each request."),
  { label: "Other", description: "Any server with OpenAI's chat API" },
];
