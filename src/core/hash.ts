import { hash } from "node:crypto";

/** 64 bits of SHA-256: short enough to hold for a million tasks, long enough that they do not collide. */
export const shortHash = (text: string): string => hash("sha256", text).slice(0, 16);
