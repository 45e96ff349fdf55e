import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import type { Server } from "../support/server";
import { auditPage, test as base, expect, phone } from "../support/test";

const laptop = { viewport: { width: 1366, height: 800 } };

/** The page object of the console. It locates elements by role and visible text. */
export class ConsolePage {
  readonly dialog: Locator;

  constructor(
    readonly page: Page,
    readonly server: Server,
  ) {
    this.dialog = page.getByRole("dialog");
  }

  async openMenuLink(link: string) {
    await this.page.getByRole("navigation").getByRole("link", { name: link, exact: true }).click();
    await expect(this.page.getByRole("heading", { level: 1 })).toHaveText(link);
  }

  openTab = (name: string) => this.page.getByRole("tab", { name }).click();
  getPanel = (name: string) => this.page.getByRole("region", { name });
  getRow = (text: string) => this.page.getByRole("row").filter({ hasText: text });
  clickButton = (name: string, container: Locator = this.page.getByRole("main")) =>
    container.getByRole("button", { name, exact: true }).click();

  /** Clicks an item in the overflow menu of container, which defaults to the page. */
  async clickMenuItem(name: string, container: Locator = this.page.getByRole("main")) {
    await container.getByRole("button", { name: "More" }).first().click();
    await this.page.getByRole("menuitem", { name, exact: true }).click();
  }

  /** Returns the dialog's input whose label starts with label. */
  getInput = (label: string) =>
    this.dialog.getByLabel(new RegExp(`^${label}`)).and(this.page.locator("input, textarea, select"));

  async fillInputs(values: Record<string, string>) {
    for (const [label, value] of Object.entries(values)) await this.getInput(label).fill(value);
  }

  /** Types option into the picker with this label, and selects the match. */
  async selectPickerOption(label: string, option: string) {
    await this.getInput(label).fill(option);
    await this.page.getByRole("option", { name: option }).click();
  }

  /** Fills the dialog with values, clicks button, and waits for the dialog to close. */
  async submitDialog(button: string, values: Record<string, string> = {}) {
    await this.fillInputs(values);
    await this.clickButton(button, this.dialog);
    await expect(this.dialog).toBeHidden();
  }

  async closeDialog() {
    await this.page.keyboard.press("Escape");
    await expect(this.dialog).toBeHidden();
  }

  /** Runs action and returns the contents of the file that it downloads. */
  async captureDownload(action: () => Promise<unknown>) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return readFile(await download.path());
  }

  /** Runs auditPage at the phone and laptop viewport sizes. */
  async auditPage(name: string) {
    await expect(this.page.getByRole("status", { name: /Loading|加载中/ })).toHaveCount(0);
    for (const [device, { viewport }] of Object.entries({ phone, laptop })) {
      await this.page.setViewportSize(viewport);
      await this.page.evaluate(() => scrollTo(0, 0));
      // Charts resize one frame after the viewport.
      await expect
        .poll(() => this.page.evaluate(() => document.documentElement.scrollWidth))
        .toBeLessThanOrEqual(viewport.width);
      await auditPage(this.page, `console-${name}-${device}`);
    }
  }
}

/** Playwright's test with an `admin` fixture: the console, open on a dedicated server. */
export const test = base.extend<{ admin: ConsolePage }>({
  admin: async ({ emptyServer: server, openPage }, use, testInfo) => {
    testInfo.slow();
    const page = await openPage(`${server.url}/admin#token=${server.adminToken}`, { ...laptop, timezoneId: "UTC" });
    await use(new ConsolePage(page, server));
  },
});

/** Creates an in-memory file for setInputFiles. */
export const createFilePayload = (name: string, buffer: Buffer) => ({
  name,
  buffer,
  mimeType: "application/octet-stream",
});
