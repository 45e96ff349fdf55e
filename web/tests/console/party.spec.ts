import { createPublishedActivity } from "../support/activity";
import { AddParticipantsDocument } from "../support/generated";
import { expect, phone } from "../support/test";
import { createFilePayload, test } from "./console";

test("an organiser imports and orders tiers, adds a late arrival, pairs a host and deletes the rehearsal", async ({
  admin,
  openPage,
}) => {
  const { page, server, dialog } = admin;
  const { activityId } = await createPublishedActivity(server, {
    seats: [1],
    names: ["Ada", "Bo"],
    rehearsal: true,
    refInLabel: true,
  });
  await server.execute(AddParticipantsDocument, {
    activityId,
    participants: [{ ref: "E9", name: "Cy", columns: [{ name: "Department", value: "Sales" }] }],
  });
  await page.goto(`${server.url}/admin/activities/${activityId}`);

  await admin.clickMenuItem("Import from a spreadsheet", admin.getPanel("What can be won"));
  const uploadFile = (text: string) =>
    dialog.locator("input[type=file]").setInputFiles(createFilePayload("tiers.csv", Buffer.from(text)));
  await uploadFile("Tier,Prize,Seats\nLucky,Scarf,many\n");
  await expect(dialog.getByRole("alert")).toContainText("Row 2: “many” under “Seats”");
  await uploadFile("Tier,Prize,Seats,Per round,Bonus,Sponsor\nLucky,Scarf,4,3,yes,Acme\n");
  await expect(dialog).toContainText("Columns that are not read: Sponsor");
  await admin.auditPage("tier-import");
  await admin.submitDialog("Import");
  await expect(admin.getRow("Lucky")).toContainText("3 at a time");
  await admin.clickMenuItem("Move up", admin.getRow("Lucky"));
  await expect(page.getByRole("row").nth(1)).toContainText(/Lucky.*Bonus/);

  await admin.openTab("Participants");
  await admin.clickMenuItem("Add one person", admin.getPanel("Who takes part"));
  await admin.fillInputs({ Name: "Noor" });
  await admin.selectPickerOption("Department", "Sales");
  await admin.submitDialog("Save");
  await expect(admin.getRow("Noor")).toContainText("Sales");
  await admin.clickButton("Edit", admin.getRow("Noor"));
  await expect(admin.getInput("Department")).toHaveValue("Sales");
  await admin.submitDialog("Save", { Department: "Legal" });
  await expect(admin.getRow("Noor")).toContainText("Legal");

  await admin.openTab("Board");
  await admin.clickButton("Pair the host's phone");
  await admin.getInput("May void the last draw").check();
  await admin.clickButton("Pair", dialog);
  const remotePath = await dialog.getByRole("link", { name: "Open the remote here" }).getAttribute("href");
  await admin.closeDialog();
  const remote = await openPage(server.url + (remotePath ?? ""), phone);
  await remote.getByRole("button", { name: "Lucky" }).tap();
  await expect(remote.getByLabel("Winners in this draw")).toHaveValue("3");
  for (const [key, expectedCount] of Object.entries({ "0": "4", "2": "2" })) {
    await remote.keyboard.press(key);
    await expect(remote.getByLabel("Winners in this draw")).toHaveValue(expectedCount);
  }
  // The host's count lasts for one round.
  for (const name of ["Fewer", "Start the roll", "Draw 1 winner", "Start the roll", "Draw 3 winners"])
    await remote.getByRole("button", { name }).tap();
  await expect(remote.getByRole("button", { name: "Absent:" })).toHaveCount(4);
  // Noor has no ID to show.
  await expect(
    remote
      .getByRole("listitem")
      .filter({ hasText: "Noor" })
      .getByText(/^Lucky/),
  ).toHaveText("Lucky");
  await expect(remote.getByRole("button", { name: "Void the last draw" })).toBeVisible();
  await expect(remote.getByRole("button", { name: "Add a surprise prize" })).toBeHidden();

  await admin.clickMenuItem("Delete");
  await admin.submitDialog("Delete");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Activities");
  await expect(remote.getByRole("alert")).toContainText("There is no such activity");
});
