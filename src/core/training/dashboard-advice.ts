import { codeOf, messageOf } from "../errors";
import { UNTRUSTED } from "../http";
import { PROXY_REFUSAL, proxyTrouble } from "../proxy";

export const EXAMPLE = "such as http://127.0.0.1:8265";
const EXEMPT = "or exempt the trainer from the proxy with NO_PROXY (http.noProxy)";
const BEHIND_PROXY = `A proxy answers, but Ray behind it does not. Check that Ray runs and that the proxy can reach it, ${EXEMPT}.`;

/** By the HTTP status. */
export const PROXY_ADVICE = new Map([
  [PROXY_REFUSAL, `Your network's proxy refused the request. You may have to sign in to it, ${EXEMPT}.`],
  [405, "Ray refuses requests that look like a browser's. Have the proxy add no Origin, Referer or Sec-Fetch header."],
  [
    413,
    "Raise the upload limit of the proxy in front of Ray, or lower --upload-size (goldenGoose.trainer.uploadSize).",
  ],
  [502, BEHIND_PROXY],
  [503, BEHIND_PROXY],
  [504, BEHIND_PROXY],
]);

export function faultOfSilence(error: unknown): "proxy" | "certificate" | "address" {
  const code = codeOf(error) ?? "";
  return code.startsWith("PROXY_") ? "proxy" : UNTRUSTED.test(code) ? "certificate" : "address";
}

/** Why no reply came, and what to do about it. */
export function explainSilence(error: unknown): string {
  const code = codeOf(error) ?? "";
  const fault = faultOfSilence(error);
  if (fault === "proxy") {
    return `the proxy on the way ${proxyTrouble(code)}. Correct its address, ${EXEMPT}.`;
  }
  if (code === "ECONNREFUSED") {
    return `nothing is listening there. Start Ray with "ray start --head", or open your SSH tunnel to it.`;
  }
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return "the host name is unknown. Check its spelling.";
  if (code === "EPROTO") return "it does not speak TLS. Try http:// in place of https://.";
  if (code.startsWith("HPE_")) return `it does not speak HTTP. Use the port of Ray's dashboard, ${EXAMPLE}.`;
  if (fault === "certificate") {
    return (
      `its certificate is not trusted (${code}). Check the host name. For a private certificate, ` +
      "give its issuer's file with --certificate (goldenGoose.trainer.certificate)."
    );
  }
  return `${messageOf(error) || code}. Check the network, and that the address is that of Ray's dashboard.`;
}
