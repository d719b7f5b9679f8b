const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
const NEARBY_HOST = /^([^.]+|[\d.]+|\[.*\]|.*\.(local|localhost|lan|internal))$/;

/** Completes an address typed without a scheme: https for a public name with no port of its own, and otherwise http. */
export function withScheme(typed: string): string {
  if (SCHEME.test(typed)) return typed;
  const plain = `http://${typed}`;
  if (!URL.canParse(plain)) return plain;
  const { port, hostname } = new URL(plain);
  return port === "443" || (!/^\/*[^/]*:\d/.test(typed) && !NEARBY_HOST.test(hostname)) ? `https://${typed}` : plain;
}
