import { totalmem } from "node:os";

const GB = 1e9;

export interface HubFile {
  name: string;
  bytes: number;
  sha256: string;
}

/** A model that can be downloaded. Revision and hashes are pinned, so every user runs the same bytes. */
export interface Offer {
  id: string;
  title: string;
  /** What to expect of it, in the user's words. */
  merit: string;
  /** The least memory of a computer on which it runs beside an editor. */
  memory: number;
  repository: string;
  revision: string;
  /** One GGUF file, or the publisher's original files, which are converted here. */
  files: HubFile[];
}

/** Best first. All are under the Apache 2.0 licence. */
export const CATALOGUE: readonly Offer[] = [
  {
    id: "qwen3-4b",
    title: "Qwen3 4B Instruct",
    merit: "The strongest of the built-in models",
    memory: 7.5 * GB,
    repository: "unsloth/Qwen3-4B-Instruct-2507-GGUF",
    revision: "a06e946bb6b655725eafa393f4a9745d460374c9",
    files: [
      {
        name: "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
        bytes: 2_497_281_120,
        sha256: "3605803b982cb64aead44f6c1b2ae36e3acdb41d8e46c8a94c6533bc4c67e597",
      },
    ],
  },
  {
    id: "qwen3-1.7b",
    title: "Qwen3 1.7B",
    merit: "For smaller computers; more of its wrong answers will need mending",
    memory: 5.5 * GB,
    repository: "Qwen/Qwen3-1.7B-GGUF",
    revision: "90862c4b9d2787eaed51d12237eafdfe7c5f6077",
    files: [
      {
        name: "Qwen3-1.7B-Q8_0.gguf",
        bytes: 1_834_426_016,
        sha256: "061b54daade076b5d3362dac252678d17da8c68f07560be70818cace6590cb1a",
      },
    ],
  },
  {
    id: "smollm2-360m",
    title: "SmolLM2 360M",
    merit: "Enough to see how it works; most of its wrong answers will need rewriting",
    memory: 0,
    repository: "HuggingFaceTB/SmolLM2-360M-Instruct",
    revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
    files: [
      { name: "config.json", bytes: 846, sha256: "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee" },
      {
        name: "tokenizer_config.json",
        bytes: 3764,
        sha256: "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
      },
      {
        name: "tokenizer.json",
        bytes: 2_104_556,
        sha256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
      },
      {
        name: "model.safetensors",
        bytes: 723_674_912,
        sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
      },
    ],
  },
];

export const downloadSize = ({ files }: Offer): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

export const describeSize = (bytes: number): string =>
  bytes >= GB ? `${(bytes / GB).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;

/** The models that this computer can run, best first. A container may have less memory than its host. */
export function offersThatFit(memory = Math.min(totalmem(), process.constrainedMemory() || Infinity)): Offer[] {
  return CATALOGUE.filter((offer) => offer.memory <= memory);
}

export const offerNamed = (name: string): Offer | undefined => CATALOGUE.find(({ id }) => id === name.toLowerCase());

/** What to try downloading: the model named, or else each that fits. */
export function offersFor(name = ""): Offer[] {
  const named = offerNamed(name);
  return named ? [named] : offersThatFit();
}
