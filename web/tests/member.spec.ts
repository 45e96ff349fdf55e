import type { Page } from "@playwright/test";
import {
  CreateCampaignDocument,
  CreateTaskDocument,
  SetClockDocument,
  SetEntryPriceDocument,
  SignInDocument,
  UpdateRulesDocument,
} from "./support/generated";
import { createPublishedActivity } from "./support/activity";
import { auditPage, expect, phone, projector, test } from "./support/test";

const locateBalance = (page: Page) => page.getByRole("definition").first();

test("a member signs in, signs in retroactively, buys a draw entry and wins", async ({
  emptyServer: server,
  openPage,
}) => {
  const token = server.signToken("ada");
  const setClockToDay = (day: number) => server.execute(SetClockDocument, { now: `2031-03-${day}T12:00:00Z` });
  const rules = {
    signInPoints: 10,
    dailyRewards: [],
    streakRewards: [{ days: 7, points: 50 }],
    retroactivePrices: [15],
  };
  await server.execute(UpdateRulesDocument, { input: rules });
  await setClockToDay(10);
  const campaign = { title: "Spring week", startsOn: "2031-03-10", endsOn: "2031-03-20", gift: { points: 100 } };
  await server.execute(CreateCampaignDocument, { input: { ...campaign, condition: "IN_TOTAL", days: 8 } });
  const task = { title: "Read today's tip", points: 5, selfReported: true };
  await server.execute(CreateTaskDocument, { input: { ...task, kind: "DAILY", payout: "ON_CLAIM" } });
  const activity = await createPublishedActivity(server, { seats: [1], names: [] });
  await server.execute(SetEntryPriceDocument, { input: { activityId: activity.activityId, price: 20 } });
  for (const day of [10, 11, 12]) {
    await setClockToDay(day);
    await server.execute(SignInDocument, {}, token);
  }
  await setClockToDay(14);

  const link = `${server.url}/me#token=${token}`;
  const page = await openPage(link, { ...phone, timezoneId: "UTC" });
  const desktopPage = await openPage(link, { ...projector, locale: "zh-CN", timezoneId: "UTC" });
  await expect(locateBalance(desktopPage)).toHaveText("30");

  await test.step("sign in", async () => {
    await page.getByRole("button", { name: "Sign in for 10 points" }).press("Enter");
    await expect(page.getByRole("heading", { name: "1-day streak" })).toBeVisible();
    await expect(locateBalance(page)).toHaveText("40");
    await expect(locateBalance(desktopPage)).toHaveText("40");
  });

  await test.step("sign in retroactively, by keyboard", async () => {
    await page.getByRole("button", { name: "March 13: missed" }).press("Enter");
    await expect(page.getByRole("button", { name: "Pay 15 points" })).toBeFocused();
    await auditPage(page, "member-make-up");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { name: "5-day streak" })).toBeVisible();
    await expect(page.getByRole("img", { name: "March 13: made up" })).toBeVisible();
    await expect(locateBalance(page)).toHaveText("25");
    await expect(page.getByRole("tabpanel").getByRole("listitem").first()).toContainText(/Make-up.*-15/);
  });

  await test.step("complete a task", async () => {
    await page.getByRole("button", { name: "I did it" }).tap();
    await page.getByRole("button", { name: "Collect" }).tap();
    await expect(locateBalance(page)).toHaveText("30");
    await expect(page.getByRole("region", { name: "Campaigns" })).toContainText("4 / 8");
  });

  await test.step("buy an entry and win", async () => {
    await page.getByRole("link", { name: "Shop" }).tap();
    await page.getByRole("button", { name: "Year-End Party: 20 points" }).tap();
    await page.getByRole("button", { name: "Pay 20 points" }).dblclick();
    await expect(locateBalance(page)).toHaveText("10");
    await page.goBack();
    await activity.drawAndWait(0);
    await page.getByRole("tab", { name: "Inbox 1" }).tap();
    await expect(page.getByRole("tabpanel")).toContainText("A weekend in Kyoto");
    await auditPage(page, "member");
    await auditPage(desktopPage, "member-wide-zh");
    await page.getByRole("tab", { name: "Wins" }).tap();
    await page.getByRole("link", { name: "Claim", exact: true }).tap();
    await expect(page.getByRole("heading", { name: "A weekend in Kyoto" })).toBeVisible();
  });

  await test.step("page through the ledger", async () => {
    for (const day of [15, 16]) {
      await setClockToDay(day);
      await server.execute(SignInDocument, {}, token);
    }
    const entries = desktopPage.getByRole("tabpanel").getByRole("listitem");
    await expect(locateBalance(desktopPage)).toHaveText("80");
    await expect(entries).toHaveCount(8);
    await desktopPage.getByRole("button", { name: "查看更多" }).click();
    await expect(entries).toHaveCount(10);
  });
});
