import { AdaptiveQuality } from "./AdaptiveQuality";
import { PhotoLoader } from "./PhotoLoader";
import { bestLevel, selectQualityLevels } from "./qualityLevels";
import { drawComets, getSphereBounds, projectSlot, slots, type SpherePose, type Transform } from "./sphere";
import { SphereTiles } from "./SphereTiles";
import { Surface } from "./Surface";
import { hashIndex } from "./tiles";
import { Wall, type WallContent } from "./Wall";
import type { Rect } from "./wallLayout";

/**
 * The target of each mode. morph is 0 for the wall and 1 for the sphere, burst is 1 when the sphere has flown apart,
 * and speed is in radians a second.
 */
const modeTargets = {
  wall: { morph: 0, burst: 0, opacity: 1, speed: 0.4 },
  roll: { morph: 1, burst: 0, opacity: 1, speed: 1.05 },
  leadIn: { morph: 1, burst: 0, opacity: 1, speed: 5 },
  backdrop: { morph: 1, burst: 0, opacity: 0.6, speed: 1.6 },
  burst: { morph: 1, burst: 1, opacity: 1, speed: 0.3 },
  hidden: { morph: 0, burst: 0, opacity: 0, speed: 0 },
};

/** What the canvas shows. */
export type WallMode = keyof typeof modeTargets;

/** The most tiles without a slot that fly off the wall. The others fade where they are. */
const maxSurplusTileCount = 350;
const minVisibleOpacity = 0.03;
const morphSeconds = 1.15;
const burstSeconds = 1.1;
const fadeSeconds = 0.5;
const highlightIntervalMs = 1500;

const clampToUnit = (value: number) => Math.min(Math.max(value, 0), 1);
const interpolate = (from: number, to: number, ratio: number) => from + (to - from) * ratio;
const easeInOut = (ratio: number) => ratio * ratio * (3 - 2 * ratio);
const moveTowards = (value: number, target: number, maxStep: number) =>
  Math.abs(target - value) <= maxStep ? target : value + Math.sign(target - value) * maxStep;

/** Draws the wall, the sphere and the transitions between them. It requests frames only while something moves. */
export class WallRenderer {
  private readonly surface;
  private readonly qualityLevels = selectQualityLevels();
  private readonly transitionQuality = new AdaptiveQuality(this.qualityLevels.transition);
  private readonly sphereQuality = new AdaptiveQuality(this.qualityLevels.sphere);
  private readonly photos = new PhotoLoader(() => (this.hasNewPhotos = true));
  private readonly highlightTimer = setInterval(() => this.refreshRestingWall(), highlightIntervalMs);
  private hasNewPhotos = false;
  private content?: WallContent;
  private wall?: Wall;
  private sphereTiles?: SphereTiles;
  private mode: WallMode = "hidden";
  private readonly state = { ...modeTargets.hidden };
  private readonly pose: SpherePose = { x: 0, y: 0, radius: 0, angle: 0 };
  private targetPose = { x: 0, y: 0, radius: 0 };
  private sphereBounds?: Rect;
  private frameId?: number;

  constructor(canvas: HTMLCanvasElement) {
    this.surface = new Surface(canvas);
  }

  /** Animates towards mode. The sphere fills sphereArea, or stays where it is if that is undefined. */
  update(mode: WallMode, content: WallContent, sphereArea: Rect | undefined) {
    this.setContent(content, mode);
    const { state } = this;
    if (sphereArea) {
      const { x, y, width, height } = sphereArea;
      this.targetPose = { x: x + width / 2, y: y + height / 2, radius: Math.min(width, height) * 0.455 };
      if (state.morph === 0 || state.burst === 1) Object.assign(this.pose, this.targetPose);
    }
    // From an empty canvas, the wall fades in and the sphere assembles from outside.
    if (state.opacity === 0 || state.burst === 1) {
      Object.assign(state, modeTargets[mode].morph === 0 ? modeTargets.hidden : modeTargets.burst);
    }
    this.sphereBounds = getSphereBounds([this.pose, this.targetPose], content.size);
    this.mode = mode;
    if (!this.frameId) {
      for (const quality of [this.transitionQuality, this.sphereQuality]) quality.startAnimation(performance.now());
    }
    this.requestFrame();
  }

  dispose() {
    clearInterval(this.highlightTimer);
    if (this.frameId) cancelAnimationFrame(this.frameId);
    this.photos.setPaths([]);
  }

  private setContent(content: WallContent, mode: WallMode) {
    const previous = this.content;
    this.content = content;
    const hasNewPeople = content.people !== previous?.people;
    const hasNewStyle = !isSameJson([content.size, content.palette], [previous?.size, previous?.palette]);
    if (hasNewPeople) this.photos.setPaths(content.people.flatMap(({ photoPath }) => photoPath ?? []));
    if (hasNewPeople || hasNewStyle) this.wall = undefined;
    // A turning sphere takes new people gradually. Names that must disappear at once leave people empty.
    const canKeepTiles = this.isWholeSphere && content.people.length > 0 && previous?.people.length !== 0;
    if (hasNewStyle || (hasNewPeople && !canKeepTiles)) this.sphereTiles = undefined;
    else if (hasNewPeople) this.sphereTiles?.setPeople(content.people);
    // In the other modes the wall keeps its layout, from which the tiles fly to the sphere.
    if (mode === "wall" && !isSameJson(content.cutouts, this.wall?.content.cutouts)) {
      this.wall = new Wall(content, this.photos);
    }
  }

  private refreshRestingWall() {
    if (document.hidden || this.mode !== "wall" || this.frameId || !this.content) return;
    if (this.hasNewPhotos) this.wall?.paintBitmap();
    // Painting every sprite takes several frames, so it is done before the roll.
    if (this.hasNewPhotos || !this.sphereTiles?.matchesWall) {
      this.sphereTiles = new SphereTiles(this.content, this.photos);
      this.sphereTiles.rasterizeSprites(this.surface.context);
    }
    this.hasNewPhotos = false;
    this.wall?.rotateHighlights();
    this.drawFrame();
  }

  private requestFrame(previousTime?: number) {
    this.frameId ??= requestAnimationFrame((time) => {
      this.frameId = undefined;
      if (previousTime && this.state.morph > 0) this.getQuality().recordFrame(time, time - previousTime);
      const isMoving = this.advanceState((time - (previousTime ?? time)) / 1000);
      this.drawFrame();
      if (isMoving) this.requestFrame(time);
    });
  }

  private get isWholeSphere() {
    return this.state.morph === 1 && this.state.burst === 0;
  }

  private getQuality() {
    return this.isWholeSphere ? this.sphereQuality : this.transitionQuality;
  }

  /** Advances the animation by seconds, and reports whether it needs another frame. */
  private advanceState(seconds: number) {
    const { state, pose } = this;
    const target = modeTargets[this.mode];
    state.morph = moveTowards(state.morph, target.morph, seconds / morphSeconds);
    state.burst = moveTowards(state.burst, target.burst, seconds / burstSeconds);
    state.opacity = moveTowards(state.opacity, target.opacity, seconds / fadeSeconds);
    const smoothing = 1 - Math.exp(-3.5 * seconds);
    state.speed = interpolate(state.speed, target.speed, smoothing);
    for (const key of ["x", "y", "radius"] as const)
      pose[key] = interpolate(pose[key], this.targetPose[key], smoothing);
    pose.angle += state.speed * seconds;
    if (target.morph === 0) return state.morph > 0 || state.opacity !== target.opacity;
    return state.burst < 1 || target.burst < 1;
  }

  private drawFrame() {
    const { surface, content, state } = this;
    if (!content) return;
    const isEmpty = state.opacity === 0 || state.burst === 1;
    const wallBounds = { x: 0, y: 0, ...(isEmpty ? { width: 0, height: 0 } : content.size) };
    // Names that are still are always drawn at the best level.
    const level = state.morph === 0 ? bestLevel : this.getQuality().level;
    const bounds = (this.isWholeSphere ? this.sphereBounds : undefined) ?? wallBounds;
    surface.startFrame(bounds, content.pixelRatio, level);
    if (isEmpty) return;
    if (state.morph === 0) {
      this.wall?.draw(surface.context, state.opacity);
      return;
    }
    if (state.morph < 1) this.drawSurplusTiles();
    this.drawSphere((this.sphereTiles ??= new SphereTiles(content, this.photos)), level.hasFarSide);
  }

  /** Returns the progress of the tile at index from the wall to the sphere. The tiles start at different times. */
  private getTileMorph(index: number) {
    return easeInOut(clampToUnit(this.state.morph * 1.5 - hashIndex(index + 0.5) * 0.5));
  }

  /** Draws the wall's tiles that have no slot. They spiral into the sphere and fade. */
  private drawSurplusTiles() {
    const { wall, pose, state } = this;
    const { context } = this.surface;
    if (!wall) return;
    const firstIndex = Math.min(slots.length, wall.content.people.length);
    const stride = Math.ceil((wall.cells.length - firstIndex) / maxSurplusTileCount);
    context.globalAlpha = state.opacity * clampToUnit(1 - state.morph / 0.3);
    if (context.globalAlpha > 0) context.drawImage(wall.bitmap, 0, 0);
    for (let index = firstIndex; index < wall.cells.length; index += stride) {
      const [cell, morph] = [wall.cells[index], this.getTileMorph(index)];
      if (!cell || morph > 0.8) continue;
      const [width, height] = [cell.width * (1 - morph / 2), cell.height * (1 - morph / 2)];
      const [offsetX, offsetY] = [cell.x + cell.width / 2 - pose.x, cell.y + cell.height / 2 - pose.y];
      const x = pose.x + (offsetX - offsetY * morph) * (1 - morph) - width / 2;
      const y = pose.y + (offsetY + offsetX * morph * 0.5) * (1 - morph) - height / 2;
      context.globalAlpha = state.opacity * Math.min(1 - morph / 0.8, state.morph / 0.15);
      context.drawImage(wall.bitmap, cell.x, cell.y, cell.width, cell.height, x, y, width, height);
    }
  }

  private drawSphere(sphereTiles: SphereTiles, hasFarSide: boolean) {
    const { surface, state, pose, wall } = this;
    const { context } = surface;
    const burst = 1 - (1 - state.burst) ** 2;
    const opacity = state.opacity * (1 - burst);
    const tiles = slots.map((slot, index) => {
      const { transform, depth } = projectSlot(pose, slot, 1 + burst * (0.5 + hashIndex(index) * 1.1));
      const morph = this.getTileMorph(index);
      const cell = wall && index < wall.content.people.length ? wall.cells[index] : undefined;
      // The far side shows faintly through the gaps.
      const depthOpacity = interpolate(hasFarSide ? 0.1 : 0, 1, easeInOut(clampToUnit((depth - 0.15) / 0.55)));
      return {
        depth,
        sprite: sphereTiles.updateSprite(index, morph < 1 ? -1 : depth),
        transform: cell && morph < 1 ? interpolateTransform(cell, transform, morph) : transform,
        opacity: opacity * interpolate(cell ? 0.8 : 0, depthOpacity, morph),
      };
    });
    for (const isFront of [false, true]) {
      for (const tile of tiles) {
        if (tile.depth > 0.3 !== isFront || tile.opacity < minVisibleOpacity) continue;
        context.globalAlpha = tile.opacity;
        surface.setTransform(tile.transform);
        context.drawImage(tile.sprite, -0.5, -0.5, 1, 1);
      }
      surface.setTransform();
      if (this.content) drawComets(context, pose, this.content.palette.highlight, opacity * state.morph ** 4, isFront);
    }
  }
}

const isSameJson = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

function interpolateTransform({ x, y, width, height }: Rect, target: Transform, ratio: number) {
  const start = [width, 0, 0, height, x + width / 2, y + height / 2];
  return target.map((value, index) => interpolate(start[index] ?? 0, value, ratio)) as Transform;
}
