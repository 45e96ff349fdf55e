import type { Page } from "@playwright/test";
import { createPublishedActivity } from "../support/activity";
import { CreatePrizeDocument, UpdateActivityDocument, UpdateRulesDocument } from "../support/generated";
import { expect } from "../support/test";
import { createFilePayload, test } from "./console";

/** Runs action and returns the input of the operation with this name that it sends. */
async function captureInput(page: Page, operationName: string, action: () => Promise<unknown>) {
  const [request] = await Promise.all([
    page.waitForRequest((candidate) => !!candidate.postData()?.includes(`"operationName":"${operationName}"`)),
    action(),
  ]);
  await request.response();
  return (request.postDataJSON() as { variables: { input: Record<string, unknown> } }).variables.input;
}

test("forms send integers, and only the fields that changed", async ({ admin }) => {
  const { page, dialog, server } = admin;
  await admin.openMenuLink("Rules");
  const signInPoints = page.getByLabel("Points for a sign-in");
  const freezePrice = page.getByLabel("Price of a freeze");
  const saveRules = () => captureInput(page, "UpdateRules", () => admin.clickButton("Save"));

  await test.step("a fraction is reported and not sent", async () => {
    await signInPoints.clear();
    await signInPoints.pressSequentially("1.5");
    await signInPoints.press("Enter");
    await expect(signInPoints).toHaveValue("1.5");
    await expect(signInPoints).toHaveAccessibleDescription("Enter a whole number.");
    await expect(page.locator("form:invalid")).toHaveCount(1);
  });

  await test.step("a stale form keeps another admin's change, and then shows it", async () => {
    await server.execute(UpdateRulesDocument, { input: { freezePrice: 777 } });
    await signInPoints.fill("0");
    await signInPoints.pressSequentially("25");
    expect(await captureInput(page, "UpdateRules", () => signInPoints.press("Enter"))).toEqual({ signInPoints: 25 });
    await expect(freezePrice).toHaveValue("777");
    await freezePrice.fill("50");
    expect(await saveRules()).toEqual({ freezePrice: 50 });
    await expect(page.getByText("The new rules are in force.")).toHaveCount(2);
  });

  await test.step("a change whose reply was lost can be reverted", async () => {
    await page.route("**/graphql", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await freezePrice.fill("60");
    await admin.clickButton("Save");
    await expect(page.getByRole("alert").filter({ hasText: "can't be reached" })).toBeVisible();
    await freezePrice.fill("50");
    expect(await saveRules()).toEqual({ freezePrice: 50 });
  });

  await test.step("a stale Look form keeps name masking on", async () => {
    const { activityId } = await createPublishedActivity(server, { seats: [1], names: [] });
    await page.goto(`${server.url}/admin/activities/${activityId}/board`);
    await page.getByRole("radio", { name: "Festive" }).click();
    await server.execute(UpdateActivityDocument, { input: { activityId, maskNames: true } });
    const input = await captureInput(page, "UpdateActivity", () => admin.clickButton("Save"));
    expect(input).toEqual({ activityId, theme: "FESTIVE" });
    await expect(page.getByLabel("Show only part of each name")).toBeChecked();
  });

  await test.step("saving during an upload keeps the picture", async () => {
    await server.execute(CreatePrizeDocument, { input: { name: "Kite", price: { amount: "5", currency: "USD" } } });
    await admin.openMenuLink("Prizes");
    const picture = await page.getByRole("heading", { level: 1 }).screenshot();
    await admin.clickButton("Edit", admin.getRow("Kite"));
    let releaseUpload: () => void = () => undefined;
    const uploadReleased = new Promise<void>((resolve) => (releaseUpload = resolve));
    await page.route("**/graphql", (route) => uploadReleased.then(() => route.continue()), { times: 1 });
    await dialog.locator("[type=file]").setInputFiles(createFilePayload("kite.png", picture));
    await admin.clickButton("Save", dialog);
    const input = await captureInput(page, "UpdatePrize", () => Promise.resolve().then(releaseUpload));
    expect(Object.keys(input).sort()).toEqual(["pictureId", "prizeId"]);
    await expect(admin.getRow("Kite").locator("img")).toBeVisible();
  });
});
