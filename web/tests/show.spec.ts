import type { Locator, Page } from "@playwright/test";
import { revealLeadInMs, revealStepMs } from "../src/shared/reveal";
import { createPublishedActivity, generateGuestNames, requireValue } from "./support/activity";
import { getNames, locateDrawnNames, locateTierWinners } from "./support/board";
import {
  AddParticipantsDocument,
  CreateActivityDocument,
  CreatePrizeDocument,
  PublishActivityDocument,
  UpdateActivityDocument,
  UpdateShowDocument,
  VoidDrawDocument,
} from "./support/generated";
import { auditPage, expect, phone, projector, test } from "./support/test";

// The smallest large screen, because the tests render without a GPU.
const animatedScreen = { viewport: { width: 800, height: 500 }, reducedMotion: "no-preference" } as const;

declare global {
  interface Window {
    /** What a test's instrumentation has observed on the page. */
    observations: string[];
  }
}

const readObservations = (page: Page) => page.evaluate(() => window.observations);

/** Reloads page with an empty window.observations, after running instrument there. */
async function reloadInstrumented(page: Page, instrument: () => void) {
  await page.addInitScript(() => (window.observations = []));
  await page.addInitScript(instrument);
  await page.reload();
}

/** Reloads page so that its timers with one of delaysMs wait for releaseTimers, and waits for its subscription. */
async function holdTimers(page: Page, delaysMs: number[]) {
  await page.addInitScript((delays) => {
    const setTimer = window.setTimeout.bind(window);
    Object.assign(window, {
      setTimeout: (callback: () => void, delay: number) => {
        if (!delays.includes(delay)) return setTimer(callback, delay);
        window.observations.push("held");
        addEventListener("release", callback, { once: true });
        return 0;
      },
    });
  }, delaysMs);
  await reloadInstrumented(page, () => {
    window.WebSocket = class extends WebSocket {
      constructor(...parameters: ConstructorParameters<typeof WebSocket>) {
        super(...parameters);
        this.addEventListener("message", ({ data }) => window.observations.push(String(data)));
      }
    };
  });
  await expect.poll(async () => (await readObservations(page)).join()).toMatch(/entryUpdates|SNAPSHOT/);
}

const releaseTimers = (page: Page) => page.evaluate(() => dispatchEvent(new Event("release")));

test("the wall shows everybody, becomes a sphere, and is loaded again only when its names change", async ({
  server,
  openPage,
}) => {
  const names = Array.from({ length: 300 }, (_, index) => `来宾${index}`);
  const { activityId, ...activity } = await createPublishedActivity(server, { seats: [1], names });
  const board = await openPage(server.url + activity.hostBoardPath, animatedScreen);
  const wall = board.getByRole("img", { name: /^A wall of/ });
  await expect(wall).toHaveAccessibleName("A wall of 300 names");
  let loadCount = 0;
  board.on("request", (request) => (loadCount += Number(request.postData()?.includes("BoardWall") ?? false)));
  await reloadInstrumented(board, () => {
    CanvasRenderingContext2D.prototype.fillText = (text) => void window.observations.push(text);
  });
  const takePaintedNames = () => board.evaluate(() => window.observations.splice(0));
  await expect.poll(() => readObservations(board)).toEqual(expect.arrayContaining(names));

  await board.keyboard.press("ArrowRight");
  await expect(board.getByRole("status")).toContainText("Up next");
  await board.keyboard.press("Space");
  await expect(wall).toHaveAttribute("data-mode", "roll");
  // The sphere has fewer tiles than there are people, and rotates through all of them.
  await takePaintedNames();
  await expect.poll(() => readObservations(board)).toEqual(expect.arrayContaining(names));
  // The canvas covers only the sphere.
  const canvas = wall.locator("canvas");
  const measureWidth = async (locator: Locator) => requireValue(await locator.boundingBox()).width;
  await expect.poll(() => measureWidth(canvas)).toBeLessThan((await measureWidth(wall)) * 0.7);
  // Back at rest, it has the screen's resolution again.
  await board.keyboard.press("Escape");
  await expect(canvas).toHaveAttribute("width", String(Math.round(await measureWidth(wall))));
  const winners = getNames(await activity.drawAndWait(0));
  await expect(locateTierWinners(board, "First Prize")).toHaveText(winners);
  await expect(wall).toHaveAttribute("data-mode", "burst");
  expect(loadCount).toBe(1);

  await board.keyboard.press("ArrowRight");
  await server.execute(AddParticipantsDocument, { activityId, participants: [{ ref: "late", name: "Late Guest" }] });
  await expect(wall).toHaveAccessibleName("A wall of 301 names");
  await server.execute(UpdateShowDocument, { input: { activityId, look: "PLAIN" } });
  await expect(wall).toHaveCount(0);
});

test("an idle wall requests no frames, and is repainted when names are masked", async ({ server, openPage }) => {
  const { activityId, boardPath } = await createPublishedActivity(server, { seats: [1], names: ["王小明"] });
  const board = await openPage(server.url + boardPath, animatedScreen);
  await reloadInstrumented(board, () => {
    const requestFrame = window.requestAnimationFrame.bind(window);
    CanvasRenderingContext2D.prototype.fillText = (text) => void window.observations.push(text);
    window.requestAnimationFrame = (callback) => {
      window.observations.push("frame");
      return requestFrame(callback);
    };
  });
  await expect.poll(() => readObservations(board)).toContain("王小明");
  await server.execute(UpdateActivityDocument, { input: { activityId, maskNames: true } });
  await expect.poll(() => readObservations(board)).toContain("王*明");

  // A running loop would request a frame between the two that this requests.
  const countOtherFrames = () =>
    board.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      window.observations = [];
      await new Promise(requestAnimationFrame);
      return window.observations.length - 1 + document.getAnimations().length;
    });
  await expect.poll(countOtherFrames).toBe(0);
});

test("a phone gets the plain roll and does not load the projector's code", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1], names: generateGuestNames(5) });
  const host = await openPage(server.url + activity.hostBoardPath, projector);
  const phoneBoard = await openPage(server.url + activity.boardPath, { ...phone, reducedMotion: "no-preference" });
  await expect(host.getByRole("button", { name: "Sound" })).toBeVisible();
  await host.keyboard.press("ArrowRight");
  await expect(host.getByRole("status")).toContainText("Up next");
  await host.keyboard.press("Space");
  for (const [page, expectedCount] of [
    [host, 2],
    [phoneBoard, 0],
  ] as const) {
    await expect(page.locator("[data-phase=rolling]")).toBeVisible();
    await expect(page.locator("canvas")).toHaveCount(0);
    const urls = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    expect(urls.filter((url) => /(projector|HostTools)-.*\.js$/.test(url))).toHaveLength(expectedCount);
  }
});

test("a top prize is revealed one by one, and the sidebar follows the cards", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [3], names: generateGuestNames(9) });
  const board = await openPage(server.url + activity.boardPath, projector);
  await reloadInstrumented(board, () => {
    new MutationObserver(() => {
      const countNames = (label: string) => document.querySelectorAll(`[aria-label="${label}"] bdi`).length;
      const held = document.querySelector('[aria-label="Winners"] h2 span')?.textContent ?? "0 / 3";
      const state = `${countNames("Just drawn")} cards, ${countNames("Winners")} listed, ${held}`;
      if (state !== window.observations.at(-1)) window.observations.push(state);
    }).observe(document, { childList: true, characterData: true, subtree: true });
  });
  await expect(board.getByText("9 in the draw")).toBeVisible();
  const winners = getNames(await activity.drawAndWait(0));
  await expect(locateTierWinners(board, "First Prize")).toHaveText(winners);
  expect(await readObservations(board)).toEqual([
    "0 cards, 0 listed, 0 / 3",
    "1 cards, 0 listed, 0 / 3",
    "2 cards, 1 listed, 1 / 3",
    "3 cards, 2 listed, 2 / 3",
    "3 cards, 3 listed, 3 / 3",
  ]);
});

test("sound accompanies the roll and the reveal, and M mutes it", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1], names: generateGuestNames(3) });
  const board = await openPage(server.url + activity.hostBoardPath, projector);
  await reloadInstrumented(board, () => {
    AudioBufferSourceNode.prototype.start = () => void window.observations.push("drum");
    OscillatorNode.prototype.start = () => void window.observations.push("tone");
    AudioScheduledSourceNode.prototype.stop = () => undefined;
    AudioContext.prototype.close = () => Promise.resolve(void window.observations.push("closed"));
  });
  const soundButton = board.getByRole("button", { name: "Sound" });
  await board.getByText("3 in the draw").click();
  await expect(soundButton).toHaveAttribute("aria-pressed", "true");
  await board.keyboard.press("ArrowRight");
  await expect(board.getByRole("status")).toContainText("Up next");
  await board.keyboard.press("Space");
  await expect.poll(() => readObservations(board)).toEqual(["drum"]);
  await activity.drawAndWait(0);
  await expect.poll(() => readObservations(board)).toContain("tone");

  await board.keyboard.press("m");
  await expect.poll(() => readObservations(board)).toContain("closed");
  await board.reload();
  await board.getByRole("heading", { level: 1 }).click();
  await expect(soundButton).toHaveAttribute("aria-pressed", "false");
});

test("the proof badge opens the full hashes", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1], names: generateGuestNames(2) });
  const board = await openPage(server.url + activity.hostBoardPath, phone);
  const chainHead = board.getByText((await activity.fetchResults()).chainHead);
  const badge = board.getByRole("button", { name: /^Proof [0-9a-f]{8}$/ });
  await expect(badge).toBeVisible();
  await expect(chainHead).toBeHidden();
  await badge.click();
  await expect(chainHead).toBeVisible();
  await auditPage(board, "board-proof");
  await board.keyboard.press("Escape");
  await expect(chainHead).toBeHidden();
});

test("Space rolls and stays in full screen while that button has the focus", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1], names: generateGuestNames(2) });
  const viewer = await openPage(server.url + activity.boardPath, projector);
  const host = await openPage(server.url + activity.hostBoardPath, projector);
  for (const board of [viewer, host]) {
    const button = board.getByRole("button", { name: "Full screen" });
    await button.press("Enter");
    await expect(button).toHaveAttribute("aria-pressed", "true");
  }
  await host.keyboard.press("ArrowRight");
  await expect(host.getByRole("status")).toContainText("Up next");
  for (const board of [viewer, host]) await board.keyboard.press("Space");
  for (const board of [viewer, host]) {
    await expect(board.getByRole("status")).toContainText("Drawing 1 winner");
    expect(await board.evaluate(() => document.fullscreenElement !== null)).toBe(true);
  }
});

test("the list of winners scrolls while the pointer rests on it", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [200], names: generateGuestNames(200) });
  await activity.drawAndWait(0);
  const board = await openPage(server.url + activity.hostBoardPath, projector);
  await expect(locateDrawnNames(board).first()).toBeVisible();
  await board.keyboard.press("ArrowRight");
  const list = board.getByRole("region", { name: "Winners" });
  await list.click();
  await expect.poll(() => list.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(0);
});

test("a board that is opened before publishing recovers by itself", async ({ server, openPage }) => {
  const { createPrize } = await server.execute(CreatePrizeDocument, { input: { name: "Mug" } });
  const tiers = [{ name: "First Prize", quantity: 1, prizeId: requireValue(createPrize.prize).id }];
  const { createActivity } = await server.execute(CreateActivityDocument, { input: { name: "Early", tiers } });
  const { id, boardKey } = requireValue(createActivity.activity);
  const board = await openPage(`${server.url}/board/${boardKey}`, projector);
  await expect(board.getByRole("alert")).toContainText("may not be published yet");
  await server.execute(PublishActivityDocument, { activityId: id });
  await expect(board.getByText("0 in the draw")).toBeVisible();
});

test("a guest's ticket and the remote wait for the board's reveal", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1], names: [] });
  const ticket = await openPage(server.url + (await activity.openJoining()), phone);
  const remote = await openPage(server.url + activity.remotePath, phone);
  await ticket.getByRole("textbox", { name: "Your name" }).fill("Ada Example");
  await ticket.keyboard.press("Enter");
  await expect(ticket.getByText("You're in")).toBeVisible();

  for (const page of [ticket, remote]) await holdTimers(page, [revealLeadInMs, revealLeadInMs + revealStepMs]);
  await activity.drawAndWait(0);
  for (const result of [ticket.getByText("You won!"), remote.getByText("Ada Example", { exact: true })]) {
    await expect.poll(() => readObservations(result.page())).toContain("held");
    await expect(result).toBeHidden();
    await releaseTimers(result.page());
    await expect(result).toBeVisible();
  }
});

test("during a reveal, a host can redraw a seat and void, but cannot roll or read ahead", async ({
  server,
  openPage,
}) => {
  const activity = await createPublishedActivity(server, { seats: [3], names: generateGuestNames(9) });
  const board = await openPage(server.url + activity.hostBoardPath, projector);
  const remote = await openPage(`${server.url}/remote/${activity.activityId}#token=${server.adminToken}`, phone);
  for (const page of [board, remote]) await holdTimers(page, [revealLeadInMs, revealStepMs]);
  const [firstName = "", secondName = ""] = getNames(await activity.drawAndWait(0, 2));
  for (const page of [board, remote]) {
    await expect.poll(() => readObservations(page)).toContain("held");
    await releaseTimers(page);
  }
  await expect(locateDrawnNames(board)).toHaveText([firstName]);
  await expect(remote.getByRole("button", { name: "Start the roll" })).toBeDisabled();
  // Commands are sent in order, so a roll would be the first request.
  const stageRequest = board.waitForRequest((request) => request.postData()?.includes("SetStage") ?? false);
  for (const key of ["Space", "PageDown", "1"]) await board.keyboard.press(key);
  expect((await stageRequest).postData()).not.toContain("rolling");

  await remote.getByRole("button", { name: "Void the last draw" }).tap();
  await expect(remote.getByText("First Prize × 2")).toHaveText(`First Prize × 2 · ${firstName}`);
  await remote.getByRole("button", { name: "Keep the draw" }).tap();
  await remote.getByRole("button", { name: `Absent: ${firstName}` }).tap();
  await remote.getByRole("button", { name: "Redraw this seat" }).tap();
  await expect.poll(async () => (await readObservations(board)).join()).toContain(`"replaces":{"name":"${firstName}"`);
  await expect(board.getByRole("list", { name: "Just drawn" })).toContainText("forfeited");

  for (const { id } of (await activity.fetchResults()).draws) await server.execute(VoidDrawDocument, { drawId: id });
  await expect(board.getByRole("status")).toContainText("Up next");
  await expect(board.locator("body")).not.toContainText(secondName);
  await expect(remote.getByRole("button", { name: "Start the roll" })).toBeEnabled();
});

test("the plain roll shows current names, which no event carries and no draw reloads", async ({ server, openPage }) => {
  const names = ["Ada Example", "Bo Sample"];
  const { activityId, ...activity } = await createPublishedActivity(server, { seats: [1, 1], names });
  const board = await openPage("about:blank", { ...phone, reducedMotion: "no-preference" });
  let loadCount = 0;
  board.on("request", (request) => (loadCount += Number(request.postData()?.includes("sampleNames") ?? false)));
  const messages: string[] = [];
  board.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => messages.push(String(payload))));
  await board.goto(server.url + activity.hostBoardPath);
  await expect.poll(() => loadCount).toBe(1);

  await activity.drawAndWait(1);
  await server.execute(VoidDrawDocument, { drawId: requireValue((await activity.fetchResults()).draws[0]).id });
  await expect(board.getByText("Draw voided ·")).toBeVisible();
  messages.length = 0;
  const [winnerName = ""] = getNames(await activity.drawAndWait(0));
  await expect(board.locator("[data-phase=static]")).toContainText(winnerName);
  expect(loadCount).toBe(1);
  const otherName = requireValue(names.find((name) => name !== winnerName));
  expect(messages.join()).toContain(winnerName);
  expect(messages.join()).not.toContain(otherName);

  await board.keyboard.press("ArrowRight");
  await expect(board.getByRole("status")).toContainText("Up next");
  // The roll of another tier reloads the names. While that fails, it shows the earlier ones without the winner.
  await board.route("**/graphql", (route) =>
    route.request().postData()?.includes("sampleNames") ? route.abort() : route.continue(),
  );
  await board.keyboard.press("Space");
  const rollingCards = board.locator("[data-phase=rolling]");
  while (loadCount < 3) expect(await rollingCards.textContent()).toBe(otherName);
  await board.unroute("**/graphql");
  await server.execute(AddParticipantsDocument, { activityId, participants: [{ ref: "late", name: "Late Guest" }] });
  const readRollingNames = async () => (await rollingCards.textContent()) ?? "";
  const pollOptions = { intervals: [70] };
  await expect.poll(readRollingNames, pollOptions).toBe("Late Guest");
  // This change falls within the interval that throttles reloads.
  await server.execute(UpdateActivityDocument, { input: { activityId, maskNames: true } });
  await expect.poll(readRollingNames, pollOptions).toBe("L*** G***");
});
