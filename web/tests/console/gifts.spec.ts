import { SignInDocument } from "../support/generated";
import { expect } from "../support/test";
import { createFilePayload, test } from "./console";

test("rewards give codes until they run out, and goods reach the hand-over list", async ({ admin, openPage }) => {
  const { page, dialog, server } = admin;
  const signIn = (memberId: string) => server.execute(SignInDocument, {}, server.signToken(memberId));
  const couponRow = admin.getRow("Coupon");

  await test.step("codes are pasted or uploaded", async () => {
    await admin.openMenuLink("Prizes");
    for (const name of ["Coupon", "Mug"]) {
      await admin.clickButton("New prize");
      await admin.submitDialog("Save", { Name: name });
    }
    await admin.clickMenuItem("Add codes", couponRow);
    await admin.fillInputs({ Codes: "A1\n\nA1" });
    await admin.clickButton("Add codes", dialog);
    await expect(dialog).toContainText("Line 3 repeats the code on line 1");
    await admin.auditPage("add-codes");
    await admin.submitDialog("Add codes", { Codes: "A1\n" });
    await admin.clickMenuItem("Add codes", couponRow);
    await dialog.locator("input[type=file]").setInputFiles(createFilePayload("codes.csv", Buffer.from("Code\nB2\n")));
    await admin.submitDialog("Add codes");
    await expect(couponRow).toContainText("2 of 2 left");
  });

  await test.step("a streak reward and a campaign take a prize", async () => {
    await admin.openMenuLink("Rules");
    const rewards = page.getByRole("group", { name: "Streak rewards" });
    await rewards.getByLabel("Days").first().fill("1");
    await rewards.getByRole("button", { name: "Give more" }).first().click();
    await rewards.getByLabel("Prize to give").first().fill("Coupon");
    await page.getByRole("option", { name: "Coupon" }).click();
    await admin.clickButton("Save");
    await expect(page.getByText("The new rules are in force.")).toBeVisible();
    await page.reload();
    await expect(rewards.getByLabel("Prize to give").first()).toHaveValue("Coupon");
    await admin.auditPage("rules-gift");

    await admin.openMenuLink("Campaigns");
    await admin.clickButton("New campaign");
    await admin.selectPickerOption("Prize to give", "Mug");
    await admin.auditPage("campaign-gift");
    await admin.submitDialog("Create", { Title: "Welcome", To: await admin.getInput("From").inputValue() });
    await expect(admin.getRow("Welcome")).toContainText("100 points · Mug");
  });

  await test.step("the member page names each gift", async () => {
    const memberPage = await openPage(`${server.url}/me#token=${server.signToken("di")}`);
    await expect(memberPage.getByText("1 more day to 20 points + Coupon")).toBeVisible();
    await expect(memberPage.getByText("100 points + Mug")).toBeVisible();
  });

  await test.step("the console warns as codes run out", async () => {
    await signIn("ada");
    await admin.openMenuLink("Prizes");
    await expect(couponRow).toContainText("1 of 2 left Running out");
    await signIn("bo");
    await signIn("cy");
    await page.reload();
    await expect(couponRow).toContainText(/Run out.*1 award waiting for a code/);
    await admin.auditPage("prize-codes");
  });

  await test.step("goods are exported and handed over", async () => {
    await admin.openMenuLink("Hand-over");
    await expect(admin.getRow("Mug")).toHaveCount(3);
    await admin.auditPage("hand-over");
    expect((await admin.captureDownload(() => admin.clickButton("Export"))).subarray(0, 2).toString()).toBe("PK");
    await admin.clickButton("Hand over", admin.getRow("ada"));
    await expect(admin.getRow("Mug")).toHaveCount(2);
    await admin.getRow("cy").getByRole("link").click();
    await expect(admin.getPanel("Prizes")).toContainText("Waiting for a code");
  });

  await test.step("unclaimed goods get codes only on request, and an admin can read them", async () => {
    await admin.openMenuLink("Prizes");
    await admin.clickMenuItem("Add codes", admin.getRow("Mug"));
    await expect(admin.getInput("Also give a code for 2 unclaimed awards")).not.toBeChecked();
    await admin.getInput("Also give").check();
    await admin.auditPage("convert-unclaimed");
    await admin.submitDialog("Add codes", { Codes: "MUG-1\nMUG-2" });
    await page.goBack();
    await expect(admin.getPanel("Prizes")).toContainText("MUG-2");
  });

  await test.step("an item that pays more than its price needs a limit or a confirmation", async () => {
    await admin.openMenuLink("Shop");
    await admin.clickButton("New item");
    await admin.fillInputs({ Name: "Bonus", Price: "10", "Points to give": "50" });
    await admin.clickButton("Save", dialog);
    await expect(dialog).toContainText("members could gain points without limit");
    await admin.fillInputs({ "Total stock": "1000" });
    await admin.clickButton("Save", dialog);
    await expect(admin.getInput("Sell it without a limit")).toBeFocused();
    await admin.submitDialog("Save", { "Limit per member": "1" });
  });

  await test.step("a restore holds the unissued codes until an admin releases them", async () => {
    await admin.openMenuLink("Prizes");
    await admin.clickMenuItem("Add codes", couponRow);
    await admin.submitDialog("Add codes", { Codes: "C3\nD4\nE5\nF6" });
    await server.restoreFromBackup(test.info().outputPath("site.zip"));
    await page.reload();
    await expect(couponRow).toContainText("3 held after a restore");
    await admin.auditPage("held-codes");
    await admin.clickButton("Release codes", couponRow);
    await admin.auditPage("release-codes");
    await admin.submitDialog("Release codes", { "Codes to discard": "1" });
    await expect(couponRow).toContainText("2 of 5 left");
  });
});
