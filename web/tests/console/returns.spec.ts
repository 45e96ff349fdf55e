import { SetClockDocument } from "../support/generated";
import { auditPage, expect, phone } from "../support/test";
import { test } from "./console";
import { GrantPointsDocument, SpendPointsDocument, UpdateProfileDocument } from "./generated";

test("support grants, reverses and refunds points, and suspends a member", async ({ admin, openPage }) => {
  const { server, page } = admin;
  const setClockToDay = (day: number) => server.execute(SetClockDocument, { now: `2031-03-${day}T12:00:00Z` });
  await setClockToDay(10);
  await server.execute(UpdateProfileDocument, { input: { memberId: "ada", displayName: "Ada" } });
  await server.execute(UpdateProfileDocument, { input: { memberId: "bo", displayName: "Bo" } });
  await page.goto(`${server.url}/admin/members/view?id=ada`);
  const link = `${server.url}/me#token=${server.signToken("ada")}`;
  const memberPage = await openPage(link, { ...phone, timezoneId: "UTC" });
  const chinesePage = await openPage(link, { ...phone, locale: "zh-CN", timezoneId: "UTC" });

  await test.step("grant pending points, and reverse a part", async () => {
    await admin.clickMenuItem("Grant points", admin.getPanel("Ledger"));
    await admin.fillInputs({ Points: "200", Reason: "Order 1042", "Available from": "2031-03-15" });
    await admin.auditPage("grant-form");
    await admin.submitDialog("Grant");
    await admin.clickButton("Reverse", admin.getRow("Order 1042"));
    await admin.submitDialog("Reverse", { Points: "60", Reason: "Returned the lamp" });
    await expect(admin.getRow("Order 1042")).toContainText("140 left");
    await expect(memberPage.getByText(/140 points will be available on .*15/)).toBeVisible();
    await expect(memberPage.getByText("60 taken from pending points")).toBeVisible();
    await expect(chinesePage.getByText(/140 积分将于 .*15.* 生效/)).toBeVisible();
    await auditPage(memberPage, "member-pending");
  });

  await test.step("refund a part of a spend, and reverse the rest of the order", async () => {
    await setClockToDay(16);
    const spend = { memberId: "ada", amount: 100, reason: "Two coupons", idempotencyKey: "coupons" };
    await server.execute(SpendPointsDocument, { input: spend });
    await page.reload();
    await admin.clickButton("Refund", admin.getRow("Two coupons"));
    await admin.submitDialog("Refund", { Points: "50", Reason: "Coupon cancelled" });
    await expect(admin.getRow("Two coupons")).toContainText("50 left");

    await admin.clickButton("Reverse", admin.getRow("Order 1042"));
    await expect(admin.getInput("Points")).toHaveValue("140");
    await admin.fillInputs({ Reason: "Returned the rest" });
    await admin.clickButton("Reverse", admin.dialog);
    await expect(admin.dialog.filter({ hasText: "Reversed, 50 points short" })).toBeVisible();
    await expect(admin.dialog).toHaveCount(1);
    await admin.closeDialog();
    await expect(admin.getRow("Returned the rest")).toContainText("50 not covered by the balance");
    await expect(admin.getRow("Order 1042").getByRole("button")).toHaveCount(0);
    await expect(admin.getRow("Order 1042")).toContainText("Reversed in full");
    await expect(page.getByText(/in full/)).toHaveCount(1);
    await expect(chinesePage.getByText("余额不足，50 积分未扣回")).toBeVisible();
  });

  await test.step("many pending orders are summed", async () => {
    for (let day = 20; day < 30; day++) {
      const order = { memberId: "ada", amount: 10, reason: "Order", availableOn: `2031-03-${day}` };
      await server.execute(GrantPointsDocument, { input: { ...order, idempotencyKey: order.availableOn } });
    }
    await expect(memberPage.getByText(/Another 80 will follow by .*29/)).toBeVisible();
    await expect(memberPage.getByText(/will be available on/)).toHaveCount(2);
    await expect(chinesePage.getByText(/另有 80 积分将陆续生效/)).toBeVisible();
  });

  await test.step("suspend and reinstate", async () => {
    const signInButton = memberPage.getByRole("button", { name: /^Sign in/ });
    await admin.clickMenuItem("Suspend");
    await admin.submitDialog("Suspend", { Reason: "Scripted sign-ins" });
    await expect(admin.getRow("Scripted sign-ins")).toContainText("Suspended");
    await admin.auditPage("member-suspended");
    await expect(memberPage.getByRole("alert")).toContainText("Your account is suspended");
    await expect(signInButton).toBeDisabled();
    await expect(chinesePage.getByRole("alert")).toContainText("账号已被停用");
    await auditPage(chinesePage, "member-suspended-zh");

    await admin.openMenuLink("Members");
    await expect(admin.getRow("Bo")).toBeVisible();
    await page.getByLabel("Status").selectOption("Suspended");
    await expect(admin.getRow("Bo")).toHaveCount(0);
    await expect(admin.getRow("Ada")).toContainText("Suspended");
    await admin.auditPage("members-suspended");
    await page.getByRole("link", { name: "Ada" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ada");
    await admin.clickMenuItem("Reinstate");
    await admin.submitDialog("Reinstate", { Reason: "Appeal upheld" });
    await signInButton.click();
    await expect(memberPage.getByRole("heading", { name: "1-day streak" })).toBeVisible();
  });
});
