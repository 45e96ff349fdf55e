import { createPublishedActivity } from "../support/activity";
import { AddParticipantsDocument } from "../support/generated";
import { expect } from "../support/test";
import { test } from "./console";

test("the participant and winner tabs keep their states and link to members", async ({ admin }) => {
  const { page, dialog, server } = admin;
  const activity = await createPublishedActivity(server, { seats: [1], names: [] });
  const { activityId } = activity;
  await server.execute(AddParticipantsDocument, {
    activityId,
    participants: [{ ref: "E1", name: "Ann Lee", memberId: "ann", email: "ann@example.com" }],
  });
  await activity.drawAndWait(0);
  await page.goto(`${server.url}/admin/activities/${activityId}/participants`);
  const row = admin.getRow("Ann Lee");

  await test.step("a taken id is refused", async () => {
    await admin.clickMenuItem("Add one person", admin.getPanel("Who takes part"));
    await admin.fillInputs({ Name: "Bo", Id: "E1" });
    await admin.clickButton("Save", dialog);
    await expect(admin.getInput("Id")).toHaveAccessibleDescription(/has the id “E1” already/);
    await admin.closeDialog();
  });

  await test.step("an edit is saved, and a winner's exclusion shows", async () => {
    await admin.clickButton("Edit", row);
    await admin.submitDialog("Save", { Chances: "4" });
    await expect(row.getByRole("cell", { name: "4", exact: true })).toBeVisible();
    await admin.clickMenuItem("Exclude from draws", row);
    await expect(row).toContainText("Won Excluded");
    await admin.openTab("Winners");
    await expect(row).toContainText("Unclaimed Excluded");
  });

  await test.step("a double click hands over, and undoing restores the unclaimed win", async () => {
    const box = await row.getByRole("button", { name: "Hand over" }).boundingBox();
    await row.getByRole("button", { name: "Hand over" }).click();
    await expect(row).toContainText("Handed over");
    await page.mouse.move((box?.x ?? 0) + 20, (box?.y ?? 0) + 10);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await admin.clickMenuItem("Undo hand-over", row);
    await admin.submitDialog("Undo hand-over");
    await expect(row).toContainText("Unclaimed");
  });

  await test.step("the details have the ticket and lead to the member", async () => {
    await expect(row.getByRole("link", { name: "Ann Lee" })).toHaveAttribute("href", /members\/view\?id=ann$/);
    await admin.clickMenuItem("Contacts and ticket", row);
    await expect(dialog).toContainText(/ann@example\.com.*Ticket[0-9a-f]{32}/);
    await admin.auditPage("winner-details");
    await dialog.getByRole("link", { name: "ann" }).click();
    await expect(page).toHaveURL(/\/admin\/members\/view\?id=ann$/);
  });

  await test.step("a retry after a lost reply creates one activity", async () => {
    await admin.openMenuLink("Activities");
    await admin.clickButton("New activity");
    await admin.fillInputs({ Name: "Spring Fair" });
    await page.route("**/graphql", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await admin.clickButton("Create", dialog);
    await expect(dialog.getByRole("alert")).toContainText("can't be reached");
    await admin.submitDialog("Create");
    await admin.openMenuLink("Activities");
    await expect(admin.getRow("Spring Fair")).toHaveCount(1);
  });
});
