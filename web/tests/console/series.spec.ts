import { CreatePrizeDocument, SetClockDocument, SignInDocument } from "../support/generated";
import { auditPage, expect, phone } from "../support/test";
import { test } from "./console";
import { SetMemberTimeZoneDocument } from "./generated";

const timeZone = "America/Los_Angeles";

test("a monthly series draws two months by itself, and a winner claims", async ({ admin, openPage }) => {
  const { page, server } = admin;
  const setClock = (time: string) => server.execute(SetClockDocument, { now: `2030-${time}:00:00Z` });
  async function signInOnDays(memberId: string, ...days: string[]) {
    for (const day of days) {
      await setClock(`${day}T12`);
      await server.execute(SignInDocument, {}, server.signToken(memberId));
    }
  }
  await server.execute(CreatePrizeDocument, { input: { name: "Kettle" } });
  await server.execute(CreatePrizeDocument, { input: { name: "Bonus", points: 1000 } });
  await setClock("01-10T12");
  await server.execute(SetMemberTimeZoneDocument, { input: { memberId: "ada", timeZone } });
  await signInOnDays("ada", "01-10");

  await test.step("set up the series", async () => {
    await admin.openMenuLink("Prizes");
    await expect(admin.getRow("Bonus")).toContainText("1,000 points for a draw's winner");
    await admin.openMenuLink("Draw series");
    await admin.clickButton("New series");
    await admin.fillInputs({ Name: "Monthly draw", "Days to sign": "2", "Tier name": "First prize" });
    await admin.selectPickerOption("Prize", "Kettle");
    await admin.auditPage("series-form");
    await admin.submitDialog("Create");
    await expect(admin.getRow("2030-01")).toContainText("Feb 1, 2030");
  });

  const member = await openPage(`${server.url}/me#token=${server.signToken("ada")}`, {
    ...phone,
    timezoneId: timeZone,
  });
  const periodCards = member.getByRole("region", { name: "Monthly draw" });
  const january = member.getByRole("region", { name: "Monthly draw · 2030-01" });
  await test.step("the member follows their progress", async () => {
    await member.getByRole("link", { name: "Draws" }).click();
    await expect(january).toContainText("1 of 2 days");
    await expect(january).toContainText("Kettle");
    await expect(january).toContainText(/Draw: Feb 1, 2030.*5:00/);
    await auditPage(member, "member-series-progress");
    await signInOnDays("ada", "01-11");
    await member.reload();
    await expect(january).toContainText("You have qualified");
  });

  await test.step("February opens while it is January in the member's time zone", async () => {
    await setClock("02-01T03");
    await expect(admin.getRow("2030-02")).toBeVisible();
    await member.reload();
    await expect(periodCards).toContainText(["You have qualified", "Sign-ins count from Feb 1."]);
  });

  await test.step("January is drawn, and its winner checks the draw and claims", async () => {
    await setClock("02-01T13");
    await expect(admin.getRow("2030-01")).toContainText("1 / 1");
    await member.reload();
    await expect(periodCards.first()).toContainText("You won!");
    await january.getByRole("button", { name: "Check the draw" }).click();
    await january.getByText("Show whether this ticket won").click();
    await expect(january.getByRole("status")).toContainText("won in draw 1");
    await auditPage(member, "member-series-won");
    await january.getByRole("link", { name: "Claim your prize" }).click();
    await member.getByRole("textbox", { name: "Address" }).fill("1 Sample Street");
    await member.getByRole("button", { name: "Claim prize" }).click();
    await expect(member.getByRole("status")).toContainText("Claimed.");
    await page.getByRole("link", { name: "Monthly draw · 2030-01" }).click();
    await expect(page.getByText(/until the activity closes on Mar 3, 2030/)).toBeVisible();
    await page.goBack();
  });

  await test.step("February is drawn among its own qualifiers", async () => {
    await signInOnDays("bo", "02-10", "02-11");
    await setClock("03-01T13");
    await expect(admin.getRow("2030-02")).toContainText("1 / 1");
    await expect(admin.getRow("2030-03")).toContainText("Running");
    await admin.auditPage("series");
    await page.getByRole("link", { name: "Monthly draw · 2030-02" }).click();
    await admin.openTab("Winners");
    await expect(admin.getRow("Member 2")).toContainText("Kettle");
    await expect(page.getByText("Winners have 7 days to claim.")).toBeVisible();
  });

  await test.step("edit, pause and resume", async () => {
    await page.getByRole("link", { name: "Monthly draw", exact: true }).click();
    await admin.clickButton("Edit");
    await admin.submitDialog("Save", { Seats: "3" });
    await expect(page.getByText("3 × Kettle")).toBeVisible();
    await admin.clickMenuItem("Pause");
    await admin.submitDialog("Pause");
    await admin.clickButton("Resume");
    await expect(page.getByText("Active", { exact: true })).toBeVisible();
  });

  await test.step("a draw scheduled by hand takes a cohort at draw time", async () => {
    await page.getByRole("link", { name: "Monthly draw · 2030-03" }).click();
    await admin.openTab("Draws");
    await admin.clickButton("Draw or schedule");
    await admin.fillInputs({ "Draw at": "2030-03-05T00:00" });
    await admin.getInput("Add at draw time").selectOption("cohort");
    await admin.submitDialog("Draw", { From: "2030-03-01", To: "2030-03-03" });
    await signInOnDays("cy", "03-02");
    await setClock("03-05T00");
    await expect(admin.getRow("First prize")).toContainText("Completed");
  });

  await test.step("January has closed after its review", async () => {
    await page.getByRole("link", { name: "Monthly draw", exact: true }).click();
    await expect(admin.getRow("2030-01")).toContainText("Closed");
  });
});
