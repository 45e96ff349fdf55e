import { requireValue } from "../support/activity";
import { CreatePointsKeyDocument, GrantWelcomePointsDocument, UpdateRulesDocument } from "../support/generated";
import { expect } from "../support/test";
import { test } from "./console";

test("an admin sees what was really given, and whom an erasure reaches", async ({ admin }) => {
  const { page, dialog, server } = admin;
  const { createApiKey } = await server.execute(CreatePointsKeyDocument, {});
  await server.execute(GrantWelcomePointsDocument, { memberId: "ada" }, requireValue(createApiKey.secret));
  await server.execute(UpdateRulesDocument, { input: { maxFreezes: 2 } });
  await page.goto(`${server.url}/admin/members/view?id=ada`);

  await test.step("giving more freezes than the rules allow says so", async () => {
    await admin.clickMenuItem("Give freezes", admin.getPanel("Timeline"));
    await admin.fillInputs({ Freezes: "5" });
    await admin.clickButton("Give", dialog);
    await expect(page.getByText("Gave 2 of 5 freezes")).toBeVisible();
    await admin.closeDialog();
  });

  await test.step("an address in a profile is reported, but not followed", async () => {
    await admin.clickButton("Edit profile");
    await admin.submitDialog("Save", { Email: "ada@example.com" });
    await admin.openMenuLink("People");
    await admin.clickButton("New person");
    await admin.submitDialog("Save", { Name: "Ada", Email: "ada@example.com" });
    await admin.openMenuLink("Privacy");
    await page.getByLabel("Email").fill("ada@example.com");
    await admin.clickButton("Erase their data");
    await expect(dialog).toContainText("Member ada has this address in their profile, but is not included.");
    await admin.submitDialog("Erase");
    await admin.clickButton("Erase their data");
    await expect(page.getByText("Only the profile of member “ada” has this address")).toBeVisible();
  });

  await test.step("the audit log filters by actor", async () => {
    await admin.openMenuLink("Audit log");
    await expect(admin.getRow("createApiKey")).toContainText("Web shop");
    await page.getByLabel("Admin or key name").fill("nobody");
    await expect(admin.getRow("createApiKey")).toHaveCount(0);
  });
});
