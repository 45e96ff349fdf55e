/** The longest median interval between frames that counts as smooth. */
const maxIntervalMs = 20;
const sampleSize = 12;
/** A lower level must shorten the interval to this fraction to be preferred. */
const minImprovement = 0.85;
/** After this long, the next animation starts at the best level, in case the load was temporary. */
const resetDelayMs = 300_000;

/**
 * Selects the first of levels, ordered from best to cheapest, at which frames arrive in time. Each level is left at
 * most once between resets, so the quality cannot oscillate.
 */
export class AdaptiveQuality<Level> {
  private levelIndex = 0;
  private intervals: number[] = [];
  /** The measured interval of each level that was too slow. */
  private slowIntervals: number[] = [];
  private lastChangeTime = 0;

  constructor(private readonly levels: readonly [Level, ...Level[]]) {}

  get level() {
    return this.levels[this.levelIndex] ?? this.levels[0];
  }

  /** Starts an animation at time, in milliseconds. */
  startAnimation(time: number) {
    this.intervals = [];
    if (time - this.lastChangeTime > resetDelayMs) [this.levelIndex, this.slowIntervals] = [0, []];
  }

  /** Records that the frame at time came intervalMs after the previous one. */
  recordFrame(time: number, intervalMs: number) {
    if (this.slowIntervals.length === this.levels.length || this.intervals.push(intervalMs) < sampleSize) return;
    const interval = this.intervals.splice(0).sort((a, b) => a - b)[sampleSize / 2] ?? 0;
    if (interval <= maxIntervalMs) return;
    this.lastChangeTime = time;
    // On a 30 Hz display no level is faster than the best one, which is then restored.
    this.levelIndex =
      this.slowIntervals.push(interval) < this.levels.length
        ? this.levelIndex + 1
        : this.slowIntervals.findIndex((slowInterval) => slowInterval * minImprovement <= interval);
  }
}
