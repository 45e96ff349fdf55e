import { bls12_381 } from "@noble/curves/bls12-381.js";
import { hexToBytes } from "@noble/hashes/utils.js";
import { encodeUint, hashHex } from "./receipt";

/** The public key of drand's quicknet. It is pinned here because a forged receipt could specify any key. */
export const quicknetPublicKey =
  "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a";

/** Returns whether signature is quicknet's signature for round. */
export function isSignedByQuicknet(round: number, signature: string) {
  const bls = bls12_381.shortSignatures;
  const message = bls.hash(hexToBytes(hashHex(encodeUint(8, round))), "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_");
  try {
    return bls.verify(hexToBytes(signature), message, hexToBytes(quicknetPublicKey));
  } catch {
    // signature does not decode to a curve point.
    return false;
  }
}
