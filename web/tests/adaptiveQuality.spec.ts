import { expect, test } from "@playwright/test";
import { AdaptiveQuality } from "../src/board/projector/AdaptiveQuality";

/** Runs 600 frames from startTime, each taking intervalsMs[level], and returns the sequence of levels. */
function runAnimation(quality: AdaptiveQuality<number>, intervalsMs: number[], startTime = 0) {
  quality.startAnimation(startTime);
  const levels = [quality.level];
  for (let frameIndex = 0; frameIndex < 600; frameIndex++) {
    // A rare long frame must not change the level.
    quality.recordFrame(startTime, frameIndex % 50 === 0 ? 300 : (intervalsMs[quality.level] ?? NaN));
    if (quality.level !== levels.at(-1)) levels.push(quality.level);
  }
  return levels;
}

for (const [title, intervalsMs, expectedLevels] of [
  ["stays at the best level if that is smooth", [17, 17, 17], [0]],
  ["stops at the first smooth level", [50, 17, 17], [0, 1]],
  ["stays at the cheapest level if that is the fastest", [67, 50, 33], [0, 1, 2]],
  ["returns to the best level on a 30 Hz display", [33, 33, 33], [0, 1, 2, 0]],
] as const) {
  test(`the quality ${title}`, () => {
    expect(runAnimation(new AdaptiveQuality([0, 1, 2]), [...intervalsMs])).toEqual(expectedLevels);
  });
}

test("a lowered quality is kept for the next animation, and reset after five minutes", () => {
  const quality = new AdaptiveQuality([0, 1, 2]);
  runAnimation(quality, [50, 17, 17]);
  expect(runAnimation(quality, [17, 17, 17], 60_000)).toEqual([1]);
  expect(runAnimation(quality, [17, 17, 17], 301_000)).toEqual([0]);
});
