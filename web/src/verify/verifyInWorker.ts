import type { VerificationResult } from "./verify";
import type { WheelVerificationResult } from "./wheel/verify";
import VerificationWorker from "./worker?worker&inline";

/** A file's result as a draw's receipt and, only if it has the form of a wheel's receipt, as that. */
export interface FileResult {
  draw: VerificationResult;
  wheel?: WheelVerificationResult;
}

// Inlined, because a browser loads no worker script from another origin, which is where an embedded component has it.
export const startWorker = () => new VerificationWorker();

/** Verifies a receipt in a worker from startWorker. It rejects if the worker fails to load. */
export function verifyInWorker(worker: Worker, receipt: Blob) {
  return new Promise<FileResult>((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<FileResult>) => resolve(data);
    worker.onerror = () => reject(new Error("The verification worker failed."));
    worker.postMessage(receipt, [port2]);
  });
}

/** Verifies a receipt in a temporary worker. */
export function verifyInNewWorker(receipt: Blob) {
  const worker = startWorker();
  return verifyInWorker(worker, receipt).finally(() => worker.terminate());
}
