import { createPublishedActivity, generateGuestNames } from "./support/activity";
import { startRelay } from "./support/beacon";
import { getNames, locateDrawnNames } from "./support/board";
import { Server } from "./support/server";
import { auditPage, expect, projector, test } from "./support/test";

test("a DRAND draw waits on the board for its round, then shows the winners", async ({ openPage }) => {
  const relay = await startRelay();
  const server = new Server();
  try {
    await server.start(...relay.serverFlags);
    const names = generateGuestNames(20);
    const activity = await createPublishedActivity(server, { seats: [3], names, method: "DRAND" });
    const board = await openPage(server.url + activity.boardPath, projector);
    await board.getByRole("button", { name: /^Proof/ }).click();
    await expect(board.getByText("Public randomness from drand")).toBeVisible();
    await board.keyboard.press("Escape");

    await activity.requestDraw(0, 3);
    await expect(board.getByText(/The pool is sealed\. Waiting for drand round \d+/)).toBeVisible();
    expect((await activity.fetchResults()).winners).toEqual([]);
    await auditPage(board, "board-drand-waiting");

    relay.publishRounds();
    await expect(locateDrawnNames(board)).toHaveCount(3);
    await expect(locateDrawnNames(board)).toHaveText(getNames((await activity.fetchResults()).winners));
  } finally {
    await server.destroy();
    relay.close();
  }
});
