import { floorMod } from "../../../src/shared/wheel/geometry";

/** In degrees per millisecond. Faster, 24 slices would alias at 60 frames a second and appear to turn backwards. */
const cruiseVelocity = 0.8;
const accelerationMs = 450;
/** The velocity decays as (1 - progress) ** (easingExponent - 1), so the last slices pass slowly. */
const easingExponent = 3;
const minLandingDegrees = 900;
const minAbortDegrees = 120;

/** The distance over which a peg pushes the pointer aside before it slips past. */
const pegContactDegrees = 3;
const maxPointerDegrees = 22;
const pointerDecayMs = 70;

export interface RotorFrame {
  wheelDegrees: number;
  pointerDegrees: number;
}

interface Deceleration {
  startMs: number;
  durationMs: number;
  distance: number;
  resolve: () => void;
}

/** Returns the distance turned elapsedMs after the start, without deceleration. The velocity eases out to cruise. */
function computeDrivenDistance(elapsedMs: number) {
  const progress = Math.min(elapsedMs / accelerationMs, 1);
  return cruiseVelocity * (elapsedMs - (accelerationMs * (1 - (1 - progress) ** 3)) / 3);
}

const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Animates a wheel that starts before its result is known. It accelerates, cruises until it is given a target, and
 * decelerates with no jump in velocity. With reduced motion, it stays still and then jumps to the target.
 */
export class Rotor {
  private frame: RotorFrame = { wheelDegrees: 0, pointerDegrees: 0 };
  private sliceDegrees = 180;
  private motion?: { startTime: number; startDegrees: number; deceleration?: Deceleration };

  constructor(private readonly renderFrame: (frame: RotorFrame) => void) {}

  startSpin(sliceCount: number) {
    this.sliceDegrees = 360 / sliceCount;
    if (this.motion || prefersReducedMotion()) return;
    this.motion = { startTime: performance.now(), startDegrees: this.frame.wheelDegrees };
    this.scheduleFrame(0);
  }

  /** Stops with the pointer inside the slice at sliceIndex, well clear of its edges. */
  stopOnSlice(sliceIndex: number, sliceCount: number) {
    this.sliceDegrees = 360 / sliceCount;
    const jitter = this.motion ? (Math.random() - 0.5) * Math.min(this.sliceDegrees * 0.4, 24) : 0;
    return this.decelerate(jitter - sliceIndex * this.sliceDegrees, 360, minLandingDegrees);
  }

  /** Stops soon, on a boundary between slices so that none looks like a result. */
  async abortSpin() {
    if (this.motion) await this.decelerate(this.sliceDegrees / 2, this.sliceDegrees, minAbortDegrees);
  }

  /** Resolves once the wheel rests at targetDegrees modulo periodDegrees, at least minDistance further on. */
  private decelerate(targetDegrees: number, periodDegrees: number, minDistance: number) {
    return new Promise<void>((resolve) => {
      const { motion } = this;
      if (!motion) {
        this.setFrame({ wheelDegrees: targetDegrees, pointerDegrees: 0 });
        resolve();
        return;
      }
      const startMs = Math.max(performance.now() - motion.startTime, accelerationMs);
      const startDegrees = motion.startDegrees + computeDrivenDistance(startMs);
      const distance = minDistance + floorMod(targetDegrees - startDegrees - minDistance, periodDegrees);
      motion.deceleration = { startMs, distance, durationMs: (easingExponent * distance) / cruiseVelocity, resolve };
    });
  }

  private scheduleFrame(previousElapsedMs: number) {
    requestAnimationFrame((time) => {
      if (!this.motion) return;
      const { startTime, startDegrees, deceleration } = this.motion;
      const elapsedMs = Math.max(time - startTime, 0);
      let wheelDegrees = startDegrees + computeDrivenDistance(Math.min(elapsedMs, deceleration?.startMs ?? Infinity));
      if (deceleration && elapsedMs > deceleration.startMs) {
        const progress = Math.min((elapsedMs - deceleration.startMs) / deceleration.durationMs, 1);
        wheelDegrees += deceleration.distance * (1 - (1 - progress) ** easingExponent);
        if (progress === 1) {
          this.motion = undefined;
          this.setFrame({ wheelDegrees: wheelDegrees % 360, pointerDegrees: 0 });
          deceleration.resolve();
          return;
        }
      }
      this.setFrame({ wheelDegrees, pointerDegrees: this.deflectPointer(wheelDegrees, elapsedMs - previousElapsedMs) });
      this.scheduleFrame(elapsedMs);
    });
  }

  /** Returns the pointer's deflection: an approaching peg pushes it, and it springs back once the peg has passed. */
  private deflectPointer(wheelDegrees: number, frameMs: number) {
    const getPegDistance = (degrees: number) => floorMod(this.sliceDegrees / 2 - degrees, this.sliceDegrees);
    const hasPassedPeg = wheelDegrees - this.frame.wheelDegrees > getPegDistance(this.frame.wheelDegrees);
    const contact = hasPassedPeg ? 1 : 1 - getPegDistance(wheelDegrees) / pegContactDegrees;
    return Math.max(contact * maxPointerDegrees, this.frame.pointerDegrees * Math.exp(-frameMs / pointerDecayMs));
  }

  private setFrame(frame: RotorFrame) {
    this.frame = frame;
    this.renderFrame(frame);
  }
}
