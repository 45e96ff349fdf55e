import { SetClockDocument, SignInDocument } from "../support/generated";
import { createPublishedActivity } from "../support/activity";
import { expect } from "../support/test";
import { test } from "./console";
import { ImportSignInsDocument, LifetimePointsDocument, UpdateProfileDocument } from "./generated";

const formatFebruaryDate = (day: number) => `2030-02-${String(day).padStart(2, "0")}`;

test("the rules preview equals the points earned in a full month", async ({ admin }) => {
  const { page, server } = admin;
  await page.getByTitle("Move the sandbox's clock").click();
  await admin.submitDialog("Set the clock", { Time: "2030-02-01T09:00" });
  await expect(page.getByRole("banner")).toContainText("Feb 1, 2030");

  await admin.openMenuLink("Rules");
  await expect(admin.getPanel("A full month pays 750 points")).toBeVisible();
  const cycle = page.getByRole("group", { name: "A cycle of daily rewards" });
  for (const [index, points] of ["1", "2", "7"].entries()) {
    await admin.clickButton("Add", cycle);
    await cycle.getByLabel(`Day ${index + 1}`).fill(points);
  }
  await expect(admin.getPanel("A full month pays 561 points")).toBeVisible();

  await page.getByLabel("Hour").fill("13");
  await admin.clickButton("Save");
  await expect(page.getByLabel("Hour")).toHaveAccessibleDescription(/from 0 to 12/);
  await admin.auditPage("rules");
  await page.getByLabel("Hour").fill("4");
  await admin.clickButton("Save");
  await expect(page.getByText("The new rules are in force.")).toBeVisible();

  const token = server.signToken("ada");
  for (let day = 1; day <= 28; day++) {
    await server.execute(SetClockDocument, { now: `${formatFebruaryDate(day)}T09:00:00Z` });
    await server.execute(SignInDocument, {}, token);
  }
  expect((await server.execute(LifetimePointsDocument, {}, token)).me.lifetimePoints).toBe(561);
});

test("an admin views charts, manages tasks and campaigns, corrects a member, and adds a cohort to a draw", async ({
  admin,
}) => {
  const { page, dialog, server } = admin;
  await server.execute(SetClockDocument, { now: `${formatFebruaryDate(20)}T09:00:00Z` });
  // Member n first signs in on day n, then every 1, 2 or 3 days.
  const members = Array.from({ length: 18 }, (_, index) => ({
    memberId: `shop|${index + 1}/x`,
    dates: Array.from({ length: 19 - index }, (_, offset) => offset)
      .filter((offset) => offset % ((index % 3) + 1) === 0)
      .map((offset) => formatFebruaryDate(index + 1 + offset)),
  }));
  await server.execute(ImportSignInsDocument, { members });
  await server.execute(UpdateProfileDocument, {
    input: { memberId: "shop|2/x", displayName: "Greta", email: "greta@example.com" },
  });
  await createPublishedActivity(server, { seats: [1], names: [] });
  await page.reload();

  await test.step("charts", async () => {
    await admin.openMenuLink("Insights");
    await expect(page.getByRole("definition")).toHaveText(["0", "18", "18"]);
    await expect(admin.getPanel("Members who signed in").locator(".recharts-bar-rectangle path")).toHaveCount(19);
    await expect(admin.getRow("Feb 11, 2030").getByRole("cell")).toHaveText([
      /Feb 11/,
      "1",
      "0%",
      "100%",
      "0%",
      "0%",
      "",
    ]);
    await admin.auditPage("insights");
  });

  await test.step("tasks and campaigns", async () => {
    await admin.openMenuLink("Tasks");
    await admin.clickButton("New task");
    await admin.submitDialog("Save", { Title: "Read 3 articles", "Target count": "3" });
    await admin.auditPage("tasks");
    await admin.clickMenuItem("Archive", admin.getRow("Read 3 articles"));
    await expect(admin.getRow("Read 3 articles")).toContainText("Archived");

    await admin.openMenuLink("Campaigns");
    await admin.clickButton("New campaign");
    await admin.fillInputs({ Title: "Spring week", To: formatFebruaryDate(1) });
    await admin.clickButton("Create", dialog);
    await expect(admin.getInput("To")).toHaveAccessibleDescription(/can't be before the start/);
    await admin.selectPickerOption("Prize to give", "A weekend in Kyoto");
    await admin.auditPage("campaign-form");
    await admin.submitDialog("Create", { To: formatFebruaryDate(20) });
    await server.execute(SignInDocument, {}, server.signToken("shop|2/x"));
    await page.reload();
    await expect(admin.getRow("Spring week")).toContainText("100 points · A weekend in Kyoto");
    await admin.auditPage("campaigns");
    await admin.clickButton("Who qualified");
    await dialog.getByRole("link", { name: "Greta" }).click();
    await expect(dialog).toBeHidden();
  });

  await test.step("member support", async () => {
    await admin.openMenuLink("Members");
    await admin.auditPage("members");
    await page.getByRole("searchbox").fill("greta@");
    await expect(admin.getRow("shop|")).toHaveCount(1);
    await page.getByRole("link", { name: "Greta" }).click();
    await admin.clickButton("Repair a day");
    await admin.submitDialog("Repair", { Reason: "Our app was down" });
    await expect(admin.getRow("Day repaired by staff")).toContainText("Our app was down");
    await admin.clickButton("Adjust points");
    await admin.submitDialog("Save", { Points: "-5", Reason: "Paid twice" });
    await expect(admin.getRow("Paid twice")).toContainText("-5");
    await admin.auditPage("member");
  });

  await test.step("a cohort is added to an activity's participants", async () => {
    await admin.openMenuLink("Cohorts");
    await expect(admin.getPanel("18 members")).toBeVisible();
    const everyDay = page.getByRole("group", { name: "Signed in on every day" });
    await everyDay.getByRole("checkbox").check();
    await everyDay.getByLabel("To").fill(formatFebruaryDate(19));
    await expect(admin.getPanel("5 members")).toBeVisible();
    await admin.auditPage("cohorts");
    await admin.clickButton("Use as a draw's pool");
    await admin.selectPickerOption("Activity", "Year-End Party");
    await admin.submitDialog("Add");
    await expect(admin.getRow("Eligible")).toHaveCount(5);
  });
});
