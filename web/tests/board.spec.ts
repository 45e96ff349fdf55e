import type { Page } from "@playwright/test";
import { RotateBoardKeyDocument, UpdateActivityDocument, UpdateShowDocument } from "./support/generated";
import { getNames, locateDrawnNames, locateTierWinners } from "./support/board";
import { createPublishedActivity, generateGuestNames } from "./support/activity";
import { auditPage, expect, phone, projector, test } from "./support/test";

const longNames = [
  "Maximiliana Wolfeschlegelsteinhausen-Bergerdorff de la Santísima Trinidad",
  "阿卜杜热合曼·买买提艾力·吐尔逊江",
];

/** Returns the names that overflow their card or the viewport, or whose font is smaller than minFontSizePx. */
const findIllegibleNames = (board: Page, minFontSizePx: number) =>
  locateDrawnNames(board).evaluateAll(
    (names, minFontSize) =>
      names
        .filter((name) => {
          const card = name.closest("li") ?? name;
          const [nameRect, cardRect] = [name.getBoundingClientRect(), card.getBoundingClientRect()];
          const overflowsCard =
            nameRect.top < cardRect.top - 1 ||
            nameRect.bottom > cardRect.bottom + 1 ||
            card.scrollWidth > card.clientWidth;
          const isOffScreen =
            cardRect.top < 0 || cardRect.left < 0 || cardRect.bottom > innerHeight || cardRect.right > innerWidth;
          return overflowsCard || isOffScreen || parseFloat(getComputedStyle(name).fontSize) < minFontSize;
        })
        .map((name) => name.textContent),
    minFontSizePx,
  );

/** Returns the left edge of each row of cards. */
const listRowStarts = (board: Page) =>
  locateDrawnNames(board).evaluateAll((names) =>
    names
      .map((name) => (name.closest("li") ?? name).getBoundingClientRect())
      .filter((rect, index, rects) => rect.top !== rects[index - 1]?.top)
      .map(({ left }) => left),
  );

test("a board reconnects after a server restart and does not replay a reveal", async ({
  emptyServer: server,
  openPage,
}) => {
  const activity = await createPublishedActivity(server, { seats: [1, 3], names: generateGuestNames(20) });
  const board = await openPage(server.url + activity.hostBoardPath, projector);
  const stage = board.getByRole("region", { name: "Stage" });
  await expect(stage).toContainText("20 in the draw");
  const firstWinners = getNames(await activity.drawAndWait(1));
  await expect(locateDrawnNames(board)).toHaveText(firstWinners);
  await expect(board.locator("[data-phase=static]")).toBeVisible();

  await board.keyboard.press("ArrowLeft");
  await expect(stage).toContainText("Up next: 1 winner");
  await auditPage(board, "board-up-next");
  await board.keyboard.press("Space");
  await expect(stage).toContainText("Drawing 1 winner");

  await server.stop("SIGKILL");
  const offlineAlert = board.getByRole("alert").filter({ hasText: "Offline" });
  await expect(offlineAlert).toBeVisible();
  await auditPage(board, "board-offline");
  await server.start();
  await expect(offlineAlert).toBeHidden();
  const secondBoard = await openPage(server.url + activity.boardPath, projector);
  for (const page of [board, secondBoard]) {
    await expect(page.getByRole("status")).toContainText("Drawing 1 winner");
    await expect(locateTierWinners(page, "Second Prize")).toHaveText(firstWinners);
  }

  await board.keyboard.press("Space");
  await expect(locateDrawnNames(secondBoard)).toHaveCount(1);
  const lastWinners = getNames((await activity.fetchResults()).winners).slice(3);
  await expect(locateDrawnNames(board)).toHaveText(lastWinners);

  await secondBoard.reload();
  await expect(locateDrawnNames(secondBoard)).toHaveText(lastWinners);
  expect(await secondBoard.getByRole("list", { name: "Just drawn" }).getAttribute("data-phase")).toBe("static");
});

test("a name that contains HTML is rendered as text", async ({ server, openPage }) => {
  const name = `<img src=x onerror="document.title='run'"><b>Eve</b>`;
  const activity = await createPublishedActivity(server, { name: "<i>Party</i>", seats: [1], names: [name] });
  const board = await openPage(server.url + activity.boardPath, projector);
  const remote = await openPage(server.url + activity.remotePath, phone);
  await activity.drawAndWait(0);
  await expect(locateDrawnNames(board)).toHaveText([name]);
  await expect(remote.getByText(name, { exact: true })).toBeVisible();
  for (const page of [board, remote]) {
    await expect(page).toHaveTitle("<i>Party</i>");
    await expect(page.locator("img[src=x], b, i")).toHaveCount(0);
  }
});

test("maskNames applies to the roll animation and to the winners", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, {
    seats: [1],
    names: ["Greta Novak", "Greta Rossi"],
    maskNames: true,
  });
  await server.execute(UpdateShowDocument, { input: { activityId: activity.activityId, look: "PLAIN" } });
  const board = await openPage(server.url + activity.hostBoardPath, { ...projector, reducedMotion: "no-preference" });
  await expect(board.getByText("2 in the draw")).toBeVisible();
  await board.keyboard.press("ArrowRight");
  await expect(board.getByRole("status")).toContainText("Up next");
  await board.keyboard.press("Space");
  await expect(board.locator("[data-phase=rolling]")).toContainText(/G.*\*/);
  await activity.drawAndWait(0);
  await expect(locateDrawnNames(board)).toContainText([/G.*\*/]);
  await expect(board.locator("body")).not.toContainText(/Novak|Rossi/);
});

for (const [locale, viewport] of [
  ["en-US", projector.viewport],
  ["zh-CN", { width: 1024, height: 768 }],
] as const) {
  test(`150 winners are paged legibly at ${viewport.width}x${viewport.height}, in ${locale}`, async ({
    server,
    openPage,
  }) => {
    const activity = await createPublishedActivity(server, {
      seats: [150],
      names: [...longNames, ...generateGuestNames(148)],
    });
    const winners = getNames(await activity.drawAndWait(0));
    const board = await openPage(server.url + activity.boardPath, { viewport, locale });
    await board.clock.install();
    await board.reload();
    await locateDrawnNames(board).first().hover();
    await auditPage(board, `board-150-${locale}`);
    const shownNames = new Set<string>();
    await expect
      .poll(async () => {
        expect(await findIllegibleNames(board, viewport.height * 0.025 - 0.01)).toEqual([]);
        // A card that spans columns must leave no gap in the row before it.
        const rowStarts = await listRowStarts(board);
        for (const rowStart of rowStarts.slice(0, -1)) expect(rowStart).toBeCloseTo(rowStarts[0] ?? 0, -1);
        for (const name of await locateDrawnNames(board).allTextContents()) shownNames.add(name);
        await board.clock.fastForward(9000);
        return shownNames;
      })
      .toEqual(new Set(winners));

    // The second test holds the phone sideways.
    const phoneViewport = locale === "en-US" ? phone.viewport : { width: 844, height: 390 };
    const phoneBoard = await openPage(server.url + activity.boardPath, { ...phone, viewport: phoneViewport, locale });
    await expect(locateDrawnNames(phoneBoard)).toHaveText(winners);
    await expect(locateDrawnNames(phoneBoard).first()).toHaveCSS("font-size", "18.4px");
    await auditPage(phoneBoard, `board-150-phone-${locale}`);
  });
}

test("one long name is legible in every theme", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1, 3, 10], names: longNames });
  const board = await openPage(server.url + activity.boardPath, projector);
  // Nobody wins twice, so drawing one name at a time shows every name.
  for (const tierIndex of longNames.keys()) {
    const winners = getNames(await activity.drawAndWait(tierIndex, 1));
    await expect(locateDrawnNames(board)).toHaveText(winners.slice(-1));
    await expect.poll(() => findIllegibleNames(board, 56)).toEqual([]);
  }
  for (const theme of ["FESTIVE", "AURORA", "DAYLIGHT", "MIDNIGHT"] as const) {
    await server.execute(UpdateActivityDocument, { input: { activityId: activity.activityId, theme } });
    await expect(board.locator(`[data-theme=${theme}]`)).toBeVisible();
    await auditPage(board, `board-${theme}`);
  }
});

test("a board loads the organiser's pictures from its own origin", async ({ server, openPage }) => {
  const iconPage = await openPage(`${server.url}/icon.svg`, { viewport: { width: 300, height: 200 } });
  const pictureId = await server.uploadPicture(new Uint8Array(await iconPage.screenshot()));
  const { activityId, boardPath: path } = await createPublishedActivity(server, {
    seats: [1],
    names: [],
    pictureIds: [pictureId],
  });
  await server.execute(UpdateActivityDocument, { input: { activityId, logoId: pictureId, backgroundId: pictureId } });

  const board = await openPage(server.insecureUrl + path, projector);
  const getImageWidths = () =>
    board.locator("img").evaluateAll((images: HTMLImageElement[]) => images.map((image) => image.naturalWidth));
  await expect.poll(getImageWidths).toEqual([300, 300]);
  await expect(board.locator("[data-theme]")).toHaveCSS("background-image", /url\("http:\/\/venue\.test/);
  await auditPage(board, "board-pictures");
});

test("a board shows an error after its key is rotated", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1], names: generateGuestNames(2) });
  const board = await openPage(server.url + activity.boardPath, phone);
  await expect(board.getByText("2 in the draw")).toBeVisible();
  await server.execute(RotateBoardKeyDocument, { activityId: activity.activityId });
  await expect(board.getByRole("alert")).toContainText("its link was replaced");
});
