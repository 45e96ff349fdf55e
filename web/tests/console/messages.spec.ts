import { createPublishedActivity, generateGuestNames } from "../support/activity";
import { SignInDocument, UpdateRulesDocument } from "../support/generated";
import { expect } from "../support/test";
import { test } from "./console";

test("the server's errors and notes are worded in the page's language", async ({ admin }) => {
  const { page, dialog, server } = admin;
  const rules = { streakRewards: [{ days: 1, points: 5 }], freezeEveryDays: 1 };
  await server.execute(UpdateRulesDocument, { input: rules });
  await server.execute(SignInDocument, {}, server.signToken("ada"));

  await admin.openMenuLink("Rules");
  const englishDays = page.getByRole("group", { name: "Streak rewards" }).getByLabel("Days");
  await englishDays.fill("60");
  await admin.clickButton("Save");
  await expect(englishDays).toHaveAccessibleDescription(/nobody can reach 60 days/);

  await page.getByRole("button", { name: "中文" }).click();
  const chineseDays = page.getByRole("group", { name: "连签奖励" }).getByLabel("天数");
  await chineseDays.fill("60");
  await admin.clickButton("保存");
  await expect(chineseDays).toHaveAccessibleDescription(/无法达到 60 天/);
  await expect(chineseDays).toBeFocused();
  await admin.auditPage("rules-error-zh");

  await page.goto(`${server.url}/admin/members/view?id=ada`);
  await expect(admin.getPanel("时间线")).toContainText("连签获得 1 张，现有 1 张。");
  await expect(admin.getPanel("积分明细")).toContainText("连签 1 天");

  const activity = await createPublishedActivity(server, { seats: [1], names: generateGuestNames(3) });
  await page.goto(`${server.url}/admin/activities/${activity.activityId}/draws`);
  await admin.getPanel("抽奖记录").getByRole("button").first().click();
  await admin.fillInputs({ 定时抽奖: "2001-01-01T09:00" });
  await dialog.locator("[type=submit]").click();
  await expect(admin.getInput("定时抽奖")).toHaveAttribute("aria-invalid", "true");
  await expect(admin.getInput("定时抽奖")).not.toHaveAccessibleDescription(/[a-z]/);
});

test("a retry after a lost reply creates one API key", async ({ admin }) => {
  const { page, dialog } = admin;
  await admin.openMenuLink("API keys");
  await admin.clickButton("New key");
  await admin.fillInputs({ Name: "Front desk" });
  await admin.getInput("Everything").check();
  await page.route("**/graphql", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await admin.clickButton("Create", dialog);
  await expect(dialog.getByRole("alert")).toBeVisible();
  await admin.clickButton("Create", dialog);
  await expect(admin.getInput("Secret")).toHaveValue(/^ldk_/);
  await admin.closeDialog();
  await expect(admin.getRow("Front desk")).toHaveCount(1);
});
