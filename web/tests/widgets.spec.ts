import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Locator, Page, Request } from "@playwright/test";
import { CreateShopItemDocument, CreateShopPrizeDocument, GrantPointsDocument } from "./console/generated";
import { basePath, test } from "./support/embedding";
import { CreateWheelDocument, UpdateBrandColorDocument } from "./support/generated";
import { withAppProcess } from "./support/process";
import { jwtSecret, type Server } from "./support/server";
import { auditPage, expect } from "./support/test";

declare global {
  interface Window {
    /** The type, target and detail of each widget event that has reached the document. */
    widgetEvents: object[];
    /** Returns a token from the test, as a host page's backend would. */
    fetchToken: () => Promise<string>;
  }
}

// Another site: it serves the HTML and the Content-Security-Policy that its URL's query contains.
const hostServer = createServer((request, response) => {
  const query = new URLSearchParams(request.url?.slice(1));
  response.setHeader("Content-Type", "text/html; charset=utf-8");
  response.setHeader("Content-Security-Policy", query.get("policy") ?? "");
  response.end(`<!doctype html><html lang="en"><title>Host</title>${query.get("html") ?? ""}`);
});
test.beforeAll(() => once(hostServer.listen(0, "127.0.0.1"), "listening"));
test.afterAll(() => void hostServer.close());

function buildHostUrl(server: Server, body: string, policy = "") {
  const html = `<script type="module" src="${server.url}${basePath}/widgets.js?v=1"></script><main>${body}</main>`;
  const { port } = hostServer.address() as AddressInfo;
  return `http://127.0.0.1:${port}/?${new URLSearchParams({ html, policy }).toString()}`;
}

const recordEvents = (page: Page) =>
  page.addInitScript(() => {
    window.widgetEvents = [];
    for (const name of ["signed-in", "redeemed", "spun", "error"]) {
      document.addEventListener(`luckyday-${name}`, (event) => {
        const target = (event.composedPath()[0] as Element).localName;
        window.widgetEvents.push({ ...(event as CustomEvent<object>).detail, name, target });
      });
    }
  });

const expectEvent = (page: Page, expected: Record<string, unknown>) =>
  expect.poll(() => page.evaluate(() => window.widgetEvents)).toContainEqual(expect.objectContaining(expected));

const grantPoints = (server: Server, memberId: string, amount: number) =>
  server.execute(GrantPointsDocument, { input: { memberId, amount, reason: "Gift", idempotencyKey: `${amount}` } });

const hasOperation = (request: Request, name: string) => request.postData()?.includes(`"${name}"`) === true;

/** Sets a brand color whose accent is #706100. */
const setBrandColor = (server: Server) => server.execute(UpdateBrandColorDocument, { color: "#ffdd00" });

const setAttribute = (element: Locator, name: string, value: string) =>
  element.evaluate((node, attribute) => node.setAttribute(...attribute), [name, value] as [string, string]);

/**
 * Adds css to the page, and returns the size and text style of every element in the widgets before and after that.
 * It runs in one task, so no response can change the content in between.
 */
const addPageStyles = (page: Page, css: string) =>
  page.locator(".luckyday *").evaluateAll((elements, text) => {
    const readStyles = () =>
      elements
        .filter(({ isConnected }) => isConnected)
        .map((element) => {
          const { width, height, margin, font, color, letterSpacing, textShadow, direction } =
            getComputedStyle(element);
          return [element.localName, width, height, margin, font, color, letterSpacing, textShadow, direction].join(
            " ",
          );
        });
    const before = readStyles();
    const styleSheet = new CSSStyleSheet();
    styleSheet.replaceSync(text);
    document.adoptedStyleSheets.push(styleSheet);
    return { before, after: readStyles() };
  }, css);

test("the manual's example and the gallery work, and a misconfigured widget says why", async ({
  embeddedServer: server,
  openPage,
}) => {
  const manual = await readFile(new URL("../../docs/widgets.md", import.meta.url), "utf8");
  const source = (/```js\n([^]*?)```/.exec(manual)?.[1] ?? "")
    .replace("http://127.0.0.1:8080", server.url)
    .replace("listen(3000", "listen(0")
    .replace('"ada"', '"reader"');
  const page = await openPage("about:blank");
  await recordEvents(page);
  // The server's first subscription to the member ends in an error, so the widget has to repeat it.
  let hasRejectedSubscription = false;
  await page.routeWebSocket("**/graphql", (socket) => {
    const serverSocket = socket.connectToServer();
    socket.onMessage((message) => {
      const text = String(message);
      serverSocket.send(hasRejectedSubscription ? text : text.replace("memberUpdates", "unknownField"));
      hasRejectedSubscription ||= text.includes("memberUpdates");
    });
  });
  const options = { env: { LUCKYDAY_JWT_SECRET: jwtSecret } };
  await withAppProcess([process.execPath, "--input-type=module", "--eval", source], options, async (origin) => {
    const requestedUrls: string[] = [];
    page.on("request", (request) => requestedUrls.push(request.url()));
    await page.goto(origin);
    await page.getByRole("button", { name: "Sign in for 10 points" }).click();
    await expect(page).toHaveTitle("10 points");
    await grantPoints(server, "reader", 7);
    await expect(page.locator("dd").first()).toHaveText("17");
    expect(hasRejectedSubscription).toBe(true);
    expect(requestedUrls.filter((url) => /\/(shop|wheel|leaderboard|draw-series|rewards)-/.test(url))).toEqual([]);

    const rejectedOrigin = origin.replace("127.0.0.1", "venue.test");
    await page.goto(rejectedOrigin);
    await expect(page.getByRole("alert")).toContainText(`Add ${rejectedOrigin} to that server's --cors-origins.`);
    await expectEvent(page, { name: "error", code: "ORIGIN_NOT_ALLOWED" });
  });

  const filePath = test.info().outputPath("page.html");
  await writeFile(filePath, `<script type="module" src="${server.url}/widgets.js"></script><luckyday-check-in>`);
  await page.goto(`file://${filePath}`);
  await expect(page.getByRole("alert")).toContainText("Serve it over HTTP");

  await page.route("**/widgets/shop-*", (route) => route.abort());
  await page.route("**/offline/**", (route) => route.abort());
  const body = `<luckyday-shop></luckyday-shop><luckyday-check-in server="example.com"></luckyday-check-in>
    <luckyday-rewards server="${server.url}/offline"></luckyday-rewards>`;
  await page.goto(buildHostUrl(server, body));
  await expect(page.getByRole("alert")).toHaveText([/could not be loaded/, /but is "example.com"/, /can't be reached/]);
  await expectEvent(page, { target: "luckyday-shop", code: "LOAD_FAILED" });
  await expectEvent(page, { target: "luckyday-check-in", code: "INVALID_SERVER" });
  await expectEvent(page, { target: "luckyday-rewards", code: "NETWORK_ERROR" });
  await setAttribute(page.locator("luckyday-check-in"), "server", `${server.url}/`);
  await expect(page.locator("luckyday-check-in")).toContainText("You are not logged in");

  await setBrandColor(server);
  const gallery = await openPage(`${server.url}${basePath}/widgets#token=${server.signToken("visitor")}`);
  await expect(gallery.locator(".luckyday-component")).toHaveCount(6);
  await expect(gallery.getByLabel("Accent colour")).toHaveValue("#706100");
  await gallery.getByLabel("Accent colour").fill("#0b6b4f");
  await expect(gallery.getByRole("button", { name: /^Sign in for/ })).toHaveCSS("background-color", "rgb(11, 107, 79)");
  await auditPage(gallery, "widget-gallery");

  // The member page has the accent in its HTML, and does not request it.
  await page.goto(`${server.url}${basePath}/me#token=${server.signToken("visitor")}`, { waitUntil: "commit" });
  const requests: Request[] = [];
  page.on("request", (request) => requests.push(request));
  await page.getByRole("button", { name: /^Sign in for/ }).click();
  await expect(page.getByRole("button", { name: "Signed in today" })).toBeVisible();
  expect(requests.filter((request) => hasOperation(request, "SiteAccent"))).toEqual([]);
});

test("widgets share a client, emit events and ignore the page's styles", async ({
  embeddedServer: server,
  openPage,
}) => {
  await grantPoints(server, "ann", 100);
  await setBrandColor(server);
  const prizeId = (await server.execute(CreateShopPrizeDocument, { name: "Parasol" })).createPrize.prize?.id;
  await server.execute(CreateShopItemDocument, { input: { name: "Holiday pack", price: 30, gift: { prizeId } } });
  const slices = [
    { label: "Seven", weight: 1, gift: { points: 7 }, fallback: true },
    { label: "Also seven", weight: 1, gift: { points: 7 } },
  ];
  await server.execute(CreateWheelDocument, { input: { name: "Daily wheel", price: 20, slices } });

  const page = await openPage("about:blank");
  await recordEvents(page);
  // A hidden page does not poll, so only an action or the subscription can update a widget.
  await page.addInitScript(() => void Object.defineProperty(document, "hidden", { value: true }));
  let socketCount = 0;
  page.on("websocket", () => socketCount++);
  const body = ["check-in", "shop", "wheel", "leaderboard", "draw-series", "rewards"]
    .map(
      (name, index) => `<luckyday-${name} token="${server.signToken("ann", { jti: `${index}` })}"></luckyday-${name}>`,
    )
    .join("");
  // The policy allows no inline style, and no request outside the server's path.
  const serverUrl = `${server.url}${basePath}/`;
  await page.goto(buildHostUrl(server, body, `default-src ${serverUrl} ${serverUrl.replace("http", "ws")}`));
  const [checkIn, shop] = [page.locator("luckyday-check-in"), page.locator("luckyday-shop")];
  async function expectBalance(balance: string) {
    for (const widget of [checkIn, shop]) await expect(widget.locator("dd").first()).toHaveText(balance);
  }

  const spinButton = page.getByRole("button", { name: "Spin for 20 points" });
  await expect(spinButton).toHaveCSS("background-color", "rgb(112, 97, 0)");
  await checkIn.getByRole("button", { name: "Sign in for 10 points" }).click();
  await expectEvent(page, { name: "signed-in", target: "luckyday-check-in", points: 10, balance: 110, streak: 1 });
  await expectBalance("110");
  await shop.getByRole("listitem").filter({ hasText: "Holiday pack" }).getByRole("button").click();
  await shop.getByRole("button", { name: "Pay 30 points" }).click();
  await expectEvent(page, { name: "redeemed", target: "luckyday-shop", price: 30 });
  await expectBalance("80");
  await expect(page.locator("luckyday-rewards")).toContainText("Parasol");
  await spinButton.click();
  await expectEvent(page, { name: "spun", target: "luckyday-wheel", isWin: true });
  await expectBalance("67");
  await grantPoints(server, "ann", 3);
  await expectBalance("70");
  expect(socketCount).toBe(1);
  await auditPage(page, "widgets");

  expect(await page.evaluate(() => document.styleSheets.length)).toBe(0);
  await addPageStyles(page, "main { width: 800px }");
  const { before, after } = await addPageStyles(
    page,
    `
    :root { font-size: 40px; --text-color: red; --button-color: red; --mantine-scale: 3 }
    * { margin: 0; color: red !important; font: italic 900 40px/3 serif !important; letter-spacing: 5px;
      text-transform: uppercase; text-shadow: 1px 1px red; word-spacing: 9px; direction: rtl; box-sizing: content-box }
    button, div, p { all: unset !important }`,
  );
  expect(before).not.toHaveLength(0);
  expect(after).toEqual(before);

  await addPageStyles(page, ":root { --luckyday-card-color: #fed; --luckyday-font-family: monospace }");
  await expect(shop.locator("section").first()).toHaveCSS("background-color", "rgb(255, 238, 221)");
  await expect(shop.locator("dd").first()).toHaveCSS("font-family", "monospace");
  await addPageStyles(page, ":root { --luckyday-accent: #0b6b4f }");
  await page.mouse.move(0, 0);
  await expect(spinButton).toHaveCSS("background-color", "rgb(11, 107, 79)");
});

test("a widget follows its token, language and position", async ({ embeddedServer: server, openPage }) => {
  await grantPoints(server, "bob", 200);
  await grantPoints(server, "cy", 500);
  const page = await openPage("about:blank");
  await recordEvents(page);
  let tokenRequestCount = 0;
  await page.exposeFunction("fetchToken", () => server.signToken("bob", { jti: `${++tokenRequestCount}` }));
  let openSocketCount = 0;
  page.on("websocket", (socket) => {
    openSocketCount++;
    socket.on("close", () => openSocketCount--);
  });

  // The inline script runs before the elements are defined. Only the first has getToken, which renews for both.
  const expiredToken = server.signToken("bob", { exp: 1 });
  const body = `<luckyday-check-in></luckyday-check-in><luckyday-shop token="${expiredToken}"></luckyday-shop>
    <script>Object.assign(document.querySelector("luckyday-check-in"), { token: "${expiredToken}", getToken: fetchToken })</script>`;
  await page.goto(buildHostUrl(server, body));
  const [checkIn, shop] = [page.locator("luckyday-check-in"), page.locator("luckyday-shop")];
  const [balance, shopBalance] = [checkIn.locator("dd").first(), shop.locator("dd").first()];
  await checkIn.getByRole("button", { name: "Sign in for 10 points" }).click();
  await expect(shopBalance).toHaveText("210");
  expect(tokenRequestCount).toBe(1);

  // The earnings of the sign-in are component state, which a new token of the same member and a move both keep.
  const earnings = checkIn.getByRole("status").filter({ hasText: "+10" });
  await setAttribute(checkIn, "token", server.signToken("bob"));
  await checkIn.evaluate((element) => document.body.append(element));
  await page.locator("html").evaluate((element: HTMLElement) => (element.lang = "zh-TW"));
  await expect(checkIn.getByRole("button", { name: "今日已签到" })).toBeVisible();
  await setAttribute(checkIn, "lang", "en-GB");
  await expect(checkIn.getByRole("button", { name: "Signed in today" })).toBeVisible();
  await expect(earnings).toBeVisible();

  await setAttribute(checkIn, "token", server.signToken("cy"));
  await expect(balance).toHaveText("500");
  await expect(earnings).toHaveCount(0);
  await expect(shopBalance).toHaveText("210");

  await checkIn.evaluate((element) => void Object.assign(element, { token: null, getToken: null }));
  await expect(checkIn.getByRole("alert")).toContainText("You are not logged in");
  await expectEvent(page, { name: "error", target: "luckyday-check-in", code: "UNAUTHENTICATED" });
  // A framework assigns a new function on each render, such as the one that an error event causes.
  const componentHandle = await checkIn.locator(".luckyday").elementHandle();
  await checkIn.evaluate((element) => new Promise((resolve) => Object.assign(element, { getToken: () => resolve(0) })));
  await setAttribute(checkIn, "lang", "zh");
  await expect(checkIn.getByRole("alert")).toContainText("尚未登录");
  expect(await componentHandle.evaluate((element) => element.isConnected)).toBe(true);
  await setAttribute(checkIn, "lang", "en");
  await checkIn.evaluate((element) => void Object.assign(element, { getToken: window.fetchToken }));
  await expect(balance).toHaveText("210");

  const checkInHandle = await checkIn.elementHandle();
  for (const widget of [checkIn, shop]) await widget.evaluate((element) => element.remove());
  await expect.poll(() => openSocketCount).toBe(0);
  await grantPoints(server, "bob", 5);
  // Inside another shadow root, only a composed event reaches the document.
  await checkInHandle.evaluate((element) => document.body.attachShadow({ mode: "open" }).append(element));
  await expect(balance).toHaveText("215");

  // The member changes from dee to cy while dee's sign-in is in flight, so only cy's emits an event.
  await setAttribute(checkIn, "token", server.signToken("dee"));
  await page.route("**/graphql", async (route) => {
    if (hasOperation(route.request(), "SignIn")) {
      await setAttribute(checkIn, "token", server.signToken("cy"));
      await expect(balance).toHaveText("500");
    }
    await route.fallback();
  });
  const signInButton = checkIn.getByRole("button", { name: "Sign in for 10 points" });
  await Promise.all([
    page.waitForEvent("requestfinished", (request) => hasOperation(request, "SignIn")),
    signInButton.click(),
  ]);
  await signInButton.click();
  await expectEvent(page, { name: "signed-in", balance: 510 });
  expect(await page.evaluate(() => window.widgetEvents)).not.toContainEqual(expect.objectContaining({ balance: 10 }));
});
