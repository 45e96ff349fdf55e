import { createPublishedActivity } from "../support/activity";
import { SignInDocument } from "../support/generated";
import { expect } from "../support/test";
import { test } from "./console";

test("a read-only key opens the console, and can change nothing", async ({ admin }) => {
  const { page, dialog } = admin;
  await admin.openMenuLink("API keys");
  await admin.clickButton("New key");
  await admin.fillInputs({ Name: "Analyst" });
  await admin.getInput("Reading the console").check();
  await admin.clickButton("Create", dialog);
  const secret = await admin.getInput("Secret").inputValue();

  await page.goto(new URL(`/admin/insights#token=${secret}`, page.url()).href);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Insights");
  await expect(page.getByRole("navigation").getByRole("link", { name: "Privacy" })).toBeHidden();
  await admin.openMenuLink("Rules");
  await expect(page.getByRole("main").getByRole("textbox").first()).toBeDisabled();
  await admin.auditPage("read-only-rules");
});

const adminButtons = ["New activity", "New prize", "Settings", "Import history"];
const expectedButtonsByRole = {
  read_only: [],
  support: ["Hand over", "Edit profile", "Adjust points"],
  growth: ["New task", "New campaign"],
};

test("staff are offered only the pages and controls that their scope allows", async ({ admin }) => {
  const { page, server } = admin;
  const activity = await createPublishedActivity(server, { seats: [2], names: ["Ann", "Bo"] });
  await activity.drawAndWait(0, 1);
  await server.execute(SignInDocument, {}, server.signToken("ada"));
  const main = page.getByRole("main");

  for (const [role, expectedButtons] of Object.entries(expectedButtonsByRole)) {
    const buttons = new Set<string>();
    async function collectButtons() {
      await expect(main.getByRole("heading", { level: 1 })).toBeVisible();
      await expect(main.getByRole("status", { name: "Loading" })).toHaveCount(0);
      await expect(main).not.toContainText("not allowed");
      for (const label of await main.getByRole("button", { disabled: false }).allInnerTexts()) buttons.add(label);
    }
    await page.goto(`${server.url}/admin/members/view?id=ada#token=${server.signToken(role, { luckyday_role: role })}`);
    await collectButtons();
    for (const link of await page.getByRole("navigation").getByRole("link").allInnerTexts()) {
      await admin.openMenuLink(link);
      await collectButtons();
    }
    await page.goto(`${server.url}/admin/activities/${activity.activityId}/winners`);
    await collectButtons();
    const tabs = await main.getByRole("tab").allInnerTexts();
    expect(tabs.includes("Winners"), role).toBe(role === "support");
    for (const tab of tabs) {
      await admin.openTab(tab);
      await collectButtons();
    }
    const restrictedButtons = [...adminButtons, ...Object.values(expectedButtonsByRole).flat()];
    expect(
      restrictedButtons.filter((label) => buttons.has(label)),
      role,
    ).toEqual(expectedButtons);
  }
});
