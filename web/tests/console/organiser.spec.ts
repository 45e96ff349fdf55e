import writeExcelFile from "write-excel-file/node";
import { locateTierWinners } from "../support/board";
import { generateGuestNames, requireValue } from "../support/activity";
import { expect, phone, projector } from "../support/test";
import { CallerScopesDocument } from "./generated";
import { createFilePayload, test } from "./console";

const names = generateGuestNames(40);

/** Creates an xlsx roster with a title row above the header. The name at blankNameIndex is left empty. */
async function createRosterFile(blankNameIndex?: number) {
  const rows = names.map((name, index) => [
    `E${101 + index}`,
    index === blankNameIndex ? null : name,
    index % 2 ? "Sales" : "Design",
    `e${101 + index}@example.com`,
  ]);
  return createFilePayload(
    "staff.xlsx",
    await writeExcelFile([["Year-end party"], ["Employee ID", "Name", "Department", "Email"], ...rows]).toBuffer(),
  );
}

test("an organiser goes from an empty server and an xlsx file to winners on two boards and an export", async ({
  admin,
  openPage,
}) => {
  const { page, dialog, server } = admin;

  await test.step("sets up the activity and its tiers", async () => {
    await admin.clickButton("New activity");
    await admin.submitDialog("Create", { Name: "Year-End Party" });
    await admin.clickButton("Add a tier");
    await admin.submitDialog("Save", { Name: "First Prize", "Or a new prize": "A weekend in Kyoto" });
    await admin.clickButton("Add a tier");
    await admin.submitDialog("Save", { Name: "Second Prize", Seats: "3", "Or a new prize": "Headphones" });
    await admin.auditPage("tiers");
  });

  await test.step("corrects the row that the preview reports, and imports", async () => {
    await page.getByRole("link", { name: "Next: add the people." }).click();
    await admin.clickButton("Upload a roster");
    await dialog.locator("[type=file]").setInputFiles(await createRosterFile(2));
    await expect(dialog.getByRole("alert")).toContainText("Row 5 · Name: The name is empty.");
    await expect(dialog.getByRole("button", { name: /^Import/ })).toBeDisabled();
    await admin.auditPage("roster");
    await dialog.locator("[type=file]").setInputFiles(await createRosterFile());
    await admin.submitDialog("Import 40 people");
    await expect(admin.getRow("E101")).toContainText("Design");
    await admin.clickButton("Next");
    await expect(admin.getRow("E140")).toContainText("e140@example.com");
    await admin.auditPage("participants");
  });

  await admin.clickButton("Publish");
  await admin.submitDialog("Publish");
  const boardUrl = await page.getByLabel("Board link").inputValue();
  const boards = [await openPage(boardUrl, projector), await openPage(boardUrl, phone)];

  await test.step("pairs a phone with a HOST-only key, and draws from it", async () => {
    await admin.clickButton("Pair the host's phone");
    await admin.clickButton("Pair", dialog);
    await expect(dialog).toContainText("start the server again with --lan");
    const remoteUrl = await admin.getInput("Remote link").inputValue();
    await admin.auditPage("pairing");
    await admin.closeDialog();
    const { caller } = await server.execute(CallerScopesDocument, {}, requireValue(remoteUrl.split("#token=")[1]));
    expect(caller.scopes).toEqual(["HOST"]);

    const remote = await openPage(remoteUrl, phone);
    await remote.getByRole("button", { name: /^Second Prize/ }).click();
    await remote.getByLabel("Winners in this draw").fill("3");
    await remote.getByRole("button", { name: "Start the roll" }).click();
    await remote.getByRole("button", { name: "Draw 3 winners" }).click();
    for (const board of boards) await expect(locateTierWinners(board, "Second Prize")).toHaveCount(3);
    await remote.close();
  });

  const boardWinners = locateTierWinners(requireValue(boards[0]), "Second Prize");
  const absentName = requireValue((await boardWinners.allTextContents())[0]);

  await test.step("replaces a winner who is absent", async () => {
    await admin.openTab("Winners");
    await admin.clickMenuItem("Replace", admin.getRow(absentName));
    await admin.submitDialog("Replace", { Reason: "Went home" });
    await expect(admin.getRow(`replaces ${absentName}`)).toContainText("Unclaimed");
    await expect(admin.getRow("Went home")).toContainText("Forfeited");
    for (const board of boards)
      await expect(board.getByRole("region", { name: "Winners" })).toContainText(`replaces ${absentName}`);
  });

  const winners = await boardWinners.allTextContents();
  expect(winners).toHaveLength(3);
  expect(winners).not.toContain(absentName);
  await expect(locateTierWinners(requireValue(boards[1]), "Second Prize")).toHaveText(winners);

  await test.step("hands a prize over, and exports the winners", async () => {
    await admin.clickButton("Hand over", admin.getRow(`replaces ${absentName}`));
    await expect(admin.getRow(`replaces ${absentName}`)).toContainText("Handed over");
    await expect(admin.getRow(`replaces ${absentName}`)).toContainText("Inbox Skipped");
    await admin.auditPage("winners");

    await admin.clickButton("Export");
    await admin.getInput("Format").selectOption("CSV");
    const csv = await admin.captureDownload(() => admin.submitDialog("Download"));
    const rows = csv.toString().trim().split("\n").slice(1);
    expect(rows).toEqual(
      winners.map((name) => expect.stringMatching(`${name}.*e${101 + names.indexOf(name)}@example.com`)),
    );
  });
});
