import { auditPage, expect, phone } from "../support/test";
import { test } from "./console";
import {
  AddShopCodesDocument,
  CreateShopItemDocument,
  CreateShopPrizeDocument,
  GrantPointsDocument,
} from "./generated";

test("a member buys a code and goods, and staff cancel an order", async ({ admin, openPage }) => {
  const { server } = admin;
  const prizeId = (await server.execute(CreateShopPrizeDocument, { name: "Coffee" })).createPrize.prize?.id ?? "";
  await server.execute(AddShopCodesDocument, { input: { prizeId, codes: ["BEAN-42"] } });
  await server.execute(CreateShopItemDocument, { input: { name: "Coffee coupon", price: 30, gift: { prizeId } } });
  await server.execute(CreateShopItemDocument, { input: { name: "Holiday", price: 900, gift: { freezes: 1 } } });
  await server.execute(CreateShopPrizeDocument, { name: "Mug" });
  const grant = { memberId: "ada", amount: 200, reason: "Welcome", idempotencyKey: "welcome" };
  await server.execute(GrantPointsDocument, { input: grant });

  await test.step("create an item in the console", async () => {
    await admin.openMenuLink("Shop");
    await admin.clickButton("New item");
    await admin.fillInputs({ Name: "Blue mug", Price: "50", "Total stock": "3", "Limit per member": "1" });
    await admin.selectPickerOption("Prize to give", "Mug");
    await admin.auditPage("shop-item-form");
    await admin.submitDialog("Save");
    await expect(admin.getRow("Blue mug")).toContainText("On sale");
  });

  const link = `${server.url}/me#token=${server.signToken("ada")}`;
  const page = await openPage(link, {
    ...phone,
    timezoneId: "UTC",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const getItem = (name: string) => page.getByRole("listitem").filter({ hasText: name });
  const balance = page.getByRole("definition");

  await test.step("buy the last code, lose the reply, reload and retry", async () => {
    await expect(page.getByRole("navigation").getByRole("link", { name: "Shop" })).toBeVisible();
    await expect(page.getByRole("link", { name: "Rewards" })).toHaveCount(0);
    await page.getByRole("link", { name: "Shop" }).tap();
    await expect(getItem("Holiday")).toContainText("You need 700 more points.");
    await page.getByRole("button", { name: "Coffee coupon: 30 points" }).tap();
    await page.route("**/graphql", async (route) => {
      if (!route.request().postData()?.includes("mutation Redeem")) return route.continue();
      await route.fetch();
      await route.abort();
    });
    await page.getByRole("button", { name: "Pay 30 points" }).tap();
    await expect(getItem("Coffee coupon")).toContainText("you won't pay twice");
    await page.unrouteAll({ behavior: "wait" });
    await page.reload();
    await page.getByRole("button", { name: "Coffee coupon: 30 points" }).tap();
    await page.getByRole("button", { name: "Pay 30 points" }).tap();
    await expect(getItem("Coffee coupon")).toContainText(/Sold out.*BEAN-42/);
    await expect(balance).toHaveText("170");
  });

  await test.step("buy goods and give an address", async () => {
    await page.getByRole("button", { name: "Blue mug: 50 points" }).tap();
    await page.getByRole("button", { name: "Pay 50 points" }).tap();
    await expect(getItem("Blue mug")).toContainText(/2 left.*You have reached the limit/);
    await auditPage(page, "member-shop");
    await expect(page.getByRole("link", { name: "Rewards" })).toBeVisible();
    await page.getByRole("link", { name: "Check in" }).tap();
    await page.getByRole("tab", { name: "Inbox 2" }).tap();
    await page.getByRole("link", { name: /Coffee/ }).tap();
    await page.getByRole("button", { name: "Copy" }).tap();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("BEAN-42");
    await page.getByRole("button", { name: "Claim it" }).tap();
    await page.getByLabel("Address").fill("1 Elm St");
    await auditPage(page, "member-rewards");
    await page.getByRole("button", { name: "Save" }).tap();
    await expect(getItem("Mug")).toContainText(/Claimed.*1 Elm St/);
  });

  await test.step("cancel the order", async () => {
    await admin.page.reload();
    const orders = admin.getPanel("Orders");
    await expect(admin.getPanel("Items")).toContainText("Out of codes");
    await expect(orders.getByRole("button", { name: "Cancel the order" })).toHaveCount(1);
    await admin.auditPage("shop");
    await admin.clickButton("Cancel the order", orders);
    await admin.submitDialog("Cancel the order", { Reason: "It broke" });
    await expect(orders).toContainText("Cancelled");

    const chinesePage = await openPage(link.replace("#", "?section=shop#"), { ...phone, locale: "zh-CN" });
    await expect(chinesePage.getByRole("definition")).toHaveText("170");
    await expect(chinesePage.getByRole("button", { name: "Blue mug: 50 积分" })).toBeEnabled();
    await auditPage(chinesePage, "member-shop-zh");
  });
});
