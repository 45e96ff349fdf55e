import { readFile } from "node:fs/promises";
import type { Page, Route } from "@playwright/test";
import { Rotor } from "../sdk/src/wheel/Rotor";
import { matchesSeenTerms, type SeenTerms } from "../sdk/src/wheel/seenTerms";
import { floorMod } from "../src/shared/wheel/geometry";
import { wheelReceiptSchema } from "../src/verify/wheel/receipt";
import { requireValue } from "./support/activity";
import {
  CreatePrizeDocument,
  CreateWheelDocument,
  PrepareSpinnerDocument,
  SetClockDocument,
  SpinWheelDocument,
} from "./support/generated";
import { auditPage, expect, phone, test } from "./support/test";

/** Returns the label of the slice that is rendered just below the pointer. */
const readPointedSlice = (page: Page) =>
  page.locator("[data-part=pointer]").evaluate((pointer) => {
    pointer.scrollIntoView({ block: "center" });
    const { x, width, bottom } = pointer.getBoundingClientRect();
    const elements = document.elementsFromPoint(x + width / 2, bottom + 20);
    return elements.map((element) => element.getAttribute("data-slice")).find(Boolean);
  });

/** Defers the page's animation frames, and returns the function that resumes them. */
async function pauseAnimation(page: Page) {
  await page.evaluate(() => {
    const requestFrame = requestAnimationFrame.bind(window);
    addEventListener("resume", () => (window.requestAnimationFrame = requestFrame));
    window.requestAnimationFrame = (callback) => {
      addEventListener("resume", () => requestFrame(callback), { once: true });
      return 0;
    };
  });
  return () => page.evaluate(() => dispatchEvent(new Event("resume")));
}

const hasOperation = (route: Route, name: string) => route.request().postData()?.includes(`"${name}"`);

test("a member spins, is charged once after a lost reply, and checks a past spin", async ({
  emptyServer: server,
  openPage,
}) => {
  await server.execute(SetClockDocument, { now: "2031-03-10T12:00:00Z" });
  const { createPrize } = await server.execute(CreatePrizeDocument, { input: { name: "Coffee" } });
  const prizeId = requireValue(createPrize.prize).id;
  await server.execute(PrepareSpinnerDocument, { memberId: "ann", prizeId, code: "LATTE-42" });
  // Almost every sample is the coupon, so every spin after the first gives the fallback.
  const slices = [
    { label: "Consolation", weight: 2, gift: { points: 3, freezes: 1 }, fallback: true },
    { label: "Coupon", weight: 999_999, gift: { prizeId }, stock: 1 },
  ];
  const { createWheel } = await server.execute(CreateWheelDocument, {
    input: { name: "Daily wheel", price: 10, freeSpinsPerDay: 1, slices },
  });
  const wheelId = requireValue(createWheel.wheel).id;

  const page = await openPage(`${server.insecureUrl}/me#token=${server.signToken("ann")}`, {
    ...phone,
    timezoneId: "UTC",
  });
  const socketFrames: string[] = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => socketFrames.push(String(payload))));
  await page.reload();
  await page.getByRole("link", { name: "Wheel" }).tap();
  const card = page.getByRole("region", { name: "Daily wheel" });
  const result = card.getByRole("status");
  const couponOdds = card.getByRole("listitem").filter({ hasText: "Coupon" });
  const paidButton = card.getByRole("button", { name: "Spin for 10 points" });
  const pastSpins = page.getByRole("region", { name: "Past spins" }).getByRole("listitem");

  await test.step("a free spin by keyboard, with reduced motion, shows its code", async () => {
    await expect(couponOdds).toContainText(/1 left.*≈\s100% 999,999\/1,000,001/);
    const fractionLineCount = await couponOdds.getByText("999,999/1,000,001").evaluate((element) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      return range.getClientRects().length;
    });
    expect(fractionLineCount).toBe(1);
    await card.getByRole("button", { name: "Spin for free" }).press("Enter");
    await expect(result).toContainText("LATTE-42");
    expect(await readPointedSlice(page)).toBe("Coupon");
    await expect(couponOdds).toContainText("Sold out");
    await expect(paidButton).toBeFocused();
    await auditPage(page, "wheel-code");
  });

  await test.step("the balance waits for the wheel, which stops on the fallback", async () => {
    await page.emulateMedia({ reducedMotion: "no-preference" });
    const resumeAnimation = await pauseAnimation(page);
    await paidButton.click();
    await expect.poll(() => socketFrames.join()).toContain('"balance":93');
    await expect(card.getByRole("button", { name: "Spinning…" })).toBeVisible();
    await expect(card).toContainText("You have 100 points");
    await expect(result).toBeEmpty();
    await resumeAnimation();
    await expect(result).toContainText("It landed on “Coupon”, which was sold out");
    expect(await readPointedSlice(page)).toBe("Consolation");
    await expect(card).toContainText("You have 93 points");
    await expect(pastSpins).toHaveCount(2);
    await expect(card).not.toContainText("You can hold at most");
  });

  await test.step("a lost reply is recovered after a reload", async () => {
    await page.route("**/graphql", async (route) => {
      if (!hasOperation(route, "Spin")) return route.fallback();
      await route.fetch({ url: `${server.url}/graphql` });
      await route.abort();
    });
    await paidButton.click();
    await expect(card).toContainText("Your last spin was interrupted");
    await page.unrouteAll();
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.reload();
    await card.getByRole("button", { name: "Finish my spin" }).click();
    await expect(result).toContainText("Consolation");
    await expect(paidButton).toBeEnabled();
    await expect(card).toContainText("You have 86 points");
    await expect(pastSpins).toHaveCount(3);
    await expect(card.getByRole("listitem").filter({ hasText: "Consolation" })).toContainText("at most 2 freezes");
    await expect(pastSpins.getByRole("button")).toHaveCount(0);
  });

  await test.step("a spin is rejected if one from another device has taken its number", async () => {
    await page.route("**/graphql", async (route) => {
      if (hasOperation(route, "Spin"))
        await server.execute(SpinWheelDocument, { input: { wheelId, memberId: "ann", idempotencyKey: "elsewhere" } });
      await route.fallback();
    });
    await paidButton.click();
    await expect(card).toContainText("You have spun this wheel since");
    await expect(card).toContainText("You have 79 points");
    await expect(paidButton).toBeEnabled();
    await page.unrouteAll({ behavior: "wait" });
  });

  // The route stands for a server that replaces the key of spin 5, to choose its result.
  await page.route("**/graphql", (route) =>
    route.fallback({
      postData: route
        .request()
        .postData()
        ?.replace(/("idempotencyKey":")/, "$1chosen"),
    }),
  );
  await paidButton.click();
  await expect(card).toContainText("You have 72 points");
  await page.unrouteAll();

  await server.execute(SetClockDocument, { now: "2031-03-11T12:00:00Z" });
  await page.reload();
  await test.step("a spin with a replaced key is invalid, and another device's is not called fair", async () => {
    await page.getByRole("button", { name: "Check spin 5" }).tap();
    await expect(pastSpins.nth(0)).toContainText("This spin does not check out");
    await page.getByRole("button", { name: "Check spin 4" }).tap();
    await expect(pastSpins.nth(1)).toContainText(/The receipt holds.*Only the device that made this spin/);
    await auditPage(page, "wheel-check");
  });

  const resumedSpin = pastSpins.nth(2);
  await resumedSpin.getByRole("button", { name: "Check spin 3" }).tap();
  await expect(resumedSpin).toContainText(/This spin was fair.*that it saw beforehand/);
  const [download] = await Promise.all([page.waitForEvent("download"), resumedSpin.getByText("Receipt").click()]);
  const receipt = await readFile(await download.path(), "utf8");
  const verifierUrl = await resumedSpin.getByRole("link", { name: "Open the checker" }).getAttribute("href");

  await test.step("a receipt for other terms than the device saw is rejected", async () => {
    await page.evaluate(() => {
      const key = "luckyday.spinTerms";
      localStorage.setItem(key, localStorage.getItem(key)?.replaceAll("999999", "5") ?? "");
    });
    await page.getByRole("button", { name: "中文" }).tap();
    await page.getByRole("button", { name: "第 3 次抽奖" }).tap();
    await expect(page.getByText("本次抽奖验证失败")).toBeVisible();
    await auditPage(page, "wheel-check-zh");
  });

  await test.step("/verify accepts the receipt, and rejects it for another ticket or when altered", async () => {
    const verifier = await openPage(requireValue(verifierUrl), phone);
    const status = verifier.getByRole("status");
    const selectFile = (text: string) =>
      verifier.locator("[type=file]").setInputFiles({ name: "spin.json", mimeType: "", buffer: Buffer.from(text) });
    await selectFile(receipt);
    await expect(status).toContainText(/The receipt holds.*all 5 spins.*this wheel's own/);
    await expect(verifier.getByRole("listitem").filter({ hasText: "Spin 4" })).toContainText("Key elsewhere");
    await auditPage(verifier, "verify-wheel");
    await verifier.getByLabel("Your ticket").fill("0".repeat(32));
    await expect(status).toContainText("These are not your spins");
    await verifier.getByLabel("Code from the wheel").fill("0".repeat(16));
    await expect(status).toContainText("This is not what the wheel showed");
    await selectFile(receipt.replace("SOLD_OUT", "OUT_OF_CODES"));
    await expect(status).toContainText("Spin 2: Its record was changed.");
  });
});

test("matchesSeenTerms rejects a receipt that differs in any term that can change the result", async () => {
  const fixtureUrl = new URL("../../internal/platform/wheelproof/testdata/spins.json", import.meta.url);
  const receipt = wheelReceiptSchema.parse(JSON.parse(await readFile(fixtureUrl, "utf8")));
  const { ticket, spins } = requireValue(receipt.member);
  const spin = requireValue(spins.find(({ fallbackReason }) => fallbackReason === "MEMBER_LIMIT"));
  const terms: SeenTerms = {
    idempotencyKey: spin.key,
    commitment: receipt.commitment,
    ticket,
    spinCount: spin.number - 1,
    slices: receipt.slices.map((slice) => ({ ...slice, isAvailable: slice.id !== spin.sampled })),
  };
  const changeSlice = (id: string, change: Partial<SeenTerms["slices"][number]>) => ({
    slices: terms.slices.map((slice) => (slice.id === id ? { ...slice, ...change } : slice)),
  });
  const isMatch = (change: Partial<SeenTerms>) => matchesSeenTerms({ ...terms, ...change }, receipt, spin);

  expect(isMatch({})).toBe(true);
  expect(isMatch(changeSlice("11", { stock: 1 }))).toBe(true);
  const invalidChanges = [
    { idempotencyKey: "other" },
    { commitment: receipt.head },
    { ticket: "0".repeat(32) },
    { spinCount: spin.number },
    { slices: [...terms.slices, ...terms.slices] },
    ...[{ id: "15" }, { label: "Car" }, { weight: 9 }, { stock: 3 }, { stock: null }].map((change) =>
      changeSlice("11", change),
    ),
    changeSlice(spin.sampled, { isAvailable: true }),
  ];
  expect(invalidChanges.filter(isMatch)).toEqual([]);
});

test("a Rotor moves before it has a result, then only slows, and rests inside each slice", async () => {
  const frameCallbacks: FrameRequestCallback[] = [];
  Object.assign(globalThis, {
    matchMedia: () => ({ matches: false }),
    requestAnimationFrame: (callback: FrameRequestCallback) => frameCallbacks.push(callback),
  });
  const angles: number[] = [];
  const rotor = new Rotor(({ wheelDegrees }) => angles.push(wheelDegrees));
  for (const sliceCount of [2, 7, 24]) {
    for (let sliceIndex = 0; sliceIndex < sliceCount; sliceIndex++) {
      const startDegrees = angles.splice(0).at(-1) ?? 0;
      rotor.startSpin(sliceCount);
      let time = performance.now();
      const renderFrame = () => frameCallbacks.shift()?.((time += 16));
      renderFrame();
      expect(angles[0]).toBeGreaterThan(startDegrees);

      const stopped = rotor.stopOnSlice(sliceIndex, sliceCount);
      while (frameCallbacks.length > 0) renderFrame();
      await stopped;
      const steps = angles.slice(1).map((angle, index) => floorMod(angle - requireValue(angles[index]), 360));
      const stepsFromPeak = steps.slice(steps.indexOf(Math.max(...steps)));
      const decelerations = stepsFromPeak.map((step, index) => step - (stepsFromPeak[index + 1] ?? 0));
      expect(decelerations.filter((deceleration) => deceleration < -1e-6 || deceleration > 0.5)).toEqual([]);
      const pointedIndex = Math.round((-requireValue(angles.at(-1)) * sliceCount) / 360);
      expect(floorMod(pointedIndex, sliceCount)).toBe(sliceIndex);
    }
  }
  for (const name of ["matchMedia", "requestAnimationFrame"]) Reflect.deleteProperty(globalThis, name);
});
