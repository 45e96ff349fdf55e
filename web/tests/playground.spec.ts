import type { Page } from "@playwright/test";
import { createPublishedActivity, generateGuestNames, requireValue } from "./support/activity";
import { auditPage, expect, test, withServer } from "./support/test";

const locateResult = (page: Page) => page.getByRole("region", { name: "Result Window" });

/** Opens the tab exampleName and executes it until the result contains expectedText. */
async function runExample(page: Page, exampleName: string, expectedText: string) {
  const editor = page.getByRole("region", { name: "Query Editor" });
  await expect(editor).toContainText("{");
  await expect(locateResult(page).locator(".CodeMirror")).toBeVisible();
  await page.getByRole("button", { name: exampleName, exact: true }).click();
  await expect(editor).toContainText(exampleName);
  // GraphiQL parses the operation name shortly after it renders the text, with no observable signal.
  await expect(async () => {
    const executeButton = page.getByRole("button", { name: "Execute query" });
    if (await executeButton.isVisible()) await executeButton.click();
    await expect(locateResult(page)).toContainText(expectedText, { timeout: 5000 });
  }).toPass();
}

test("the playground's examples draw a prize and receive it by subscription", async ({ server, openPage }) => {
  const activity = await createPublishedActivity(server, { seats: [2], names: generateGuestNames(5) });
  const link = `${server.url}/playground#token=${server.adminToken}`;
  const subscriberPage = await openPage(link);
  await runExample(subscriberPage, "WatchBoard", "SNAPSHOT");
  await expect(subscriberPage.getByLabel("Select active operation")).toContainText(/WatchBoard.*DrawPrize/);
  const [secondWindow] = await Promise.all([
    subscriberPage.context().waitForEvent("page"),
    subscriberPage.getByRole("button", { name: "Second window" }).click(),
  ]);
  await runExample(secondWindow, "DrawPrize", '"userErrors": []');
  await expect(locateResult(subscriberPage)).toContainText("First Prize");
  await expect(locateResult(subscriberPage)).toContainText(
    requireValue((await activity.fetchResults()).winners[0]).name,
  );
  await auditPage(subscriberPage, "playground");
});

test("the playground's member examples run", async ({ server, openPage }) => {
  const page = await openPage(`${server.url}/playground#token=${server.signToken("newcomer")}`);
  await runExample(page, "SignIn", '"current": 1');
  await runExample(page, "MyMonth", '"longest": 1');
  await runExample(page, "FollowMember", '"signedInToday": true');
});

test("outside a sandbox, the playground's example draws from a rehearsal only", ({ openPage }) =>
  withServer(
    async (server) => {
      const link = `${server.url}/playground#token=${server.adminToken}`;
      const realActivity = await createPublishedActivity(server, { seats: [2], names: generateGuestNames(5) });
      await runExample(await openPage(link), "DrawPrize", "userErrors");
      expect((await realActivity.fetchResults()).draws).toEqual([]);

      const rehearsal = await createPublishedActivity(server, {
        seats: [2],
        names: generateGuestNames(5),
        rehearsal: true,
      });
      await runExample(await openPage(link), "DrawPrize", '"userErrors": []');
      expect((await rehearsal.fetchResults()).draws).toHaveLength(1);
    },
    { sandbox: false },
  ));
