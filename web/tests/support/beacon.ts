import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { bls12_381 } from "@noble/curves/bls12-381.js";

const bls = bls12_381.shortSignatures;

/** Starts a drand relay with a new key and a period of 1 s. It serves only "latest" until publishRounds is called. */
export async function startRelay() {
  const { secretKey, publicKey } = bls.keygen();
  const genesis = Math.floor(Date.now() / 1000) - 1000;
  let isPublishing = false;

  function signRound(round: number) {
    const encodedRound = Buffer.alloc(8);
    encodedRound.writeBigUInt64BE(BigInt(round));
    return bls.sign(bls.hash(createHash("sha256").update(encodedRound).digest()), secretKey).toHex();
  }

  const server = createServer((request, response) => {
    const roundPath = request.url?.split("/").pop();
    const round = roundPath === "latest" ? Math.floor(Date.now() / 1000) - genesis + 1 : Number(roundPath);
    if (roundPath === "latest" || isPublishing) response.end(JSON.stringify({ round, signature: signRound(round) }));
    else response.writeHead(425).end();
  })
    .listen(0, "127.0.0.1")
    .unref();
  await once(server, "listening");

  return {
    serverFlags: [
      `--beacon-relays=http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      `--beacon-key=${publicKey.toHex()}`,
      `--beacon-genesis=${genesis}`,
      "--beacon-period=1s",
    ],
    publishRounds: () => (isPublishing = true),
    close: () => server.close(),
  };
}
