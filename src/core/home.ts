import { homedir } from "node:os";

/** A path as typed in a setting, where no shell has expanded it. */
export const expandHome = (path: string): string => path.replace(/^~(?=[\\/])/, homedir);
