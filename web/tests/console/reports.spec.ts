import { CreateCampaignDocument, CreateTaskDocument, SetClockDocument, SignInDocument } from "../support/generated";
import { auditPage, expect, phone } from "../support/test";
import { test } from "./console";
import {
  BuySampleRewardsDocument,
  CreateSampleRewardsDocument,
  GrantPointsDocument,
  ReportTaskProgressDocument,
  SpendPointsDocument,
  UpdateProfileDocument,
} from "./generated";

test("staff read and export the reports, and a member finds their rank", async ({ admin, openPage }) => {
  const { server, page } = admin;
  const setClockToDay = (day: number) => server.execute(SetClockDocument, { now: `2031-03-${day}T12:00:00Z` });
  const grantPoints = (memberId: string, amount: number, expiresOn?: string) =>
    server.execute(GrantPointsDocument, {
      input: { memberId, amount, expiresOn, reason: "Order", idempotencyKey: memberId },
    });
  await setClockToDay(10);
  await server.execute(UpdateProfileDocument, { input: { memberId: "ada", displayName: "Ada <b>" } });
  await server.execute(CreateTaskDocument, { input: { title: "Read", kind: "DAILY", points: 5 } });
  await server.execute(CreateCampaignDocument, {
    input: {
      title: "Two days",
      startsOn: "2031-03-10",
      endsOn: "2031-03-11",
      condition: "IN_TOTAL",
      steps: [
        { days: 1, gift: { freezes: 1 } },
        { days: 2, gift: { points: 100 } },
      ],
    },
  });
  await grantPoints("dormant", 70, "2031-03-10");
  await Promise.all(Array.from({ length: 20 }, (_, index) => grantPoints(`buyer-${index}`, 20)));
  for (const [day, memberIds] of [
    [10, ["ada"]],
    [11, ["ada", "bo"]],
  ] as const) {
    await setClockToDay(day);
    for (const memberId of memberIds) await server.execute(SignInDocument, {}, server.signToken(memberId));
    await server.execute(ReportTaskProgressDocument, {
      input: { memberId: "ada", taskId: "1", idempotencyKey: `${day}` },
    });
  }
  await server.execute(SpendPointsDocument, {
    input: { memberId: "ada", amount: 45, reason: "Coupon", idempotencyKey: "coupon" },
  });
  await page.reload();

  await test.step("points, with the expiry of a member who never returned", async () => {
    await admin.openMenuLink("Reports");
    const stats = page.getByRole("definition");
    await expect(stats).toHaveText(["610", "45", "0", "70", "0", "495"], { timeout: 30_000 });
    await expect(admin.getRow("Expiry")).toContainText("70");
    await admin.auditPage("reports-points");

    await page.getByLabel("From", { exact: true }).fill("2031-03-12");
    await expect(page.getByText("Choose a last day on or after the first.")).toBeVisible();
    await page.getByLabel("From", { exact: true }).fill("2031-03-11");
    await expect(stats).toHaveText(["125", "45", "0", "70", "0", "495"]);
    const file = await admin.captureDownload(() => admin.clickMenuItem("Export as CSV"));
    expect(file.toString()).toContain("2031-03-11,2031-03-11,485,125,45,0,70,0,495,0");
    await page.getByLabel("Date range").selectOption("This month");
  });

  await test.step("the ledger", async () => {
    await admin.openTab("Ledger");
    await expect(page.getByText("Page 1 · 29 in all")).toBeVisible();
    await page.getByLabel("Kind").selectOption("Spend");
    await expect(page.getByRole("row")).toHaveCount(2);
    await expect(admin.getRow("Coupon")).toContainText("Ada <b>");
    await admin.auditPage("reports-ledger");
    const file = await admin.captureDownload(() => admin.clickMenuItem("Export as CSV"));
    expect(file.toString().trim().split("\n").slice(1)).toEqual([expect.stringContaining("ada,SPEND,-45")]);
  });

  await test.step("tasks, campaigns, streaks and leaderboards", async () => {
    await admin.openTab("Tasks and campaigns");
    await expect(admin.getRow("Read").getByRole("cell").last()).toHaveText("2");
    await expect(admin.getRow("Two days")).toContainText("1 day: 2 members (100%)2 days: 1 member (50%)");
    await admin.auditPage("reports-completion");
    // The chart has six colors.
    for (const taskId of ["2", "3", "4", "5", "6", "7"]) {
      await server.execute(CreateTaskDocument, { input: { title: `Task ${taskId}`, kind: "DAILY", points: 1 } });
      await server.execute(ReportTaskProgressDocument, { input: { memberId: "ada", taskId, idempotencyKey: taskId } });
    }
    await expect(async () => {
      await page.reload();
      await expect(admin.getPanel("Tasks").getByText("Others")).toBeVisible({ timeout: 5000 });
    }).toPass();
    await admin.openTab("Streaks and leaderboards");
    await expect(page.getByText("2 members with a streak")).toBeVisible();
    await page.getByText("All time").click();
    await expect(admin.getRow("dormant").getByRole("cell")).toHaveText(["2", "dormant", "70"]);
    await admin.auditPage("reports-leaderboards");
  });

  await test.step("the shop and the wheels", async () => {
    await server.execute(CreateSampleRewardsDocument, {});
    await server.execute(BuySampleRewardsDocument, { memberId: "ada" });
    await admin.openTab("Shop and wheels");
    await expect(admin.getPanel("Shop orders").getByRole("cell")).toHaveText(["Freeze", "1", "20", "0"]);
    await expect(admin.getPanel("Wheel spins").getByRole("cell")).toHaveText(["Daily wheel", "1", "1", "15", "0"]);
    await expect(admin.getPanel("What was won").getByRole("cell", { name: "100%" })).toHaveCount(1);
    await admin.auditPage("reports-rewards");
  });

  await test.step("a member outside the top 20 sees their rank, and sets their name", async () => {
    const link = `${server.url}/me#token=${server.signToken("bo")}`;
    const memberPage = await openPage(link, { ...phone, timezoneId: "UTC" });
    await memberPage.getByRole("link", { name: "Ranking" }).click();
    await memberPage.getByRole("tab", { name: "All time" }).click();
    await expect(memberPage.getByText("You are number 23 of 23.")).toBeVisible();
    const rankings = memberPage.getByRole("listitem");
    await expect(rankings.first()).toHaveText("1Ada <b>136 points");
    await expect(rankings.last()).toHaveText("23AnonymousYou10 points");
    await expect(memberPage.getByText(/buyer|dormant/)).toHaveCount(0);

    await memberPage.getByLabel("Display name").fill("Bo 李");
    await memberPage.getByRole("button", { name: "Save" }).click();
    await expect(rankings.last()).toContainText("Bo 李");
    await auditPage(memberPage, "member-leaderboard");
    await memberPage.getByLabel("Display name").clear();
    await memberPage.getByRole("button", { name: "Save" }).click();
    await expect(rankings.last()).toContainText("Anonymous");

    const chinesePage = await openPage(link, { ...phone, locale: "zh-CN", timezoneId: "UTC" });
    await chinesePage.getByRole("link", { name: "排行" }).click();
    await expect(chinesePage.getByText("你排在第 2 名，共 2 人上榜。")).toBeVisible();
    await auditPage(chinesePage, "member-leaderboard-zh");
  });

  await test.step("a name from a token is masked until its member saves it", async () => {
    await server.stop();
    await server.start("--jwt-name-claim=name");
    const token = server.signToken("cy", { name: "Cy Young" });
    await server.execute(SignInDocument, {}, token);
    const memberPage = await openPage(`${server.url}/me#token=${token}`, { ...phone, timezoneId: "UTC" });
    await memberPage.getByRole("link", { name: "Ranking" }).click();
    const ownRanking = memberPage.getByRole("listitem").filter({ has: memberPage.getByText("You", { exact: true }) });
    await expect(ownRanking).toContainText("C*** Y***");
    await expect(memberPage.getByText("other members see you as “C*** Y***”")).toBeVisible();
    await auditPage(memberPage, "member-leaderboard-masked");
    await memberPage.getByRole("button", { name: "Save" }).click();
    await expect(ownRanking).toContainText("Cy Young");
  });
});
