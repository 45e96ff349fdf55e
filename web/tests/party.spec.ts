import { createPublishedActivity, requireValue } from "./support/activity";
import {
  PairHostDocument,
  ReplaceJoinLinkDocument,
  RevokeHostKeyDocument,
  VoidDrawDocument,
} from "./support/generated";
import { auditPage, expect, phone, projector, test } from "./support/test";

test("a paired remote shows full names, adds a bonus prize, and voids only the draw that it saw", async ({
  server,
  openPage,
}) => {
  const activity = await createPublishedActivity(server, {
    seats: [1],
    names: ["Greta Novak"],
    maskNames: true,
    refInLabel: true,
  });
  const { activityId } = activity;
  await activity.openJoining();
  await activity.drawAndWait(0);
  const { createApiKey } = await server.execute(PairHostDocument, {
    pairing: { activityId, canVoid: true, canAddSurprise: true },
  });
  const remote = await openPage(`${server.url}/remote/${activityId}#token=${requireValue(createApiKey.secret)}`, phone);
  const tapButton = (name: string) => remote.getByRole("button", { name }).tap();
  const absentButtons = remote.getByRole("button", { name: "Absent: Greta Novak" });
  await expect(absentButtons).toHaveCount(1);
  await expect(remote.getByText("First Prize · E1")).toBeVisible();

  await tapButton("Add a surprise prize");
  await remote.getByRole("textbox", { name: "Prize", exact: true }).fill("The boss's umbrella");
  await remote.getByLabel("Previous winners can win it too").check();
  await auditPage(remote, "remote-surprise");
  await tapButton("Add it and put it on stage");
  await expect(remote.getByText("1 of 1 can still win")).toBeVisible();

  await tapButton("Void the last draw");
  await expect(remote.getByText("First Prize × 1 · Greta Novak")).toBeVisible();
  await tapButton("Start the roll");
  await tapButton("Draw 1 winner");
  await expect(absentButtons).toHaveCount(2);
  await remote.getByLabel("Reason").fill("Wrong tier");
  await tapButton("Void this draw");
  await expect(remote.getByRole("alert")).toContainText("another draw since");
  await auditPage(remote, "remote-stale-void");

  await tapButton("Keep the draw");
  await tapButton("Void the last draw");
  await remote.getByLabel("Reason").fill("Wrong tier");
  await tapButton("Void this draw");
  await expect(absentButtons).toHaveCount(1);
  expect((await activity.fetchResults()).draws.map(({ status }) => status)).toEqual(["VOIDED", "COMPLETED"]);

  await tapButton("Stop new joins");
  await expect(remote.getByRole("button", { name: "Allow joins" })).toBeVisible();
  await server.execute(RevokeHostKeyDocument, { apiKeyId: requireValue(createApiKey.apiKey).id });
  await expect(remote.getByRole("alert")).toContainText("This link has expired");
});

test("a ticket survives a replaced link and the last draw, and verifies the draw in one tap", async ({
  server,
  openPage,
}) => {
  const activity = await createPublishedActivity(server, { name: "年会抽奖", seats: [1], names: [] });
  const joinUrl = server.insecureUrl + (await activity.openJoining());
  const guest = await openPage(joinUrl, { ...phone, locale: "zh-CN" });
  await guest.getByRole("textbox", { name: "姓名" }).fill("林小雨");
  await guest.keyboard.press("Enter");
  await expect(guest.getByText("报名成功")).toBeVisible();

  const board = await openPage(server.url + activity.hostBoardPath, projector);
  await expect(board.getByText("Scan to join")).toBeVisible();

  await server.execute(ReplaceJoinLinkDocument, { activityId: activity.activityId });
  await activity.drawAndWait(0);
  await expect(guest.getByText("恭喜中奖")).toBeVisible();
  await expect(board.getByText("Scan for your ticket")).toBeVisible();
  await expect(board.getByRole("img", { name: new URL(joinUrl).pathname })).toBeHidden();
  const badgeCode = await board.getByRole("button", { name: "Proof" }).locator("code").innerText();
  await board.keyboard.press("ArrowRight");
  await expect(board.getByRole("region", { name: "Stage" })).toBeHidden();
  await expect(board.getByText("Scan for your ticket")).toBeVisible();
  await auditPage(board, "board-overview-join-code");
  await board.close();
  await guest.reload();
  await expect(guest.getByText("恭喜中奖")).toBeVisible();
  expect(guest.workers()).toHaveLength(0);

  await guest.getByRole("button", { name: "验证抽奖" }).tap();
  await expect(guest.getByRole("status")).toContainText((await activity.fetchResults()).chainHead.slice(0, 8));
  await expect(guest.getByRole("status")).toContainText(badgeCode);
  await expect(guest.getByText("在第 1 轮中奖。")).toBeHidden();
  await guest.getByText("查看此票号是否中奖").tap();
  await expect(guest.getByText("在第 1 轮中奖。")).toBeVisible();
  await auditPage(guest, "join-verified-zh");
  await server.execute(VoidDrawDocument, { drawId: requireValue((await activity.fetchResults()).draws[0]).id });
  await expect(guest.getByRole("status")).toBeEmpty();

  await guest.route("**/receipts/*", async (route) => {
    const response = await route.fetch({ url: activity.receiptUrl });
    await route.fulfill({ response, body: (await response.text()).replace('"count": 1', '"count": 2') });
  });
  await guest.getByRole("button", { name: "English" }).tap();
  await guest.getByRole("button", { name: "Check the draw" }).tap();
  await expect(guest.getByRole("status")).toContainText("The receipt does not hold");

  const stranger = await openPage(joinUrl, phone);
  await expect(stranger.getByRole("alert")).toContainText("This link doesn't lead to");
});
