import confetti from "canvas-confetti";

/** The library animates by frame count, so on a slow computer the confetti would last into the next roll. */
const maxDurationMs = 4500;

function createOverlay() {
  // Without a GPU, a large canvas at full resolution takes most of a frame to clear, copy and composite.
  const scale = innerWidth > 1280 ? 0.5 : 1;
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: innerWidth * scale, height: innerHeight * scale });
  canvas.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; pointer-events: none";
  if (scale < 1) canvas.style.imageRendering = "pixelated";
  document.body.append(canvas);
  return { canvas, scale, fireConfetti: confetti.create(canvas, { useWorker: true }) };
}

let overlay: ReturnType<typeof createOverlay> | undefined;
let removalTimer: number | undefined;

/** Fires particleCount pieces of confetti from each bottom corner of the window. */
export function showConfetti(particleCount: number) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const { canvas, scale, fireConfetti } = (overlay ??= createOverlay());
  const options = {
    colors: ["#ffd166", "#fff3c4", "#ff7aa8", "#8f7bff", "#5eead4"],
    particleCount,
    spread: 70,
    ticks: 260,
    scalar: 1.4 * scale,
    gravity: scale,
    startVelocity: (innerHeight * scale) / 12,
  };
  void fireConfetti({ ...options, angle: 58, origin: { x: 0, y: 1 } });
  void fireConfetti({ ...options, angle: 122, origin: { x: 1, y: 1 } });
  clearTimeout(removalTimer);
  removalTimer = window.setTimeout(() => {
    fireConfetti.reset();
    canvas.remove();
    overlay = undefined;
  }, maxDurationMs);
}
