import writeExcelFile from "write-excel-file/node";
import { createPublishedActivity } from "../support/activity";
import { expect } from "../support/test";
import { createFilePayload, test, type ConsolePage } from "./console";

async function openParticipants({ page, server }: ConsolePage) {
  const activity = await createPublishedActivity(server, { seats: [1], names: [] });
  await page.goto(`${server.url}/admin/activities/${activity.activityId}/participants`);
  return activity;
}

async function uploadRoster(admin: ConsolePage, content: string | Buffer) {
  await admin.clickButton("Upload a roster");
  await admin.dialog.locator("[type=file]").setInputFiles(createFilePayload("roster", Buffer.from(content)));
}

/** Creates a workbook that lists Ann, Bo and Cy, in which Bo's row is hidden. */
function createFilteredWorkbook() {
  const transform = (xml: string) => xml.replace('<row r="3"', '<row hidden="1" r="3"');
  const features = [{ files: { transform: { "xl/worksheets/sheet{id}.xml": { transform } } } }];
  return writeExcelFile([["Name"], ["Ann"], ["Bo"], ["Cy"]], {}, { features }).toBuffer();
}

test("pasted names and hidden rows each need one answer", async ({ admin }) => {
  const { dialog } = admin;
  await openParticipants(admin);
  await admin.clickButton("Upload a roster");
  await admin.clickButton("Paste names instead", dialog);
  await admin.fillInputs({ Names: "1. 张三\n2. 李四\n3. 王五" });
  await admin.clickButton("Preview", dialog);
  await expect(dialog.getByRole("alert")).toContainText("The list starts with “张三”. Is that a person?");
  await admin.auditPage("roster-paste");
  await admin.clickButton("Yes, a person", dialog);
  await admin.submitDialog("Import 3 people");
  await expect(admin.page.getByRole("cell", { name: "张三", exact: true })).toBeVisible();

  await uploadRoster(admin, await createFilteredWorkbook());
  await expect(dialog.getByRole("alert")).toContainText("hides 1 of its rows");
  await expect(dialog.getByRole("button", { name: /^Import/ })).toBeDisabled();
  await admin.clickButton("No, leave them out", dialog);
  await expect(admin.getInput("Hidden rows")).toHaveValue("false");
  await admin.submitDialog("Import 2 people");
  await expect(admin.page.getByText("New: 2 · Updated: 0 · Unchanged: 0 · Missing and kept: 3")).toBeVisible();
});

test("a corrected roster proposes a match and excludes the missing", async ({ admin }) => {
  const { page, dialog } = admin;
  await openParticipants(admin);
  await uploadRoster(admin, "Name,User Email\nAnn,ann@example\nBruno,bo@example.com\nChloé,\nBruno,BO@example.com\n");
  await expect(dialog.getByRole("note")).toContainText("1 row repeats a person");
  await expect(dialog.getByRole("note")).toContainText("Row 2 · User Email: “ann@example” is not an email address");
  await admin.submitDialog("Import 3 people");

  await uploadRoster(admin, "Name,User Email\nAnn,ann@example.com\nBruno,BO@example.com\nDmitri,\n");
  await expect(dialog.getByRole("tab")).toHaveText([
    "New: 1",
    "Updated: 0",
    "Unchanged: 1",
    "Missing from the file: 1",
  ]);
  await expect(dialog.getByRole("tabpanel")).toHaveText("Chloé");
  await expect(dialog.getByRole("button", { name: "Import 3 people" })).toBeDisabled();
  await dialog.getByRole("radio", { name: "Same person" }).check();
  await admin.getInput("People missing").selectOption("EXCLUDE");
  await admin.auditPage("roster-changes");
  await admin.submitDialog("Import 3 people");
  await expect(page.getByText("New: 1 · Updated: 1 · Unchanged: 1 · Missing and excluded: 1")).toBeVisible();
  await expect(admin.getRow("Ann")).toContainText("ann@example.com");
  await expect(admin.getRow("Chloé")).toContainText("Excluded");

  await uploadRoster(admin, `Name,Weight\n${"Ann,many\n".repeat(130)}`);
  await expect(dialog.getByRole("alert")).toContainText("Only the first 100 of 130 are listed.");
});

test("the preview counts each decided match as the import does", async ({ admin }) => {
  const { page, dialog } = admin;
  const expectCounts = (...counts: number[]) =>
    expect(dialog.getByRole("tab")).toHaveText(counts.map((count) => new RegExp(`: ${count}$`)));
  // The preview lists only the first 100 matches.
  const names = Array.from({ length: 102 }, (_, index) => `Guest ${index}`);
  await openParticipants(admin);
  await uploadRoster(admin, `Name,Email\n${names.map((name, index) => `${name},${index}@example.com`).join("\n")}`);
  await admin.submitDialog("Import 102 people");

  // A row with no address matches its namesake, and changes nothing.
  const rows = names.map((name, index) => `${name},${index % 101 === 0 ? "" : `${index}@example.org`}`);
  await uploadRoster(admin, `Name,Email\n${rows.join("\n")}`);
  await expectCounts(0, 0, 0, 0);
  await admin.clickButton("All different", dialog);
  await expectCounts(102, 0, 0, 102);
  await admin.clickButton("All the same", dialog);
  await expectCounts(0, 100, 2, 0);
  await dialog.getByRole("radio", { name: "Different people" }).nth(1).check();
  await expectCounts(1, 99, 2, 1);
  await dialog.getByRole("tab", { name: "Unchanged" }).click();
  await expect(dialog.getByRole("tabpanel")).toContainText("Guest 0");
  await admin.submitDialog("Import 102 people");
  await expect(page.getByText("New: 1 · Updated: 99 · Unchanged: 2 · Missing and kept: 1")).toBeVisible();
});
