import { test as base, expect, type BrowserContext, type BrowserContextOptions, type Page } from "@playwright/test";
import axe from "axe-core";
import { Server } from "./server";

export { expect };

export const projector = { viewport: { width: 1920, height: 1080 } };
export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/**
 * The Server properties of its two origins. Browsers disable crypto.subtle, the clipboard and other APIs on the second.
 */
export const originKeys = ["url", "insecureUrl"] as const;

interface Fixtures {
  /** A new, empty server, for a test that cannot share one. */
  emptyServer: Server;
  /** Opens url in a new browser context. A script error or a CSP violation there fails the test. */
  openPage: (url: string, device?: BrowserContextOptions) => Promise<Page>;
}

interface WorkerFixtures {
  /** A stopped server with an empty sandbox, whose data the other servers copy. */
  templateServer: Server;
  server: Server;
}

/** Starts a server, calls use with it, and then destroys it. */
export async function withServer(
  use: (server: Server) => Promise<void>,
  { sandbox = true, template }: { sandbox?: boolean; template?: Server } = {},
) {
  const server = new Server(sandbox);
  try {
    if (template) server.copyDataFrom(template);
    await server.start();
    await use(server);
  } finally {
    await server.destroy();
  }
}

/** Playwright's test, with `server`, which all tests share, and the fixtures above. */
export const test = base.extend<Fixtures, WorkerFixtures>({
  templateServer: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from the pattern.
    ({}, use) =>
      withServer(async (server) => {
        await server.stop();
        await use(server);
      }),
    { scope: "worker" },
  ],
  server: [({ templateServer }, use) => withServer(use, { template: templateServer }), { scope: "worker" }],
  emptyServer: ({ templateServer }, use) => withServer(use, { template: templateServer }),
  openPage: async ({ browser }, use) => {
    const contexts: BrowserContext[] = [];
    const pageErrors: string[] = [];
    await use(async (url, device) => {
      const context = await browser.newContext({ reducedMotion: "reduce", ...device });
      contexts.push(context);
      context.on("weberror", (event) => pageErrors.push(event.error().message));
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) pageErrors.push(message.text());
      });
      const page = await context.newPage();
      await page.goto(url);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(pageErrors).toEqual([]);
  },
});

declare global {
  interface Window {
    axe: typeof axe;
  }
}

/** Evaluating axe's source and describing the nodes that pass both take longer than the audit, so it avoids them. */
async function findAxeViolations(page: Page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => (await window.axe.run({ resultTypes: ["violations"] })).violations);
}

/**
 * Fails on any serious or critical axe violation, or if the page overflows horizontally.
 * If SCREENSHOTS names a directory, also saves a screenshot there as screenshotName.png.
 */
export async function auditPage(page: Page, screenshotName: string) {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${screenshotName}.png`, fullPage: true });
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    page.viewportSize()?.width ?? 0,
  );
  const violations = await findAxeViolations(page);
  const seriousViolations = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    seriousViolations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`),
    ),
  ).toEqual([]);
}
