/** How much detail a frame has. */
export interface QualityLevel {
  /** The fraction of the screen's pixels on each axis. */
  resolution: number;
  /** Selects bilinear over nearest-neighbour sampling, which takes half the time in software. */
  isFiltered: boolean;
  /** Whether the back of the sphere shows through its gaps. */
  hasFarSide: boolean;
}

type QualityLevels = [QualityLevel, ...QualityLevel[]];

export const bestLevel: QualityLevel = { resolution: 1, isFiltered: true, hasFarSide: true };
const cheapestLevel: QualityLevel = { resolution: 0.5, isFiltered: false, hasFarSide: false };

/** The names on the sphere must stay legible, so these levels keep the filtering. */
const reducedLevels: QualityLevels = [
  { resolution: 1, isFiltered: true, hasFarSide: false },
  { resolution: 0.7, isFiltered: true, hasFarSide: false },
  { resolution: 0.5, isFiltered: true, hasFarSide: false },
];

function detectGpu() {
  const context = document.createElement("canvas").getContext("webgl", { failIfMajorPerformanceCaveat: true });
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

/**
 * Returns the levels to try, best first, for the sphere and for the transitions to and from it. A transition covers
 * the whole wall and ends too soon to try many, so without a GPU it has only the cheapest.
 */
export function selectQualityLevels(): Record<"sphere" | "transition", QualityLevels> {
  return detectGpu()
    ? { sphere: [bestLevel, ...reducedLevels], transition: [bestLevel, cheapestLevel] }
    : { sphere: reducedLevels, transition: [cheapestLevel] };
}
