import { ignoreInputMs } from "../board/useHostControls";

/** Makes the page ignore taps for ignoreInputMs, so that a double tap cannot hit what has moved under the finger. */
export function suspendPointerInput() {
  document.body.style.pointerEvents = "none";
  setTimeout(() => document.body.style.removeProperty("pointer-events"), ignoreInputMs);
}
