import type { BrowserContextOptions, Page } from "@playwright/test";
import { createPublishedActivity, requireValue } from "./support/activity";
import { locateTierWinners } from "./support/board";
import {
  EraseParticipantDocument,
  ExcludeParticipantDocument,
  ForfeitWinDocument,
  ParticipantIdsDocument,
  SetClaimDeadlineDocument,
  SetPresenceDocument,
  UpdateActivityDocument,
  VoidDrawDocument,
} from "./support/generated";
import type { Server } from "./support/server";
import { auditPage, expect, phone, projector, test } from "./support/test";

const guestName = "Greta Novak";

/** Publishes an activity whose only participant, guestName, has joined on the returned ticket page. */
async function joinAsOnlyGuest(
  server: Server,
  openPage: (url: string, device?: BrowserContextOptions) => Promise<Page>,
  options: { rehearsal?: boolean } = {},
) {
  const activity = await createPublishedActivity(server, { seats: [1, 1], names: [guestName], ...options });
  const ticket = await openPage(server.url + (await activity.openJoining({ mode: "ROSTER", asks: [] })), phone);
  await ticket.getByLabel("Your name").fill(guestName);
  await ticket.keyboard.press("Enter");
  await expect(ticket.getByText("You're in")).toBeVisible();
  const data = await server.execute(ParticipantIdsDocument, { activityId: activity.activityId });
  return { ...activity, ticket, participantId: requireValue(data.activity?.participants.nodes[0]).id };
}

test("open pages follow a draw, a void and a forfeit without a request", async ({ server, openPage }) => {
  const { ticket, activityId, ...activity } = await joinAsOnlyGuest(server, openPage);
  await server.execute(UpdateActivityDocument, { input: { activityId, winsPerPerson: 2 } });
  const board = await openPage(server.url + activity.hostBoardPath, projector);
  const remote = await openPage(server.url + activity.remotePath, phone);
  await activity.drawAndWait(1);
  // Reload, so that the earlier win comes from the initial load and shows that the load has finished.
  await Promise.all([board.reload(), remote.reload()]);
  await expect(locateTierWinners(board, "Second Prize")).toHaveText([guestName]);
  const absentButtons = remote.getByRole("button", { name: "Absent:" });
  await expect(absentButtons).toHaveCount(1);

  const requestBodies: string[] = [];
  for (const page of [board, remote, ticket])
    page.on("request", (request) => requestBodies.push(request.postData() ?? ""));
  const claimLinks = ticket.getByRole("link", { name: "Claim your prize" });
  async function expectSeatCount(firstPrizeCount: number) {
    await expect(locateTierWinners(board, "First Prize")).toHaveCount(firstPrizeCount);
    await expect(absentButtons).toHaveCount(firstPrizeCount + 1);
    await expect(claimLinks).toHaveCount(firstPrizeCount + 1);
  }

  const drawId = await activity.requestDraw(0);
  await expectSeatCount(1);
  await server.execute(SetClaimDeadlineDocument, { activityId });
  await expect(ticket.getByText("Claim it by")).toHaveCount(2);
  const voidedClaimUrl = requireValue(await claimLinks.last().getAttribute("href"));

  await server.execute(VoidDrawDocument, { drawId });
  await expectSeatCount(0);
  await expect(board.getByText("Draw voided · First Prize × 1 · Wrong tier")).toBeVisible();
  await expect(ticket.getByText(/voided this draw.*Reason: Wrong tier/)).toBeVisible();
  const voidedClaim = await openPage(voidedClaimUrl, phone);
  await expect(voidedClaim.getByRole("status")).toContainText("voided this draw");
  for (const page of [board, remote, ticket, voidedClaim])
    await expect(page.locator("body")).not.toContainText(/forfeited/i);

  const winnerId = requireValue((await activity.drawAndWait(0))[1]).id;
  await expectSeatCount(1);
  await server.execute(ForfeitWinDocument, { winnerId });
  await expectSeatCount(0);
  await expect(board.getByText(`Forfeited · ${guestName}`)).toHaveCount(1);
  await expect(ticket.getByText("This prize was forfeited. Reason: Absent")).toBeVisible();
  await auditPage(ticket, "join-lost-wins");

  // Every GraphQL request has a body.
  expect(requestBodies.filter(Boolean)).toEqual([]);
});

test("a board drops full names when masking starts, and every page drops a name when it is erased", async ({
  server,
  openPage,
}) => {
  const { ticket, activityId, participantId, ...activity } = await joinAsOnlyGuest(server, openPage);
  await activity.drawAndWait(0);
  // Voiding the later draw leaves the board with no last draw, so only its history holds the name.
  await server.execute(UpdateActivityDocument, { input: { activityId, winsPerPerson: 2 } });
  await activity.drawAndWait(1);
  await server.execute(VoidDrawDocument, { drawId: requireValue((await activity.fetchResults()).draws[0]).id });
  const board = await openPage(server.url + activity.boardPath, projector);
  const remote = await openPage(server.url + activity.remotePath, phone);
  async function expectShownName(name: string, hiddenText: string, pages = [board, remote]) {
    for (const page of pages) {
      await expect(page.getByRole("region", { name: "Winners" })).toContainText(name);
      await expect(page.locator("body")).not.toContainText(hiddenText);
    }
  }
  await expectShownName(guestName, "***");
  await server.execute(UpdateActivityDocument, { input: { activityId, maskNames: true } });
  await expectShownName("G*** N***", "Novak", [board]);
  await expectShownName(guestName, "***", [remote]);
  await server.execute(EraseParticipantDocument, { participantId });
  await expectShownName("E***", "G***", [board]);
  await expectShownName("Erased", "Novak", [remote]);
  await expect(ticket.getByLabel("Your name")).toBeVisible();
  await expect(ticket.locator("body")).not.toContainText("Novak");
});

test("a ticket says when its guest is absent or excluded", async ({ server, openPage }) => {
  const { ticket, activityId, participantId } = await joinAsOnlyGuest(server, openPage);
  const input = { activityId, participantIds: [participantId] };
  await server.execute(SetPresenceDocument, { input: { ...input, present: false } });
  await expect(ticket.getByText("You're marked absent")).toBeVisible();
  await server.execute(SetPresenceDocument, { input: { ...input, present: true } });
  await expect(ticket.getByText("You're in")).toBeVisible();
  await server.execute(ExcludeParticipantDocument, { activityId, participantId });
  await expect(ticket.getByText("has excluded this entry")).toBeVisible();
});

test("a rehearsal's pages say so, and ask for no address", async ({ server, openPage }) => {
  const { ticket, ...activity } = await joinAsOnlyGuest(server, openPage, { rehearsal: true });
  const remote = await openPage(server.url + activity.remotePath, phone);
  for (const page of [ticket, remote]) await expect(page.getByRole("banner")).toContainText("Rehearsal");
  await activity.drawAndWait(0);
  await ticket.getByRole("link", { name: "Claim your prize" }).tap();
  const claimButton = ticket.getByRole("button", { name: "Claim prize" });
  await expect(claimButton).toBeVisible();
  await expect(ticket.getByRole("banner")).toContainText("Rehearsal");
  await expect(ticket.getByRole("textbox")).toHaveCount(0);
  await auditPage(ticket, "claim-rehearsal");
  await claimButton.tap();
  await expect(ticket.getByRole("status")).toContainText("nothing will be sent");
});

test("a page's address opens in a new tab while the original is open", async ({ server, openPage }) => {
  const { remotePath } = await createPublishedActivity(server, { seats: [1], names: [guestName] });
  const memberPath = `/me#token=${server.signToken("second-tab")}`;
  for (const [path, buttonName] of [
    [remotePath, "First Prize"],
    [memberPath, /sign in/i],
  ] as const) {
    const firstTab = await openPage(server.url + path, phone);
    await expect(firstTab.getByRole("button", { name: buttonName }).first()).toBeVisible();
    const secondTab = await firstTab.context().newPage();
    await secondTab.goto(firstTab.url(), { waitUntil: "commit" });
    await expect(secondTab.getByRole("button", { name: buttonName }).first()).toBeVisible();

    const otherBrowser = await openPage(firstTab.url(), phone);
    await expect(otherBrowser.getByRole("alert")).toContainText("Open it from the original link");
  }
});
