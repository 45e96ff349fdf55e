import type { Size } from "../cardLayout";
import { hashIndex, type TileStyle } from "./tiles";
import { tileAspect, type Rect } from "./wallLayout";

/** A canvas transform that maps the unit square around the origin to a tile. */
export type Transform = [a: number, b: number, c: number, d: number, x: number, y: number];

/** The sphere's position on the canvas, and its rotation in radians. */
export interface SpherePose {
  x: number;
  y: number;
  radius: number;
  angle: number;
}

/** A tile's position on the sphere. */
export interface Slot {
  latitude: number;
  longitude: number;
  /** Each ring turns at its own multiple of the sphere's angle. */
  speedRatio: number;
}

// Lengths are in sphere radii.
const tileHeight = 0.122;
const tileWidth = tileHeight * tileAspect;
const ringSpacing = 0.142;
const cameraDistance = 3.4;
/** The greatest distance of a comet from the centre, after perspective. */
const extent = 1.23;

/** A fixed number of slots keeps names readable, and the cost of a frame independent of the number of people. */
export const slots: Slot[] = Array.from({ length: 19 }, (_, ringIndex) => {
  const latitude = (ringIndex - 9) * ringSpacing;
  const count = Math.floor((2 * Math.PI * Math.cos(Math.abs(latitude) + tileHeight / 2)) / (tileWidth * 1.06));
  const speedRatio = 1 + 0.16 * Math.sin(ringIndex * 1.9);
  return Array.from({ length: count }, (_, index) => ({
    latitude,
    longitude: ringIndex + (2 * Math.PI * index) / count,
    speedRatio,
  }));
})
  .flat()
  // Neighbours on the wall then fly to different parts of the sphere.
  .map((slot, index) => ({ slot, order: hashIndex(index) }))
  .sort((a, b) => a.order - b.order)
  .map(({ slot }) => slot);

/** Returns the whole pixels of a canvas of size that the sphere and its comets cover, at or between poses. */
export function getSphereBounds(poses: Omit<SpherePose, "angle">[], size: Size): Rect {
  const getRange = (axis: "x" | "y", limit: number) => {
    const edges = poses.flatMap((pose) => [-1, 1].map((side) => pose[axis] + side * pose.radius * extent));
    const start = Math.max(Math.floor(Math.min(...edges)), 0);
    return [start, Math.min(Math.ceil(Math.max(...edges)), limit) - start] as const;
  };
  const [[x, width], [y, height]] = [getRange("x", size.width), getRange("y", size.height)];
  return { x, y, width, height };
}

/** Returns the canvas position of a point, and its depth: from -1 at the back of the sphere to 1 at its front. */
function projectPoint(pose: SpherePose, latitude: number, longitude: number, distance = 1, roll = -0.2) {
  const pitch = 0.26 + 0.08 * Math.sin(pose.angle * 0.4);
  const ringRadius = Math.cos(latitude) * distance;
  const [x, y, z] = [ringRadius * Math.sin(longitude), Math.sin(latitude) * distance, ringRadius * Math.cos(longitude)];
  const pitchedY = y * Math.cos(pitch) + z * Math.sin(pitch);
  const depth = z * Math.cos(pitch) - y * Math.sin(pitch);
  const scale = (pose.radius * cameraDistance) / (cameraDistance - depth);
  return {
    x: pose.x + (x * Math.cos(roll) - pitchedY * Math.sin(roll)) * scale,
    y: pose.y + (x * Math.sin(roll) + pitchedY * Math.cos(roll)) * scale,
    depth,
  };
}

/** Returns the transform of the tile that is tangent to the sphere at slot, pushed out to distance radii. */
export function projectSlot(pose: SpherePose, slot: Slot, distance: number) {
  const step = 0.01;
  const { latitude } = slot;
  const longitude = slot.longitude - pose.angle * slot.speedRatio;
  const { x, y, depth } = projectPoint(pose, latitude, longitude, distance);
  const east = projectPoint(pose, latitude, longitude + step / Math.cos(latitude), distance);
  const south = projectPoint(pose, latitude + step, longitude, distance);
  const [widthScale, heightScale] = [tileWidth / step / distance, tileHeight / step / distance];
  const transform: Transform = [
    (east.x - x) * widthScale,
    (east.y - y) * widthScale,
    (south.x - x) * heightScale,
    (south.y - y) * heightScale,
    x,
    y,
  ];
  return { transform, depth: depth / distance };
}

/** Draws the half of two comets' orbits that is in front of the sphere, or the half behind it. */
export function drawComets(
  context: CanvasRenderingContext2D,
  pose: SpherePose,
  { fill }: TileStyle,
  opacity: number,
  isFront: boolean,
) {
  const segmentCount = 36;
  context.strokeStyle = fill;
  for (const [phase, roll] of [
    [0, 0.55],
    [2.6, -0.75],
  ] as const) {
    const projectSegment = (index: number) =>
      projectPoint(pose, 0, phase + pose.angle * 1.9 - index * 0.07, 1.14, roll);
    for (let index = 0; index < segmentCount; index++) {
      const [start, end] = [projectSegment(index), projectSegment(index + 1)];
      if (start.depth > 0.3 !== isFront) continue;
      const intensity = 1 - index / segmentCount;
      context.globalAlpha = opacity * intensity ** 2 * (0.65 + start.depth * 0.3);
      context.lineWidth = pose.radius * 0.016 * intensity;
      context.lineCap = index === 0 ? "round" : "butt";
      context.beginPath();
      context.moveTo(start.x, start.y);
      context.lineTo(end.x, end.y);
      context.stroke();
    }
  }
}
