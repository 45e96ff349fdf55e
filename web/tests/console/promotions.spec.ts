import { SetClockDocument } from "../support/generated";
import { auditPage, expect, phone } from "../support/test";
import { test } from "./console";
import { ImportSignInsDocument } from "./generated";

test("an admin runs a multiplier, a campaign with steps and a gift to a cohort", async ({ admin, openPage }) => {
  const { page, dialog, server } = admin;
  await server.execute(SetClockDocument, { now: "2030-01-05T09:00:00Z" });
  const members = ["ada", "bo"].map((memberId) => ({ memberId, dates: ["2030-01-02", "2030-01-03"] }));
  await server.execute(ImportSignInsDocument, { members });
  await page.reload();

  await test.step("a multiplier", async () => {
    await admin.openMenuLink("Multipliers");
    await admin.clickButton("New multiplier");
    await admin.submitDialog("Save", { Title: "Bonus weekend", "Multiply by": "1.5" });
    await expect(admin.getRow("Bonus weekend")).toContainText(/Jan 5, 2030 – Jan 6, 2030.*×1.5.*Running/);
    await admin.auditPage("multipliers");
    await admin.openMenuLink("Rules");
    await expect(admin.getPanel("A full month pays 790 points").getByText("×1.5")).toHaveCount(2);
  });

  await test.step("a campaign with steps", async () => {
    await admin.openMenuLink("Campaigns");
    await admin.clickButton("New campaign");
    await admin.fillInputs({ Title: "New year", From: "2030-01-01" });
    await admin.getInput("Condition").selectOption("Days in all");
    await admin.clickButton("Add a step", dialog);
    const secondStepDays = dialog.getByRole("group", { name: "Step 2" }).getByLabel("Days");
    await secondStepDays.fill("3");
    await admin.clickButton("Create", dialog);
    await expect(secondStepDays).toHaveAccessibleDescription(/more days than the step before/);
    await secondStepDays.fill("5");
    await admin.auditPage("campaign-steps");
    await admin.submitDialog("Create");
    await expect(admin.getRow("New year")).toContainText(/3 days: 100 points.*5 days: 100 points/);
  });

  const link = `${server.url}/me#token=${server.signToken("ada")}`;
  const memberPage = await openPage(link, { ...phone, timezoneId: "UTC" });
  await test.step("the member sees both, and is paid", async () => {
    await expect(memberPage.getByText("Now, until Jan 6 · Sign-ins and tasks")).toBeVisible();
    await expect(memberPage.getByRole("img", { name: "January 6: to come, ×1.5" })).toBeVisible();
    await memberPage.getByRole("button", { name: "Sign in for 15 points" }).click();
    await expect(memberPage.getByText(/Bonus weekend · ×1.5/)).toBeVisible();
    await expect(memberPage.getByText("Campaign gift +100")).toBeVisible();
    await expect(memberPage.getByRole("list", { name: "New year" }).getByRole("listitem")).toHaveText([
      /Any 3 days.*100 points.*Earned/,
      /Any 5 days.*100 points/,
    ]);
    await auditPage(memberPage, "member-promotions");
    const chinesePage = await openPage(link, { ...phone, locale: "zh-CN", timezoneId: "UTC" });
    await expect(chinesePage.getByText("进行中，至 1月6日 · 签到和任务")).toBeVisible();
  });

  await test.step("a cohort is exported and given a gift", async () => {
    await admin.openMenuLink("Cohorts");
    const cohort = admin.getPanel("2 members");
    const file = await admin.captureDownload(() => admin.clickMenuItem("Export as CSV", cohort));
    expect(file.toString()).toContain("ada,,,,3,1,115,Active");
    await admin.clickMenuItem("Give a gift", cohort);
    await admin.submitDialog("Give", { Title: "Thank you", "Freezes to give": "3" });
    await expect(admin.getRow("Thank you")).toContainText(/2 of 2.*2 in part.*Done/);
    await expect(memberPage.getByText(/Thank you/)).toBeVisible();
    await admin.auditPage("cohort-gifts");
    await admin.clickButton("Who was skipped");
    await expect(dialog.getByText("Freezes at the maximum")).toHaveCount(2);
  });
});
