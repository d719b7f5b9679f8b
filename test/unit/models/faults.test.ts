import { expect, test } from "vitest";
import { explain } from "../../../src/core/models/explain";
import { Failure, type FailureDetails } from "../../../src/core/models/failure";

test.each<[string, FailureDetails, string, string]>([
  ["", { network: "PROXY_ECONNREFUSED" }, "proxy", "could not be reached (ECONNREFUSED)"],
  ["", { network: "PROXY_ECONNRESET" }, "proxy", "could not be reached"],
  ["", { network: "PROXY_CERT_HAS_EXPIRED" }, "proxy", "CERT_HAS_EXPIRED"],
  ["", { network: "PROXY_UNSUPPORTED_SCHEME" }, "proxy", "SOCKS is not supported"],
  ["", { status: 407 }, "proxy", "Sign in"],
  ["", { network: "UNABLE_TO_VERIFY_LEAF_SIGNATURE" }, "certificate", "not trusted"],
  ["", { network: "SELF_SIGNED_CERT_IN_CHAIN" }, "certificate", "not trusted"],
  ["", { network: "CERT_HAS_EXPIRED" }, "certificate", "clock"],
  ["", { network: "ERR_TLS_CERT_ALTNAME_INVALID" }, "certificate", "another name"],
  ["", { network: "ENOTFOUND" }, "address", "could not be found"],
])("%j with %j is a fault of the %s", (words, details, fault, advice) => {
  const error = explain(new Failure(words, details), { address: "https://models.test/v1", served: [] });
  expect(error).toMatchObject({ fault, message: expect.stringContaining(advice) });
  expect(error.message).not.toContain("hunter2");
});
