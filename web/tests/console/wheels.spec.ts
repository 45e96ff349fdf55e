import { verifyWheelReceipt } from "../../src/verify/wheel/verify";
import { SpinWheelDocument, UpdateWheelDocument } from "../support/generated";
import { expect } from "../support/test";
import { test } from "./console";

test("an admin creates, edits and pauses a wheel, and cannot undo another's edit", async ({ admin }) => {
  const { page, server } = admin;
  const getSlice = (number: number) => page.getByRole("group", { name: `Slice ${number}`, exact: true });
  const preview = admin.getPanel("Preview");
  await admin.openMenuLink("Wheels");
  await admin.clickButton("New wheel");

  await test.step("odds and payout follow the inputs, and an error appears at its field", async () => {
    await expect(preview).toContainText(/Expected payout\s*8\.5/);
    await getSlice(5).getByLabel("Weight").fill("11");
    await expect(getSlice(5).getByLabel("Odds")).toHaveText("10%");
    await expect(getSlice(1).getByLabel("Odds")).toHaveText("≈ 27.3% 3/11");
    await expect(preview).toContainText(/16\.82.*It pays more than it costs/);
    await getSlice(5).locator("summary").click();
    await getSlice(5).getByLabel("Stock in all").fill("7");
    await getSlice(2).getByLabel("Label").fill("x".repeat(41));
    await admin.clickButton("Create");
    await expect(getSlice(2).getByLabel("Label")).toHaveAttribute("aria-invalid", "true");
    await getSlice(2).getByLabel("Label").fill("Ten");
    await admin.clickButton("Create");
    await expect(getSlice(5)).toContainText("7 left");
    await admin.auditPage("wheel-editor");
  });
  const wheelId = new URL(page.url()).pathname.split("/").at(-1) ?? "";
  await server.execute(SpinWheelDocument, { input: { wheelId, idempotencyKey: "first" } }, server.signToken("ann"));

  await test.step("slices that were edited from an old revision are rejected", async () => {
    await getSlice(1).getByLabel("Weight").fill("31");
    await page.getByLabel("Free spins a day").fill("2");
    const slices = [
      { label: "Theirs", weight: 1, gift: { points: 5 } },
      { label: "Nothing", weight: 3, fallback: true },
    ];
    await server.execute(UpdateWheelDocument, { input: { wheelId, price: 25, slices } });
    await expect(page.getByLabel("Price in points")).toHaveValue("25");
    const saveResponse = page.waitForResponse((response) => !!response.request().postData()?.includes("UpdateWheel"));
    await admin.clickButton("Save");
    expect(await (await saveResponse).text()).toContain("ODDS_CHANGED");
    await page.getByRole("button", { name: "Load theirs" }).click();
    await expect(getSlice(1).getByLabel("Label")).toHaveValue("Theirs");
    await getSlice(1).getByLabel("Weight").fill("2");
    await getSlice(1).locator("summary").click();
    await getSlice(1).getByLabel("Free spins to give").fill("1");
    await expect(getSlice(1).getByLabel("On the wheel")).toHaveValue(wheelId);
    await expect(preview).toContainText(/Expected payout\s*3\.33/);
    await admin.clickButton("Save");
    await expect(page.getByText("The wheel was saved.")).toBeVisible();
  });

  await admin.openTab("Results");
  await expect(admin.getRow("Theirs")).toContainText("40%");
  await expect(admin.getRow("ann")).toContainText("Free");
  await admin.auditPage("wheel-results");
  await admin.openTab("Rounds");
  const receipt = await admin.captureDownload(() => page.getByRole("link", { name: "Download" }).last().click());
  expect(verifyWheelReceipt(receipt.toString())).toMatchObject({ valid: true, receipt: { spinCount: 1 } });

  await admin.openMenuLink("Wheels");
  await admin.clickButton("Pause", admin.getRow("Lucky wheel"));
  await expect(admin.getRow("Lucky wheel")).toContainText(/25\s*2 free a day.*Paused/);
});
