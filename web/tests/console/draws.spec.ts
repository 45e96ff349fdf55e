import writeExcelFile from "write-excel-file/node";
import { createPublishedActivity, generateGuestNames } from "../support/activity";
import { expect } from "../support/test";
import { createFilePayload, test } from "./console";

test("prizes and people are managed by keyboard, and a user error appears at its input", async ({ admin }) => {
  const { page, dialog } = admin;
  await admin.openMenuLink("Prizes");
  const newPrizeButton = page.getByRole("button", { name: "New prize" });
  await newPrizeButton.press("Enter");
  await expect(admin.getInput("Name")).toBeFocused();
  for (const text of ["<b>Kite</b>", "Red, with two strings", "cheap"]) {
    await page.keyboard.type(text);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await expect(admin.getInput("Cost")).toBeFocused();
  await expect(admin.getInput("Cost")).toHaveAccessibleDescription(/such as 1299.50/);
  await dialog.locator("[type=file]").setInputFiles(createFilePayload("kite.png", await newPrizeButton.screenshot()));
  await expect(dialog.getByRole("img", { name: "Picture" })).toBeVisible();
  await admin.auditPage("prize-form");
  await admin.getInput("Cost").fill("19.90");
  await page.keyboard.press("Enter");
  await expect(admin.getRow("<b>Kite</b>")).toContainText("19.90 USD");
  await expect(admin.getRow("Kite").locator("img")).toBeVisible();
  await expect(newPrizeButton).toBeFocused();
  await admin.auditPage("prizes");

  await admin.getRow("Kite").getByRole("button", { name: "More" }).press("Enter");
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await page.keyboard.press("End");
  await expect(page.getByRole("menuitem", { name: "Delete" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("This can't be undone.");
  await expect(dialog.locator(":focus")).toHaveCount(1);
  await admin.submitDialog("Delete");
  await expect(page.getByText("No prizes yet.")).toBeVisible();

  await admin.openMenuLink("People");
  for (const name of ["Noor", "Oscar"]) {
    await admin.clickButton("New person");
    await admin.submitDialog("Save", { Name: name, Email: `${name}@example.com` });
  }
  await admin.auditPage("people");
  await page.getByRole("searchbox").fill("osc");
  await expect(admin.getRow("example.com")).toHaveText([/^Oscar/]);

  await admin.openMenuLink("Privacy");
  const getButtonColor = (name: string) =>
    page.getByRole("button", { name }).evaluate((button) => getComputedStyle(button).color);
  expect(await getButtonColor("Erase their data")).toBe(await getButtonColor("Export their data"));
  await page.getByLabel("Email").fill("noor@example.com");
  await admin.clickButton("Export their data");
  expect(String(await admin.captureDownload(() => admin.submitDialog("Export")))).toContain('"Noor"');
  await admin.auditPage("privacy");
  await admin.clickButton("Erase their data");
  await expect(dialog).toContainText("1 directory entry");
  await admin.submitDialog("Erase");
  await admin.openMenuLink("People");
  await expect(admin.getRow("example.com")).toHaveText([/^Oscar/]);
});

test("an organiser customizes the board, enables joining, and schedules, cancels and voids draws", async ({
  admin,
  openPage,
}) => {
  const { page, dialog, server } = admin;
  await server.stop();
  await server.start(`--public-url=${server.insecureUrl}`);
  const activity = await createPublishedActivity(server, { seats: [1, 2], names: generateGuestNames(8) });
  await page.reload();
  await expect(admin.getRow("Year-End Party")).toContainText("Running");
  await admin.auditPage("activities");
  await page.getByRole("link", { name: "Year-End Party" }).click();

  await test.step("the board uses the saved theme and logo", async () => {
    await admin.openTab("Board");
    await page.getByRole("radio", { name: "Festive" }).click();
    await page
      .getByRole("group", { name: "Logo" })
      .locator("[type=file]")
      .setInputFiles(createFilePayload("logo.png", await page.getByRole("banner").locator("img").screenshot()));
    await expect(page.getByRole("img", { name: "Logo" })).toBeVisible();
    await admin.clickButton("Save");
    const board = await openPage(server.url + activity.boardPath);
    await expect(board.locator("[data-theme=FESTIVE] img[src^='/pictures/']")).toBeVisible();
    await board.close();
    await admin.auditPage("board");
  });

  await test.step("non-loopback links have a QR code", async () => {
    await admin.clickButton("Pair the host's phone");
    await admin.clickButton("Pair", dialog);
    await expect(dialog.getByRole("img", { name: "QR code" })).toBeVisible();
    await admin.closeDialog();

    await admin.openTab("Joining");
    await admin.clickButton("Set up");
    await admin.getInput("What scanning does").selectOption("OPEN_LIST");
    await admin.submitDialog("Save", { Capacity: "300" });
    await expect(page.getByLabel("Join link")).toHaveValue(new RegExp(`^${server.insecureUrl}/join/`));
    await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
    await admin.clickButton("Set the price");
    await admin.submitDialog("Save", { "Points for one entry": "25" });
    await expect(admin.getPanel("Entries for points")).toContainText("25 points each");
    await admin.auditPage("joining");
  });

  await test.step("a roster saved in GBK is parsed after its encoding is selected", async () => {
    await admin.openTab("Participants");
    await admin.clickButton("Upload a roster");
    await dialog
      .locator("[type=file]")
      .setInputFiles(createFilePayload("名单.csv", Buffer.from("d0d5c3fb0ad5c5c8fd0a", "hex")));
    await admin.getInput("Saved as").selectOption("gb18030");
    await admin.submitDialog("Import 1 person");
    await admin.clickMenuItem("Exclude from draws", admin.getRow("张三"));
    await expect(admin.getRow("张三")).toContainText("Excluded");
  });

  await test.step("draws are scheduled, cancelled and voided", async () => {
    await admin.openTab("Draws");
    await admin.clickButton("Draw or schedule");
    await admin.submitDialog("Draw", { "Draw at": `${new Date().getFullYear() + 1}-06-01T20:00` });
    await expect(admin.getRow("First Prize")).toContainText("Scheduled");
    await admin.clickButton("Cancel the draw");
    await admin.submitDialog("Cancel the draw");
    await expect(admin.getRow("First Prize")).toContainText("Cancelled");

    await admin.clickButton("Draw or schedule");
    await admin.getInput("Tier").selectOption({ label: "Second Prize (2 left)" });
    await admin.submitDialog("Draw");
    await admin.clickButton("Void");
    await admin.submitDialog("Void", { Reason: "Drawn too early" });
    await expect(admin.getRow("Second Prize")).toContainText("Voided");
    await admin.auditPage("draws");
    const receipt = await admin.captureDownload(() => page.getByRole("link", { name: "Download the receipt" }).click());
    expect(String(receipt)).toContain("Drawn too early");
  });

  await test.step("an admin marks a participant present", async () => {
    await admin.clickButton("Settings");
    await admin.getInput("Draw only those who are present").check();
    await admin.submitDialog("Save");
    await admin.openTab("Participants");
    await admin.clickButton("Mark present", admin.getRow("Bruno"));
    await expect(page.getByRole("definition").nth(1)).toHaveText("1");
  });

  await test.step("a copy of the activity uses manual winner selection", async () => {
    await admin.clickMenuItem("Make a copy");
    await admin.submitDialog("Copy", { Name: "Awards" });
    await expect(page.getByRole("heading", { name: "Awards" })).toBeVisible();
    await admin.clickMenuItem("Settings");
    await admin.getInput("Method").selectOption("MANUAL");
    await admin.getInput("Draw only those who are present").uncheck();
    await admin.submitDialog("Save");
    await admin.clickButton("Publish");
    await admin.submitDialog("Publish");
    await admin.openTab("Draws");
    await admin.clickButton("Draw or schedule");
    await admin.selectPickerOption("Winners", "Bruno");
    await page.keyboard.press("Tab");
    await admin.submitDialog("Draw");
    await admin.openTab("Winners");
    await expect(admin.getRow("Bruno")).toContainText("A weekend in Kyoto");
  });
});

test("a tier is restricted to a roster column's values, and a closed activity hides unavailable actions", async ({
  admin,
}) => {
  const { page, dialog, server } = admin;
  const activity = await createPublishedActivity(server, { seats: [2], names: [] });
  await page.goto(`${server.url}/admin/activities/${activity.activityId}/participants`);

  await test.step("the organiser chooses a worksheet and a column's role", async () => {
    const header = ["Name", "Known as", "Team"];
    const staff = [header, ["Amara", "Mara", "Sales"], ["Bruno", "Bru", "Design"], ["Chloé", "Clo", "Sales"]];
    const sheets = [
      { sheet: "Last year", data: [header, ["Dmitri", "Dima", "Legal"]] },
      { sheet: "This year", data: staff },
    ];
    await admin.clickButton("Upload a roster");
    await dialog
      .locator("[type=file]")
      .setInputFiles(createFilePayload("staff.xlsx", await writeExcelFile(sheets).toBuffer()));
    await admin.getInput("Worksheet").selectOption("This year");
    await expect(dialog.getByRole("button", { name: "Import 3 people" })).toBeEnabled();
    await admin.getInput("Known as").selectOption("NAME");
    await expect(admin.getInput("Name")).toHaveValue("EXTRA");
    await admin.submitDialog("Import 3 people");
  });

  await test.step("a restriction uses the roster's exact values", async () => {
    await admin.openTab("Tiers");
    await admin.clickButton("Edit");
    await admin.getInput("Open to").selectOption("Team");
    await admin.getInput("Team").click();
    const options = page.getByRole("listbox", { name: "Team" }).getByRole("option");
    await expect(options).toHaveText(["Sales", "Design"]);
    await admin.fillInputs({ Team: "sales" });
    await expect(options).toHaveText(["Sales"]);
    await options.click();
    await page.keyboard.press("Tab");
    await admin.submitDialog("Save");
    await expect(admin.getRow("First Prize")).toContainText("Team: Sales");
    expect((await activity.drawAndWait(0)).map(({ name }) => name).sort()).toEqual(["Clo", "Mara"]);
  });

  await test.step("closing hides the actions that the server would reject", async () => {
    await admin.clickMenuItem("Close for good");
    await admin.submitDialog("Close for good");
    await admin.openTab("Draws");
    await expect(admin.getRow("Completed")).toBeVisible();
    await expect(admin.getRow("Completed").getByRole("button")).toHaveCount(0);
    await admin.openTab("Joining");
    await expect(admin.getPanel("Joining by QR code")).toBeVisible();
    await expect(page.getByRole("tabpanel").getByRole("button")).toHaveCount(0);
  });
});

test("a roster with conflicting ids renames participants only after confirmation", async ({ admin }) => {
  const { page, dialog, server } = admin;
  const activity = await createPublishedActivity(server, { seats: [1], names: generateGuestNames(3) });
  await page.goto(`${server.url}/admin/activities/${activity.activityId}/participants`);
  await admin.clickButton("Upload a roster");
  await dialog
    .locator("[type=file]")
    .setInputFiles(createFilePayload("staff.csv", Buffer.from("Id,Name\nE1,Ann\nE2,Bo\nE3,Cy\n")));
  await admin.clickButton("Import 3 people", dialog);
  await expect(dialog.getByRole("alert")).toContainText("belong to people of other names");
  await admin.submitDialog("These are the same people: rename them");
  await expect(admin.getRow("E1")).toContainText("Ann");
});
