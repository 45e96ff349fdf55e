import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import ts from "typescript";
import type { Synthesizer } from "../src/board/projector/Synthesizer";

declare global {
  interface Window {
    Synthesizer: typeof Synthesizer;
  }
}

/** The volume of the music during a reveal, which adds to that of the effects. */
const musicVolume = 0.3;

test("the effects are audible, leave headroom for the music, and fade when muted", async ({ page }) => {
  const source = readFileSync(new URL("../src/board/projector/Synthesizer.ts", import.meta.url), "utf8");
  const script = ts.transpile(source, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2023 });
  await page.addScriptTag({ content: `const exports = window; ${script}` });
  const peaks = await page.evaluate(async () => {
    const sampleRate = 48_000;
    const context = new OfflineAudioContext(1, 4 * sampleRate, sampleRate);
    const [suspend, resume] = [context.suspend.bind(context), context.resume.bind(context)];
    const ignoreCall = () => Promise.resolve();
    Object.assign(context, { suspend: ignoreCall, resume: ignoreCall, close: ignoreCall });
    Object.assign(window, { AudioContext: new Proxy(AudioContext, { construct: () => context }) });
    const runAt = (seconds: number, action: () => void) => void suspend(seconds).then(action).then(resume);

    const synthesizer = new window.Synthesizer();
    synthesizer.setDrumRollVolume(0.8);
    runAt(2, () => {
      synthesizer.setDrumRollVolume(0);
      synthesizer.playFanfare();
    });
    runAt(3, () => synthesizer.dispose());
    const samples = (await context.startRendering()).getChannelData(0);
    const findPeak = (start: number, end: number) =>
      samples.slice(start * sampleRate, end * sampleRate).reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
    return { start: findPeak(0, 0.01), roll: findPeak(1, 2), fanfare: findPeak(2, 3), muted: findPeak(3.15, 4) };
  });
  for (const peak of [peaks.roll, peaks.fanfare]) {
    expect(peak).toBeGreaterThan(0.2);
    expect(peak).toBeLessThan(1 - musicVolume);
  }
  for (const peak of [peaks.start, peaks.muted]) expect(peak).toBeLessThan(0.01);
});
