import { verifyInNewWorker } from "../verify/verifyInWorker";

// The server's limit. The receipt of a million entries has 37 MB.
const downloadTimeoutMs = 5 * 60_000;

/** Downloads a receipt and verifies it. */
export async function verifyReceiptAt(url: string) {
  const response = await fetch(url, { signal: AbortSignal.timeout(downloadTimeoutMs) });
  if (!response.ok) throw new Error(`The receipt download returned status ${response.status}.`);
  return (await verifyInNewWorker(await response.blob())).draw;
}
