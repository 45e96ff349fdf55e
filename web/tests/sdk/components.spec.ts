import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { build, preview } from "vite";
import { createPublishedActivity, requireValue } from "../support/activity";
import { CreateWheelDocument, UpdateRulesDocument } from "../support/generated";
import { Server } from "../support/server";
import { auditPage, expect, test } from "../support/test";
import { CreateFreezeItemDocument, GrantAmountDocument } from "./generated";

/** Builds the package, then builds and serves ./app against that output. */
async function serveApp() {
  const packageDirectory = test.info().outputPath("package");
  await promisify(execFile)("npx", ["vite", "build", "--outDir", packageDirectory, "--emptyOutDir"], {
    cwd: resolve(import.meta.dirname, "../../sdk"),
  });
  const config = {
    root: resolve(import.meta.dirname, "app"),
    logLevel: "error" as const,
    resolve: {
      alias: [
        { find: /^@luckyday\/react$/, replacement: `${packageDirectory}/index.js` },
        { find: "@luckyday/react", replacement: packageDirectory },
      ],
    },
    build: { outDir: test.info().outputPath("app") },
    preview: { host: "127.0.0.1", port: 0 },
  };
  await build(config);
  return preview(config);
}

test("the built package works on another origin, beside the app's Apollo client and styles", async ({ openPage }) => {
  const app = await serveApp();
  const appUrl = new URL(requireValue(app.resolvedUrls?.local[0]));
  const server = new Server();
  try {
    await server.start(`--cors-origins=${appUrl.origin}`);
    await server.execute(UpdateRulesDocument, { input: { signInPoints: 10, dailyRewards: [] } });
    await server.execute(CreateFreezeItemDocument, {});
    const slices = [
      { label: "Nothing", weight: 1, fallback: true },
      { label: "Blank", weight: 1 },
    ];
    await server.execute(CreateWheelDocument, { input: { name: "Daily wheel", price: 1, slices } });
    await server.execute(CreateWheelDocument, { input: { name: "Weekly wheel", price: 2, slices } });
    for (const name of ["Spring", "Autumn"]) {
      const activity = await createPublishedActivity(server, { name, seats: [1], names: ["Ann"] });
      if (name === "Spring") await activity.drawAndWait(0);
      appUrl.searchParams.append("board", requireValue(activity.boardPath.split("/").at(-1)));
    }
    appUrl.searchParams.set("server", server.url);

    const page = await openPage("about:blank", { timezoneId: "UTC" });
    const events: { type: string }[] = [];
    let tokenCount = 0;
    await page.exposeFunction("recordEvent", (event: { type: string }) => events.push(event));
    // The first token expires while the page is open.
    await page.exposeFunction("signToken", (memberId: string) =>
      server.signToken(memberId, tokenCount++ > 0 ? {} : { exp: Math.floor(Date.now() / 1000) + 4 }),
    );
    await page.goto(appUrl.href);
    const balance = page.getByTestId("balance");

    await test.step("the styles neither leak nor depend on the host's", async () => {
      const signInButton = page.getByRole("button", { name: "Sign in for 10 points" });
      await expect(signInButton).toHaveCSS("background-color", "rgb(0, 100, 60)");
      await expect(signInButton).toHaveCSS("font-size", "18px");
      await expect(page.getByRole("heading", { name: "Start a streak" })).toHaveCSS("color", "rgb(29, 23, 51)");
      await expect(page.getByText("Host client")).toHaveCSS("font-family", "serif");
      await expect(page.locator("body")).toHaveCSS("margin", "8px");
      expect(await page.locator("html").evaluate((html) => html.getAttributeNames())).toEqual(["lang"]);
    });

    await test.step("a narrow container clips no price", async () => {
      const setWidth = (width: string) =>
        page.locator("main").evaluate((main, value) => void (main.style.width = value), width);
      await setWidth("200px");
      for (const text of ["Sign in for 10 points", "Spin for 1 point"]) {
        expect(await page.getByText(text).evaluate((label) => label.scrollWidth - label.clientWidth)).toBe(0);
      }
      expect((await page.getByText("Spare freeze", { exact: true }).boundingBox())?.width).toBeGreaterThan(80);
      await setWidth("");
    });

    await test.step("each action changes the shared balance and emits an event", async () => {
      await page.getByRole("button", { name: "Sign in for 10 points" }).click();
      await expect(balance).toHaveText("10");
      await page.getByRole("button", { name: "Spare freeze: 4 points" }).click();
      await page.getByRole("button", { name: "Pay 4 points" }).click();
      await expect(balance).toHaveText("6");
      await page.getByRole("button", { name: "Spin for 1 point" }).click();
      await expect(balance).toHaveText("5");
      await expect
        .poll(() => events)
        .toMatchObject([
          { type: "signedIn", points: 10, balance: 10, streak: 1 },
          { type: "redeemed", price: 4 },
          { type: "spun", isWin: false },
        ]);
      await auditPage(page, "package");
    });

    await test.step("the socket reconnects with a renewed token", async () => {
      await expect.poll(() => tokenCount).toBe(2);
      await server.execute(GrantAmountDocument, { memberId: "ada", amount: 100, key: "order" });
      await expect(balance).toHaveText("105");
    });

    await test.step("hiding and revealing the provider keeps its token and state", async () => {
      await page.getByRole("button", { name: "Toggle" }).click();
      await expect(balance).toBeHidden();
      await page.getByRole("button", { name: "Toggle" }).click();
      await expect(page.getByRole("status").filter({ hasText: "+10" })).toBeVisible();
      expect(tokenCount).toBe(2);
    });

    await test.step("useBoard follows its key", async () => {
      await expect(page.getByTestId("board")).toHaveText("Spring: 1");
      await page.getByRole("button", { name: "Next board" }).click();
      await expect(page.getByTestId("board")).toHaveText("Autumn: 0");
    });

    await test.step("useSpin keeps an interrupted spin for its own wheel", async () => {
      await page.route("**/graphql", (route) =>
        route.request().postData()?.includes("mutation Spin") ? route.abort() : route.fallback(),
      );
      const spinButton = page.getByTestId("spin");
      await spinButton.click();
      for (const expectedText of ["Resume", "Start", "Resume"]) {
        await expect(spinButton).toHaveText(expectedText);
        await page.getByRole("button", { name: "Other wheel" }).click();
      }
    });

    await test.step("another member sees nothing of the first, in either language", async () => {
      await page.getByRole("button", { name: "Invalid make-up" }).click();
      await expect(page.getByTestId("error")).not.toBeEmpty();
      await page.getByRole("button", { name: "Log in as Bob" }).click();
      await expect(balance).toHaveText("0");
      await expect(page.getByTestId("error")).toBeEmpty();
      await expect(page.getByText("Your spins will be listed here.")).toBeVisible();
      await page.getByRole("button", { name: "Chinese" }).click();
      await expect(page.getByRole("button", { name: "签到领 10 积分" })).toBeVisible();
      await expect(page.getByRole("heading", { name: "我的奖励" })).toBeVisible();
    });
  } finally {
    await Promise.all([server.destroy(), app.close()]);
  }
});
