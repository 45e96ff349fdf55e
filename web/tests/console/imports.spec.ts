import { expect } from "../support/test";
import { test, type ConsolePage } from "./console";

const chooseFile = (admin: ConsolePage, content: string) =>
  admin.dialog
    .locator("input[type=file]")
    .setInputFiles({ name: "old.csv", mimeType: "text/csv", buffer: Buffer.from(content) });

test("history and balances are previewed and imported, with questions where a file is ambiguous", async ({ admin }) => {
  const { page, dialog } = admin;
  await admin.openMenuLink("Members");
  await admin.clickButton("Import history");
  await chooseFile(admin, "member,Date,Value\nada,01/03/2026,YES\nada,02/03/2026,NO\nada,03/03/2026,YES\n");
  await admin.clickButton("The day", dialog);
  await expect(dialog).toContainText("Row 3 has “NO” under “Value”");
  await admin.clickButton("Yes, skip such rows", dialog);
  await expect(dialog.getByRole("row")).toHaveText([/Date/, /Mar 1, 2026/, /Mar 3, 2026/]);
  await admin.auditPage("history-import");
  await admin.submitDialog("Import");
  await expect(page.getByText("Imported 2 new days.")).toBeVisible();

  await admin.clickMenuItem("Import balances");
  await chooseFile(admin, "member,points\nada,12.5\n");
  await expect(dialog.getByRole("alert")).toContainText("Row 2: “12.5” is not a whole number");
  await chooseFile(admin, "member,points\nada,1250\n");
  await admin.submitDialog("Import");
  await expect(admin.getRow("ada")).toContainText("1,250");
});
