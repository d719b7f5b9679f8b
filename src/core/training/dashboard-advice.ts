import { codeOf, messageOf } from "../errors";

export const EXAMPLE = "such as http://127.0.0.1:8265";
export const UNTRUSTED = /CERT|SIGNATURE/;
const BEHIND_PROXY =
  "A proxy answers, but Ray behind it does not. Check that Ray runs, and where the proxy forwards to.";

/** By the HTTP status. */
export const PROXY_ADVICE = new Map([
  [407, "Your network's proxy wants you to sign in. Do so, or exempt the trainer from the proxy."],
  [405, "Ray refuses requests that look like a browser's. Have the proxy add no Origin, Referer or Sec-Fetch header."],
  [
    413,
    "Raise the upload limit of the proxy in front of Ray, or lower --upload-size (goldenGoose.trainer.uploadSize).",
  ],
  [502, BEHIND_PROXY],
  [503, BEHIND_PROXY],
  [504, BEHIND_PROXY],
]);

/** Why no reply came, and what to do about it. */
export function explainSilence(error: unknown): string {
  const code = codeOf(error) ?? "";
  if (code === "ECONNREFUSED") {
    return `nothing is listening there. Start Ray with "ray start --head", or open your SSH tunnel to it.`;
  }
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return "the host name is unknown. Check its spelling.";
  if (code === "EPROTO") return "it does not speak TLS. Try http:// in place of https://.";
  if (code.startsWith("HPE_")) return `it does not speak HTTP. Use the port of Ray's dashboard, ${EXAMPLE}.`;
  if (UNTRUSTED.test(code)) {
    return (
      `its certificate is not trusted (${code}). Check the host name. For a private certificate, ` +
      "give its issuer's file with --certificate (goldenGoose.trainer.certificate)."
    );
  }
  return `${messageOf(error) || code}. Check the network, and that the address is that of Ray's dashboard.`;
}
