import type { BrowserContextOptions, Page } from "@playwright/test";
import { createPublishedActivity } from "../support/activity";
import { locateDrawnNames } from "../support/board";
import { auditPage, expect, phone, projector, test } from "../support/test";
import { ConsolePage, createFilePayload } from "./console";

const siteName = "<b>Tea & Co";
const brandColor = "rgb(255, 221, 0)";
/** brandColor, darkened until it is readable on white. */
const accentColor = "#706100";
const shrunkLogoWidth = 120;

test("a branded site makes every request under the path of --public-url", async ({ emptyServer: server, openPage }) => {
  test.slow();
  const baseUrl = `${server.url}/rewards`;
  await server.stop();
  await server.start(`--public-url=${baseUrl}`);

  // The server also answers outside the path, so a wrong URL fails only this check.
  const invalidUrls: string[] = [];
  function checkUrl(url: string) {
    if (/^(http|ws)/.test(url) && !url.replace(/^ws/, "http").startsWith(`${baseUrl}/`)) invalidUrls.push(url);
  }
  async function openPath(path: string, device?: BrowserContextOptions) {
    const page = await openPage("about:blank", device);
    page.context().on("request", (request) => checkUrl(request.url()));
    page.context().on("response", (response) => response.status() === 404 && invalidUrls.push(response.url()));
    page.on("websocket", (socket) => checkUrl(socket.url()));
    await page.goto(baseUrl + path);
    return page;
  }
  async function checkLinks(page: Page) {
    const urls = await page.locator("a").evaluateAll((links: HTMLAnchorElement[]) => links.map(({ href }) => href));
    urls.forEach(checkUrl);
  }
  async function expectBranding(page: Page, screenshotName: string) {
    const banner = page.getByRole("banner");
    await expect(banner).toContainText(siteName);
    await expect(banner).toHaveCSS("background-color", brandColor);
    await expect(banner.locator("img")).toHaveJSProperty("naturalWidth", shrunkLogoWidth);
    await expect(page).toHaveTitle(new RegExp(` · ${siteName}$`));
    await expect(page.locator("html")).toHaveCSS("--mantine-color-brand-6", accentColor);
    await expect(page.getByText("Luckyday")).toHaveCount(0);
    await auditPage(page, screenshotName);
    await checkLinks(page);
  }

  const admin = new ConsolePage(await openPath(`/#token=${server.adminToken}`), server);
  await admin.openMenuLink("Branding");
  await admin.page.reload();
  await admin.page.getByRole("textbox", { name: "Name" }).fill(siteName);
  await admin.page.getByRole("textbox", { name: "Colour" }).fill("#ffdd00");
  await admin.page.keyboard.press("Tab");
  const logo = await admin.page.screenshot({ clip: { x: 0, y: 0, width: 300, height: 300 } });
  await admin.page.locator("input[type=file]").setInputFiles(createFilePayload("logo.png", logo));
  const preview = admin.page.getByRole("img", { name: "Preview" }).locator("header");
  await expect(preview).toHaveText(new RegExp(siteName));
  await expect(preview).toHaveCSS("background-color", brandColor);
  await expect(preview.locator("img")).toHaveJSProperty("naturalWidth", shrunkLogoWidth);
  await admin.auditPage("branding");
  await admin.clickButton("Save");
  await expect(admin.page.getByText("Saved.")).toBeVisible();

  const pictureIds = [await server.uploadPicture(new Uint8Array(logo))];
  const activity = await createPublishedActivity(server, { seats: [1], names: [], pictureIds });
  const joinPath = await activity.openJoining();
  const board = await openPath(activity.hostBoardPath, projector);
  await expect(board.getByRole("img", { name: baseUrl + joinPath })).toBeVisible();

  const guest = await openPath(joinPath, phone);
  await guest.getByRole("textbox", { name: "Your name" }).fill("Ada");
  await guest.keyboard.press("Enter");
  await expect(guest.getByText("You're in")).toBeVisible();
  await activity.drawAndWait(0);
  await expect(locateDrawnNames(board)).toHaveText(["Ada"]);
  await checkLinks(board);
  await board.close();
  await expect(guest.getByText("You won!")).toBeVisible();
  await expectBranding(guest, "branded-join");
  await guest.getByRole("link", { name: "Claim your prize" }).click();
  await expect(guest.getByRole("textbox", { name: "Address" })).toBeVisible();
  await expectBranding(guest, "branded-claim");

  const member = await openPath(`/me#token=${server.signToken("ada")}`, phone);
  await member.getByRole("button", { name: "Sign in" }).click();
  await expectBranding(member, "branded-member");

  for (const tab of ["board", "draws"]) {
    await admin.page.goto(`${baseUrl}/admin/activities/${activity.activityId}/${tab}`);
    await expect(admin.page.locator("main a[target=_blank]").first()).toBeVisible();
    await checkLinks(admin.page);
  }

  const remote = await openPath(activity.remotePath, phone);
  await expect(remote.locator("a[target=_blank]")).toBeVisible();
  await checkLinks(remote);

  const verifier = await openPath("/verify");
  const receipt = Buffer.from(await (await fetch(activity.receiptUrl)).arrayBuffer());
  await verifier.locator("input[type=file]").setInputFiles(createFilePayload("receipt.json", receipt));
  await expect(verifier.getByText("The receipt holds")).toBeVisible();

  // Any page can host a widget, whose server defaults to the script's.
  await verifier.addScriptTag({ type: "module", url: `${baseUrl}/widgets.js` });
  await verifier.evaluate(
    (html) => document.body.insertAdjacentHTML("beforeend", html),
    `<luckyday-check-in token="${server.signToken("ada")}"></luckyday-check-in>`,
  );
  await expect(verifier.getByText("Signed in today")).toBeVisible();

  const playground = await openPath(`/playground#token=${server.adminToken}`);
  await playground.getByRole("button", { name: "Show Documentation Explorer" }).click();
  await expect(playground.getByText("Root Types")).toBeVisible();

  expect(invalidUrls).toEqual([]);
});
