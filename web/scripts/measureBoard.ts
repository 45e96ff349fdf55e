// Measures a board's frame times and idle CPU in Chromium at 1920x1080: npm run measure-board.
// It uses the GPU if there is one. Set HEADED=1 to measure on the real display.
import { chromium, test, type Browser, type Page } from "@playwright/test";
import { createPublishedActivity } from "../tests/support/activity";
import { projector, withServer } from "../tests/support/test";

const sampleSeconds = 10;

/** Returns the CPU time of all of browser's processes during the next sampleSeconds, in percent of one core. */
async function measureCpuPercent(browser: Browser) {
  const session = await browser.newBrowserCDPSession();
  const readCpuSeconds = async () =>
    (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const startSeconds = await readCpuSeconds();
  await new Promise((resolve) => setTimeout(resolve, sampleSeconds * 1000));
  return `${((100 * ((await readCpuSeconds()) - startSeconds)) / sampleSeconds).toFixed(1)}%`;
}

/** Returns the median and the 95th percentile of the intervals between frames during the next durationMs. */
async function measureFrameTimes(page: Page, durationMs: number) {
  const intervals = await page.evaluate(async (duration) => {
    const times = [await new Promise(requestAnimationFrame)];
    while ((times.at(-1) ?? 0) - (times[0] ?? 0) < duration) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - (times[index] ?? 0));
  }, durationMs);
  intervals.sort((a, b) => a - b);
  return [0.5, 0.95].map((rank) => intervals[Math.floor(intervals.length * rank)]?.toFixed(1)).join(" / ");
}

// eslint-disable-next-line no-empty-pattern -- Playwright reads a test's fixtures from the pattern.
test("frame times in ms (median / 95th percentile), and CPU", async ({}, { project }) => {
  const browser = await chromium.launch({
    executablePath: project.use.launchOptions?.executablePath,
    args: ["--enable-gpu"],
    headless: !process.env.HEADED,
  });
  await withServer(async (server) => {
    const rows: Record<string, object> = {};
    for (const nameCount of [600, 2000]) {
      const names = Array.from({ length: nameCount }, (_, index) => `${index % 2 ? "Guest Number" : "来宾"} ${index}`);
      const activity = await createPublishedActivity(server, { seats: [10], names });
      const page = await browser.newPage(projector);
      await page.goto(server.url + activity.hostBoardPath);
      await page.getByRole("img", { name: `A wall of ${nameCount.toLocaleString("en")} names` }).waitFor();
      await page.keyboard.press("ArrowRight");
      await page.getByText("Up next").waitFor();
      // The toolbar hides and the audio context is suspended after 4 seconds.
      await page.waitForTimeout(6000);
      const idleCpu = await measureCpuPercent(browser);

      await page.keyboard.press("Space");
      await page.locator("[data-mode=roll]").waitFor({ state: "attached" });
      const wallToSphere = await measureFrameTimes(page, 1200);
      const [roll, rollCpu] = await Promise.all([
        measureFrameTimes(page, sampleSeconds * 1000),
        measureCpuPercent(browser),
      ]);
      await page.keyboard.press("Space");
      await page.locator("[data-phase=revealing]").waitFor();
      const reveal = await measureFrameTimes(page, 2000);
      await page.waitForTimeout(6000);
      const resultCpu = await measureCpuPercent(browser);
      rows[`${nameCount} names`] = { wallToSphere, roll, reveal, idleCpu, rollCpu, resultCpu };
      await page.close();
    }
    console.table(rows);
  });
  await browser.close();
});
