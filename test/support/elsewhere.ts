import dns from "node:dns";
import { onTestFinished, vi } from "vitest";

/**
 * A test's own server under a name that is not this machine's. For the test's length every name leads to loopback,
 * and no proxy is used, so even a guard that failed could reach nothing else.
 */
export function elsewhere(url: string, name = "models.test"): string {
  const toLoopback = (_: string, options: dns.LookupOptions, done: (...answer: unknown[]) => void) =>
    setImmediate(() => (options.all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4)));
  const lookup = vi.spyOn(dns, "lookup").mockImplementation(toLoopback as never);
  for (const variable of ["no_proxy", "NO_PROXY"]) vi.stubEnv(variable, "*");
  onTestFinished(() => {
    lookup.mockRestore();
    vi.unstubAllEnvs();
  });
  return url.replace("127.0.0.1", name);
}
