import { SetClockDocument, SignInDocument } from "../support/generated";
import { expect } from "../support/test";
import { test } from "./console";

test("an admin sets up a backend's check-ins and events", async ({ admin }) => {
  const { page, server } = admin;
  await server.execute(SetClockDocument, { now: "2030-02-01T12:00:00Z" });
  await server.execute(SignInDocument, {}, server.signToken("ada"));
  await page.reload();

  await test.step("a late sign-in returns the freeze that covered its day", async () => {
    await admin.openMenuLink("Members");
    await page.getByRole("link", { name: "ada" }).click();
    await admin.clickMenuItem("Give freezes", admin.getPanel("Timeline"));
    await admin.submitDialog("Give");
    await expect(admin.getRow("Gained freezes")).toBeVisible();
    await server.execute(SetClockDocument, { now: "2030-02-03T12:00:00Z" });
    await admin.clickMenuItem("Record a sign-in", admin.getPanel("Timeline"));
    await admin.fillInputs({ "When it happened": "2030-01-20T12:00" });
    await admin.clickButton("Record", admin.dialog);
    await expect(admin.dialog).toContainText("at most 72 hours after it happened");
    await admin.auditPage("late-sign-in");
    await admin.submitDialog("Record", { "When it happened": "2030-02-02T12:00" });
    await expect(admin.getRow("Freeze returned")).toContainText("1 held");
  });

  await test.step("a key gets the check-in scope", async () => {
    await admin.openMenuLink("API keys");
    await admin.clickButton("New key");
    await admin.fillInputs({ Name: "Lessons" });
    await admin.getInput("Check-ins, freezes and profiles").check();
    await admin.dialog.locator("[type=submit]").click();
    await expect(admin.getRow("Lessons")).toContainText("Check-ins, freezes and profiles");
    await admin.closeDialog();
  });

  await test.step("a webhook is told that the streak has ended", async () => {
    await admin.openMenuLink("Webhooks");
    await admin.clickButton("New webhook");
    // The server rejects a loopback address, so the delivery is logged and never sent.
    await admin.fillInputs({ Address: new URL("/hook", page.url()).href });
    await admin.getInput("Streak ended").check();
    await admin.auditPage("webhook-events");
    await admin.clickButton("Save", admin.dialog);
    await expect(admin.getInput("Secret")).toHaveValue(/^whsec_/);
    await admin.closeDialog();
    await server.execute(SetClockDocument, { now: "2030-02-10T12:00:00Z" });
    await expect(admin.getRow("Streak ended")).toBeVisible();
  });
});
