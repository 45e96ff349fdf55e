import { EventEmitter, once } from "node:events";
import type { Page } from "@playwright/test";
import { createPublishedActivity } from "./support/activity";
import {
  CreateCampaignDocument,
  SetClockDocument,
  SetEntryPriceDocument,
  SignInDocument,
  UpdateRulesDocument,
} from "./support/generated";
import { auditPage, expect, phone, test } from "./support/test";

/** Triggers the refresh that the page otherwise runs on an interval. */
const dispatchVisibilityChange = (page: Page) =>
  page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));

const overrideBrowserZone = (page: Page, timeZone: string) =>
  page.evaluate((timeZone) => {
    const options = { ...Intl.DateTimeFormat().resolvedOptions(), timeZone };
    Intl.DateTimeFormat.prototype.resolvedOptions = () => options;
  }, timeZone);

test("the page follows the browser's zone and date", async ({ emptyServer: server, openPage }) => {
  const setClock = (now: string) => server.execute(SetClockDocument, { now });
  const openMemberPage = (memberId: string, timezoneId: string) =>
    openPage(`${server.url}/me#token=${server.signToken(memberId)}`, { ...phone, timezoneId });
  await setClock("2031-03-10T12:00:00Z");
  for (const memberId of ["east", "west"]) await server.execute(SignInDocument, {}, server.signToken(memberId));

  await test.step("after a move east, the new day is open", async () => {
    await setClock("2031-03-10T22:30:00Z");
    const page = await openMemberPage("east", "Asia/Tokyo");
    await expect(page.getByRole("banner")).toContainText("March 11, 2031");
    await expect(page.getByRole("button", { name: "Sign in for 10 points" })).toBeVisible();
  });

  await setClock("2031-03-12T01:00:00Z");
  const page = await openMemberPage("west", "UTC");
  await expect(page.getByRole("heading", { name: "Start a streak" })).toBeVisible();

  await test.step("a move west while the page is open restores the streak", async () => {
    await overrideBrowserZone(page, "America/Los_Angeles");
    await dispatchVisibilityChange(page);
    await expect(page.getByRole("heading", { name: "1-day streak" })).toBeVisible();
  });

  await test.step("an unusable zone does not prevent a sign-in", async () => {
    await overrideBrowserZone(page, "Etc/Unknown");
    await page.getByRole("button", { name: "Sign in for 10 points" }).tap();
    await expect(page.getByRole("heading", { name: "2-day streak" })).toBeVisible();
    await expect(page.getByRole("banner")).toContainText("March 11, 2031 (America/Los_Angeles time)");
  });

  await test.step("the next day starts without a reload", async () => {
    await overrideBrowserZone(page, "America/Los_Angeles");
    await setClock("2031-03-12T08:00:00Z");
    await page.clock.setFixedTime("2031-03-12T08:00:00Z");
    await dispatchVisibilityChange(page);
    await expect(page.getByRole("button", { name: /^Sign in for/ })).toBeVisible();
  });
});

test("rest days, the ledger and offers stay current", async ({ emptyServer: server, openPage }) => {
  const token = server.signToken("ada");
  await server.execute(SetClockDocument, { now: "2031-12-20T12:00:00Z" });
  const campaign = { title: "Winter", startsOn: "2031-12-19", endsOn: "2031-12-21", gift: { points: 5 } };
  await server.execute(CreateCampaignDocument, { input: { ...campaign, makeUpsCount: true } });
  const page = await openPage(`${server.url}/me#token=${token}`, { ...phone, timezoneId: "UTC" });

  await test.step("a campaign that a make-up can win is in progress", async () => {
    await expect(page.getByRole("region", { name: "Campaigns" })).toContainText(/Make-ups count\..*0 \/ 3/);
  });

  await test.step("book and cancel rest days", async () => {
    const card = page.getByRole("region", { name: "Rest days" });
    await card.getByRole("button", { name: "Book rest days" }).tap();
    await card.getByLabel("First day").fill("2031-12-30");
    await card.getByLabel("Last day").fill("2032-01-20");
    await card.getByRole("button", { name: "Book", exact: true }).tap();
    await expect(card.getByRole("alert")).toContainText("14");
    await auditPage(page, "member-rest-days-form");
    await card.getByLabel("Last day").fill("2032-01-03");
    await card.getByRole("button", { name: "Book", exact: true }).tap();
    await expect(card).toContainText("12 left in 2031, and 11 in 2032");
    await page.getByRole("button", { name: "Next month" }).tap();
    await expect(page.getByRole("img", { name: "January 3: rest day" })).toBeVisible();
    await auditPage(page, "member-rest-days");

    await card.getByRole("button", { name: "Cancel: Dec 30, 2031 – Jan 3, 2032" }).tap();
    await expect(card).toContainText("14 left in 2031, and 14 in 2032");
    await expect(page.getByRole("img", { name: "January 3: to come" })).toBeVisible();
  });

  await test.step("a delayed ledger response does not hide a newer entry", async () => {
    const signals = new EventEmitter();
    const staleResponseFetched = once(signals, "fetched");
    let isFirstRequest = true;
    await page.route("**/graphql", async (route) => {
      if (!isFirstRequest || !route.request().postData()?.includes("query Ledger")) return route.fallback();
      isFirstRequest = false;
      const response = await route.fetch();
      signals.emit("fetched");
      await once(signals, "release");
      await route.fulfill({ response });
    });
    await server.execute(SignInDocument, {}, token);
    await staleResponseFetched;
    await server.execute(SetClockDocument, { now: "2031-12-21T12:00:00Z" });
    await server.execute(SignInDocument, {}, token);
    await expect(page.getByRole("tabpanel").getByRole("listitem")).toHaveCount(2);
    signals.emit("release");
    await page.unrouteAll({ behavior: "wait" });
  });

  await test.step("offers change without a reload", async () => {
    const { activityId } = await createPublishedActivity(server, { seats: [1], names: [] });
    await server.execute(SetEntryPriceDocument, { input: { activityId, price: 20 } });
    await server.execute(UpdateRulesDocument, { input: { freezePrice: 7 } });
    await dispatchVisibilityChange(page);
    await expect(page.getByRole("tabpanel").getByRole("listitem")).toHaveCount(2);
    await page.getByRole("link", { name: "Shop" }).tap();
    await expect(page.getByRole("button", { name: "Year-End Party: 20 points" })).toBeVisible();
    await server.execute(UpdateRulesDocument, { input: { freezePrice: 8 } });
    await dispatchVisibilityChange(page);
    await expect(page.getByRole("button", { name: "Streak freeze: 8 points" })).toBeVisible();
  });
});
