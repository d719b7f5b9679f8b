/** As URL spells them, whichever way they were typed: 127.1, 0x7f000001 and [0:0:0:0:0:0:0:1] among others. */
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]{1,4}\])$/;
/** Servers print these as their address. A connection to them stays on the machine. */
const UNSPECIFIED = /^(0\.0\.0\.0|\[::\])$/;

/**
 * Decided from the address alone. Every other name counts as elsewhere, even one that ends in .localhost, because
 * some systems ask the network what it means.
 */
export function isOnThisMachine(url: string | URL): boolean {
  const { hostname } = new URL(url);
  return LOOPBACK.test(hostname) || UNSPECIFIED.test(hostname);
}

/** `rule` is the setting or flag that keeps text on this machine. */
export const refusalOf = (origin: string, rule: string): string =>
  `${origin} is not on this machine, and ${rule} allows no other. Nothing was sent. Use an address at localhost, or lift that rule.`;
