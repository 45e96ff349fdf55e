import { createPublishedActivity, generateGuestNames, requireValue } from "./support/activity";
import {
  EndActivityDocument,
  EraseParticipantDocument,
  ForfeitWinDocument,
  ParticipantIdsDocument,
  SignInDocument,
  UpdateRulesDocument,
} from "./support/generated";
import { auditPage, expect, phone, test } from "./support/test";

test("a roll survives a killed server, and yields one draw of a whole count", async ({
  emptyServer: server,
  openPage,
}) => {
  const activity = await createPublishedActivity(server, { seats: [20], names: generateGuestNames(20) });
  const remote = await openPage(server.url + activity.remotePath, phone);
  await remote.getByRole("button", { name: "First Prize" }).tap();
  const countInput = remote.getByLabel("Winners in this draw");
  const rollButton = remote.getByRole("button", { name: "Start the roll" });
  await expect(countInput).toHaveValue("20");
  await countInput.clear();
  await countInput.pressSequentially("1.5");
  await expect(countInput).toHaveValue("1.5");
  await expect(countInput).toHaveAccessibleDescription("Enter a whole number from 1 to 20.");
  await expect(rollButton).toBeDisabled();
  await auditPage(remote, "remote-fraction");

  await countInput.fill("2");
  await rollButton.tap();
  const drawButton = remote.getByRole("button", { name: "Draw 2 winners" });
  await expect(drawButton).toBeEnabled();
  await server.stop("SIGKILL");
  await drawButton.tap();
  await expect(remote.getByText("The server can't be reached")).toBeVisible();
  await server.start();
  await drawButton.tap();
  await expect(remote.getByRole("button", { name: "Absent:" })).toHaveCount(2);
  expect((await activity.fetchResults()).draws).toHaveLength(1);

  await server.execute(EndActivityDocument, { activityId: activity.activityId });
  await expect(remote.getByRole("button", { name: "Absent:" })).toHaveCount(0);
});

test("a purchase at a stale price is refused, and the new price is offered", async ({
  emptyServer: server,
  openPage,
}) => {
  const token = server.signToken("ada");
  await server.execute(UpdateRulesDocument, { input: { signInPoints: 900, freezePrice: 100 } });
  await server.execute(SignInDocument, {}, token);
  const page = await openPage(`${server.url}/me?section=shop#token=${token}`, { ...phone, timezoneId: "UTC" });
  // A hidden page does not poll, so only the refusal can update the price.
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  await page.getByRole("button", { name: "Streak freeze: 100 points" }).tap();
  await server.execute(UpdateRulesDocument, { input: { freezePrice: 500 } });
  await page.getByRole("button", { name: "Pay 100 points" }).tap();
  await expect(page.getByRole("button", { name: "Streak freeze: 500 points" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("from 100 to 500 points");
  await page.getByRole("button", { name: "Streak freeze: 500 points" }).tap();
  await page.getByRole("button", { name: "Pay 500 points" }).tap();
  await expect(page.getByRole("definition")).toHaveText("400");
  await page.getByRole("link", { name: "Check in" }).tap();
  await expect(page.getByRole("tabpanel")).toContainText("-500");
});

test("the verify page shows that a reason was erased", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1], names: ["Yves Erasable"] });
  await server.execute(ForfeitWinDocument, { winnerId: requireValue((await activity.drawAndWait(0))[0]).id });
  const data = await server.execute(ParticipantIdsDocument, { activityId: activity.activityId });
  await server.execute(EraseParticipantDocument, {
    participantId: requireValue(data.activity?.participants.nodes[0]).id,
  });
  const buffer = Buffer.from(await (await fetch(activity.receiptUrl)).arrayBuffer());
  const page = await openPage(`${server.url}/verify`, phone);
  await page.locator("input[type=file]").setInputFiles({ name: "receipt.json", mimeType: "application/json", buffer });
  await expect(page.getByRole("status")).toContainText("The receipt holds");
  await expect(page.getByText("The reason was erased.")).toBeVisible();
});
