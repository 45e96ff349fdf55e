import { decodeText } from "./strictJson";
import { verifyReceipt } from "./verify";
import type { FileResult } from "./verifyInWorker";
import { verifyWheelReceipt } from "./wheel/verify";

function verifyText(text: string): FileResult {
  const draw = verifyReceipt(text);
  if (draw.valid || draw.code !== "notReceipt") return { draw };
  const wheel = verifyWheelReceipt(text);
  return wheel.valid || wheel.code !== "notReceipt" ? { draw, wheel } : { draw };
}

// Runs in a worker because a receipt may list a million tickets, which would block the main thread.
addEventListener("message", ({ data: file, ports: [replyPort] }: MessageEvent<Blob>) => {
  const readFailure: FileResult = { draw: { valid: false, code: "notReceipt" } };
  void file
    .arrayBuffer()
    .then((buffer) => decodeText(new Uint8Array(buffer)))
    .then(verifyText, () => readFailure)
    .then((result) => replyPort?.postMessage(result));
});
