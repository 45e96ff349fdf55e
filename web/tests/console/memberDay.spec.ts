import { SetClockDocument, SignInDocument } from "../support/generated";
import { expect } from "../support/test";
import { test } from "./console";

test("an admin manages a member's days", async ({ admin }) => {
  const { page, server } = admin;
  const setClockToDate = (date: string) => server.execute(SetClockDocument, { now: `${date}T12:00:00Z` });
  const signIn = () => server.execute(SignInDocument, {}, server.signToken("ada"));
  await setClockToDate("2030-02-01");
  await signIn();
  await page.reload();

  await test.step("book and cancel rest days", async () => {
    await admin.openMenuLink("Members");
    await page.getByRole("link", { name: "ada" }).click();
    const panel = admin.getPanel("Rest days");
    await admin.clickButton("Book rest days");
    await admin.submitDialog("Book rest days", { From: "2030-03-01", To: "2030-03-05" });
    await expect(panel).toContainText("9 can still be booked in 2030");
    await admin.clickButton("Cancel rest days");
    await admin.submitDialog("Cancel rest days", { From: "2030-03-03" });
    await expect(panel).toContainText("Mar 1, 2030 – Mar 2, 2030");
    await admin.auditPage("member-rest-days");
  });

  await test.step("the campaign form counts who qualifies at once", async () => {
    await admin.openMenuLink("Campaigns");
    await admin.clickButton("New campaign");
    await expect(admin.dialog.getByRole("status")).toContainText("0 members");
    await admin.fillInputs({ To: "2030-02-01" });
    await expect(admin.dialog.getByRole("status")).toContainText("1 member will get the gift at once");
    await admin.closeDialog();
  });

  await test.step("undo a sign-in dated in the future", async () => {
    await setClockToDate("2031-02-01");
    await signIn();
    await setClockToDate("2030-02-02");
    await admin.openMenuLink("Members");
    await admin.clickMenuItem("Check for future dates");
    await expect(admin.dialog.getByRole("link", { name: "ada" })).toBeVisible();
    await admin.auditPage("future-dates");
    await admin.submitDialog("Undo for all");
    await expect(page.getByText("Repaired 1 member.")).toBeVisible();
    await signIn();
  });
});
