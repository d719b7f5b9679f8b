import { Option } from "commander";
import { CATALOGUE, offersThatFit } from "../../core/models/built-in/catalogue";
import { ModelStore } from "../../core/models/built-in/store";
import { downloadBuiltIn } from "../built-in";
import type { GuardedFlags } from "../destinations";
import { type Register, say } from "../shell";

interface Flags extends GuardedFlags {
  download?: string | true;
  remove?: string;
}

export const registerModels: Register = (program, shell) => {
  const ids = CATALOGUE.map(({ id }) => id);
  program
    .command("models")
    .description("list the built-in models, which run on this machine when no --server is given")
    .addOption(new Option("--download [name]", "download this one, or the best that fits").choices(ids))
    .addOption(new Option("--remove <name>", "delete this one").choices(ids).conflicts("download"))
    .action(async (flags: Flags) => {
      const store = new ModelStore(shell.env);
      const name = flags.download === true ? undefined : flags.download;
      if (flags.download && !(await store.find(name ?? offersThatFit()[0]?.id)))
        await downloadBuiltIn(name, flags, shell);
      for (const offer of CATALOGUE) {
        if (offer.id === flags.remove) await store.remove(offer);
        say(shell.stdout, `${offer.id.padEnd(14)}${store.describeState(offer).padEnd(20)}${offer.merit}.`);
      }
      say(shell.stderr, `They are kept in ${store.folder}.`);
    });
};
