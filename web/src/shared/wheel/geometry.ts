// Lengths are SVG user units from the wheel's centre. Angles are degrees, clockwise from the pointer at the top.

export const outerRadius = 180;
export const faceRadius = 165;
export const hubRadius = 36;

export const viewBox = `${-outerRadius} ${-outerRadius} ${2 * outerRadius} ${2 * outerRadius}`;

/** Returns value modulo divisor, in [0, divisor) even if value is negative. */
export const floorMod = (value: number, divisor: number) => ((value % divisor) + divisor) % divisor;

/** Returns the path of a slice of sliceCount that is centred on the pointer. */
export function buildSlicePath(sliceCount: number) {
  const x = faceRadius * Math.sin(Math.PI / sliceCount);
  const y = -faceRadius * Math.cos(Math.PI / sliceCount);
  return `M0 0L${-x} ${y}A${faceRadius} ${faceRadius} 0 0 1 ${x} ${y}Z`;
}

/** The outline of all slices, as two semicircles. */
export const facePath = `M0 ${-faceRadius}A1 1 0 0 1 0 ${faceRadius}A1 1 0 0 1 0 ${-faceRadius}Z`;
