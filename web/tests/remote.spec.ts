import type { Page } from "@playwright/test";
import { getNames, locateDrawnNames, locateTierWinners } from "./support/board";
import { createPublishedActivity, generateGuestNames, requireValue } from "./support/activity";
import { auditPage, expect, originKeys, phone, projector, test } from "./support/test";

for (const origin of originKeys) {
  test(`a host draws and replaces a winner from a phone, on ${origin}`, async ({ server, openPage }) => {
    const activity = await createPublishedActivity(server, { seats: [1, 3], names: generateGuestNames(30) });
    const board = await openPage(server[origin] + activity.boardPath, projector);
    const remote = await openPage(server[origin] + activity.remotePath, phone);

    await remote.getByRole("button", { name: "Second Prize" }).tap();
    await remote.getByRole("button", { name: "Fewer" }).tap();
    await remote.getByRole("button", { name: "Start the roll" }).tap();
    await expect(board.getByRole("status")).toContainText("Drawing 2 winners");
    expect(remote.url()).not.toContain("token");

    await remote.getByRole("button", { name: "Draw 2 winners" }).dblclick();
    await expect(locateDrawnNames(board)).toHaveCount(2);
    await expect(remote.getByRole("button", { name: "Start the roll" })).toBeEnabled();
    const { draws, winners } = await activity.fetchResults();
    expect(draws).toHaveLength(1);
    await auditPage(remote, "remote");

    const absentName = requireValue(winners[0]).name;
    await remote.getByRole("button", { name: `Absent: ${absentName}` }).tap();
    await auditPage(remote, "remote-absent");
    await remote.getByRole("button", { name: "Redraw this seat" }).tap();
    await expect(board.getByRole("list", { name: "Just drawn" })).toContainText(`replaces ${absentName}`);
    await expect(locateDrawnNames(board)).toBeVisible();
    const remainingWinners = getNames((await activity.fetchResults()).winners);
    expect(remainingWinners).not.toContain(absentName);
    await expect(locateTierWinners(board, "Second Prize")).toHaveText(remainingWinners);
    await auditPage(board, "board-replacement");

    await remote.getByRole("button", { name: "Show the overview" }).tap();
    await expect(board.getByRole("region", { name: "Stage" })).toBeHidden();
    await expect(board.getByText(`Forfeited · ${absentName}`)).toBeVisible();
    await auditPage(board, "board-overview");
  });
}

test("a host runs a draw by keyboard", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [5], names: generateGuestNames(9) });
  const remote = await openPage(server.url + activity.remotePath);
  await expect(remote.getByText("9 of 9 can still win")).toBeVisible();
  await remote.keyboard.press("ArrowRight");
  await expect(remote.getByLabel("Winners in this draw")).toHaveValue("5");
  await remote.keyboard.press("3");
  await expect(remote.getByLabel("Winners in this draw")).toHaveValue("3");
  for (const buttonName of ["Start the roll", "Draw 3 winners"]) {
    await expect(remote.getByRole("button", { name: buttonName })).toBeEnabled();
    await remote.keyboard.press("Space");
  }
  await expect(remote.getByRole("button", { name: "Absent:" })).toHaveCount(3);
});

test("a roll yields one draw, through a stalled socket, a lost response and a second host", async ({
  server,
  openPage,
}) => {
  const activity = await createPublishedActivity(server, { seats: [8], names: generateGuestNames(9) });
  let isStalled = false;
  async function openRemote() {
    const page = await openPage(server.url + activity.remotePath, phone);
    await page.routeWebSocket("**/graphql", (socket) => {
      socket.connectToServer().onMessage((message) => !isStalled && socket.send(message));
    });
    await page.reload();
    return page;
  }
  const [remote, secondRemote] = [await openRemote(), await openRemote()];
  const locateDrawButton = (page: Page) => page.getByRole("button", { name: "Draw 2 winners" });
  await remote.getByRole("button", { name: "First Prize" }).tap();
  await expect(remote.getByLabel("Winners in this draw")).toHaveValue("8");
  await remote.getByLabel("Winners in this draw").fill("2");
  await remote.getByRole("button", { name: "Start the roll" }).tap();
  for (const page of [remote, secondRemote]) await expect(locateDrawButton(page)).toBeEnabled();

  isStalled = true;
  await remote.route("**/graphql", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await locateDrawButton(remote).tap();
  await expect(remote.getByText("The server can't be reached")).toBeVisible();
  await remote.unrouteAll({ behavior: "wait" });
  for (const page of [remote, remote, secondRemote]) {
    const response = page.waitForResponse((reply) => reply.request().postData()?.includes("DrawPrize") ?? false);
    await locateDrawButton(page).tap();
    expect(await (await response).json()).toMatchObject({ data: { drawPrize: { userErrors: [] } } });
  }
  expect((await activity.fetchResults()).draws).toHaveLength(1);

  await expect(remote.getByText("Offline")).toBeInViewport();
  await auditPage(remote, "remote-offline");
  isStalled = false;
  await expect(remote.getByText("Offline")).toBeHidden();
  await expect(remote.getByRole("button", { name: "Absent:" })).toHaveCount(2);
});

test("an unanswered request times out, and its notice clears on recovery", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1], names: generateGuestNames(2) });
  const remote = await openPage(server.url + activity.remotePath, phone);
  const tierButton = remote.getByRole("button", { name: "First Prize" });
  await expect(tierButton).toBeVisible();
  let isAnswering = false;
  await remote.route("**/graphql", (route) => isAnswering && route.continue());
  await tierButton.tap();
  const notice = remote.getByText("The server can't be reached");
  await expect(notice).toBeVisible();
  await expect(tierButton).toBeEnabled();
  isAnswering = true;
  await expect(notice).toBeHidden();
});

test("a user error scrolls into view on a phone", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [3, 1, 1], names: generateGuestNames(1) });
  const remote = await openPage(server.url + activity.remotePath, { ...phone, viewport: { width: 320, height: 480 } });
  await remote.getByRole("button", { name: "First Prize" }).tap();
  // The keyboard does not scroll the page, whereas a tap scrolls its target into view.
  for (const buttonName of ["Start the roll", "Draw 3 winners"]) {
    await expect(remote.getByRole("button", { name: buttonName })).toBeEnabled();
    await remote.keyboard.press("PageDown");
  }
  await expect(remote.getByRole("alert")).toBeInViewport();
});

test("the second tap of a double tap on Absent has no target", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [9], names: generateGuestNames(9) });
  const absentName = requireValue((await activity.drawAndWait(0))[4]).name;
  const remote = await openPage(server.url + activity.remotePath, phone);
  // Hit-test every button right after the click, wherever the page has scrolled to.
  const tappableButtons = await remote
    .getByRole("button", { name: `Absent: ${absentName}` })
    .evaluate(async (button: HTMLElement) => {
      button.click();
      await Promise.resolve();
      return [...document.querySelectorAll("button")]
        .filter((candidate) => {
          const { x, y, width, height } = candidate.getBoundingClientRect();
          return candidate.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        })
        .map(({ textContent }) => textContent);
    });
  expect(tappableButtons).toEqual([]);
  await expect(remote.getByText(`${absentName} will lose the prize`)).toBeVisible();
  await expect(remote.getByRole("button", { name: "Absent:", disabled: true })).toHaveCount(8);
  await remote.getByRole("button", { name: "Keep the winner" }).tap();
  await expect(remote.getByRole("button", { name: "Absent:", disabled: false })).toHaveCount(9);
});

test("a host retries a failed draw, then cancels it", async ({ server, openPage }) => {
  // The server has no drand relay configured, so the draw cannot complete.
  const activity = await createPublishedActivity(server, { seats: [2], names: generateGuestNames(4), method: "DRAND" });
  const drawId = await activity.requestDraw(0);
  const remote = await openPage(server.url + activity.remotePath, phone);
  await expect(remote.getByRole("region", { name: "Unfinished draws" })).toContainText(/drand|beacon/i);
  await auditPage(remote, "remote-failed-draw");
  const retryResponse = remote.waitForResponse(
    (response) => response.request().postData()?.includes("RetryDraw") ?? false,
  );
  await remote.getByRole("button", { name: "Retry" }).tap();
  expect(await (await retryResponse).json()).toMatchObject({ data: { retryDraw: { userErrors: [] } } });

  await remote.getByRole("button", { name: "Cancel" }).tap();
  await expect(remote.getByRole("button", { name: "First Prize" })).toContainText("2 left");
  expect((await activity.fetchResults()).draws).toEqual([{ id: drawId, status: "CANCELLED" }]);
});

test("a host selects the winner of a manual draw, and the board shows the method", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, {
    seats: [1],
    names: [...generateGuestNames(20), "Zelda Quill"],
    method: "MANUAL",
  });
  const board = await openPage(server.url + activity.boardPath, projector);
  const remote = await openPage(server.url + activity.remotePath, phone);
  await remote.getByRole("button", { name: "First Prize" }).tap();
  await remote.getByLabel("Find the winners by name").fill("zelda");
  await remote.getByRole("button", { name: "Zelda Quill" }).tap();
  await auditPage(remote, "remote-manual");
  await remote.getByRole("button", { name: "Announce 1 winner" }).tap();
  await expect(locateDrawnNames(board)).toHaveText(["Zelda Quill"]);
  await expect(board.getByRole("banner")).toContainText("Winners chosen by the organiser");
});
