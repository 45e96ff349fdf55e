import { locateDrawnNames } from "./support/board";
import { DeliveriesDocument } from "./support/generated";
import { createPublishedActivity } from "./support/activity";
import { auditPage, expect, originKeys, phone, projector, test } from "./support/test";

for (const origin of originKeys) {
  test(`a guest joins, wins and claims, on ${origin}`, async ({ server, openPage }) => {
    const activity = await createPublishedActivity(server, { seats: [1, 3, 10], names: [] });
    const joinPath = await activity.openJoining();
    const board = await openPage(server[origin] + activity.hostBoardPath, projector);
    await expect(board.getByRole("img", { name: joinPath })).toBeVisible();

    const guest = await openPage(server[origin] + joinPath, phone);
    expect(await guest.evaluate(() => isSecureContext)).toBe(origin === "url");
    await guest.getByRole("textbox", { name: "Your name" }).fill("林小雨");
    await auditPage(guest, "join");
    await guest.keyboard.press("Enter");
    await expect(guest.getByText("You're in")).toBeVisible();
    await expect(board.getByText("1 in the draw")).toBeVisible();
    await auditPage(board, "board-lobby");

    const ticket = await guest.locator("code").innerText();
    await guest.reload();
    await expect(guest.locator("code")).toHaveText(ticket);
    await auditPage(guest, "join-ticket");

    expect(await activity.drawAndWait(0)).toMatchObject([{ name: "林小雨", ticket }]);
    await expect(locateDrawnNames(board)).toHaveText(["林小雨"]);
    await expect(guest.getByText("You won!")).toBeVisible();
    await auditPage(guest, "join-won");

    await guest.getByRole("link", { name: "Claim your prize" }).press("Enter");
    await guest.getByRole("textbox", { name: "Address" }).fill("1 Sample Street");
    await auditPage(guest, "claim");
    await guest.getByRole("button", { name: "Claim prize" }).press("Enter");
    await expect(guest.getByRole("status")).toContainText("Claimed.");
    const { claims } = await server.execute(DeliveriesDocument, { activityId: activity.activityId });
    expect(claims.nodes).toEqual([{ status: "CLAIMED", delivery: { address: "1 Sample Street" } }]);
  });
}

test("a guest whose details do not match the roster sees the error in Chinese", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { name: "年会抽奖", seats: [1], names: ["林小雨", "周明轩"] });
  const joinPath = await activity.openJoining({ mode: "ROSTER", asks: ["REF"] });
  const guest = await openPage(server.insecureUrl + joinPath, { ...phone, locale: "zh-CN" });
  await guest.getByLabel("姓名").fill("林小雨");
  await guest.getByLabel("工号").fill("E2");
  await guest.keyboard.press("Enter");
  await expect(guest.getByRole("alert")).toContainText("名单上没有符合这些信息的人");
  await auditPage(guest, "join-rejected-zh");

  await guest.getByLabel("工号").fill("E1");
  await guest.keyboard.press("Enter");
  await expect(guest.getByText("报名成功")).toBeVisible();
  await guest.getByRole("button", { name: "English" }).tap();
  await expect(guest.getByText("You're in")).toBeVisible();
});

test("a board without a host token does not show the join link", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [1, 3, 10], names: ["Maya Iyer"] });
  await activity.openJoining();
  const board = await openPage(server.url + activity.boardPath, phone);
  await expect(board.getByText("1 in the draw")).toBeVisible();
  await auditPage(board, "board-lobby-phone");
  await expect(board.getByText("Scan to join")).toBeHidden();
});

test("an invalid link shows an error", async ({ server, openPage }) => {
  for (const path of ["/join/nothing", "/claim/nothing", "/board/nothing"]) {
    const page = await openPage(server.url + path, phone);
    await expect(page.getByRole("alert")).toContainText("This link doesn't lead to");
  }
  for (const path of ["/me#token=nothing", "/remote/1#token=nothing"]) {
    const page = await openPage(server.url + path, phone);
    await expect(page.getByRole("alert")).toContainText("This link has expired or is not valid");
  }
});
