import { execFile } from "node:child_process";
import { cp, mkdir, readFile, rm, symlink } from "node:fs/promises";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { test } from "./support/embedding";
import { withAppProcess } from "./support/process";
import { jwtSecret } from "./support/server";
import { auditPage, expect } from "./support/test";

const webDirectory = resolve(import.meta.dirname, "..");
const examplePath = "examples/storefront";

// The copy is outside the repository, so it can resolve only the packages that it installs.
let rootDirectory: string;
test.beforeEach(() => void (rootDirectory = mkdtempSync(join(tmpdir(), "luckyday-example-"))));
test.afterEach(() => rm(rootDirectory, { recursive: true, force: true }));

test("the example app builds against the tarball, and pays and reverses an order once", async ({
  embeddedServer: server,
  openPage,
}) => {
  test.slow();
  const cwd = join(rootDirectory, examplePath);
  await mkdir(cwd, { recursive: true });
  await cp(resolve(webDirectory, "..", examplePath), cwd, {
    recursive: true,
    filter: (path) => !/\/(node_modules|dist|.*\.tgz)$/.test(path),
  });
  await symlink(webDirectory, join(rootDirectory, "web"));
  const env = { ...process.env, LUCKYDAY_URL: server.url, LUCKYDAY_JWT_SECRET: jwtSecret, PORT: "0" };
  const runCommand = (command: string, ...args: string[]) =>
    promisify(execFile)(command, args, { cwd, env }).then(
      ({ stdout }) => stdout.trim(),
      (error: unknown) => Promise.reject(new Error(`${String(error)}\n${(error as { stdout: string }).stdout}`)),
    );

  const lockfile = await readFile(join(cwd, "package-lock.json"), "utf8");
  expect(lockfile, "the lockfile must name no registry").not.toContain('"resolved": "http');
  expect(lockfile, "the tarball's hash changes with each build").not.toMatch(/\.tgz",\s+"integrity"/);

  // The commands of the example's README. ESLint runs here because it needs the installed types.
  await runCommand("npm", "run", "setup");
  await runCommand("npm", "run", "build");
  await runCommand(`${webDirectory}/node_modules/.bin/eslint`, "--config", `${webDirectory}/eslint.config.js`, ".");
  await runCommand(`${webDirectory}/node_modules/.bin/prettier`, "--check", ".");
  const apiKey = await runCommand("npm", "run", "--silent", "create-api-key");

  await withAppProcess(["npm", "start"], { cwd, env: { ...env, LUCKYDAY_API_KEY: apiKey } }, async (origin) => {
    const page = await openPage("about:blank");
    // The first token has expired, so the page works only if it renews it.
    const expiredToken = server.signToken("ada", { exp: 1 });
    await page.route("**/api/luckyday-token", (route) => route.fulfill({ body: expiredToken }), { times: 1 });
    await page.goto(origin);
    const balance = page.getByRole("status", { name: "Balance" });
    await page.getByRole("button", { name: "Sign in for 10 points" }).click();
    await expect(balance).toHaveText("10 points");

    async function clickAndRetry(name: string) {
      const button = page.getByRole("button", { name, exact: true });
      // The backend executes the first request, but its response is lost.
      await page.route("**/api/graphql", (route) => route.fetch().then(() => route.abort()), { times: 1 });
      await button.click();
      await expect(page.getByRole("alert")).toBeVisible();
      await button.click();
      await expect(page.getByRole("alert")).toBeHidden();
    }
    const orders = page.getByRole("list", { name: "Orders" }).getByRole("listitem");
    await clickAndRetry("Buy Mug");
    await expect(orders).toHaveText(["MugReturn"]);
    await expect(balance).toHaveText("130 points");
    await clickAndRetry("Return");
    await expect(orders).toHaveText(["MugReturned"]);
    await page.getByRole("button", { name: "Buy Coffee beans" }).click();
    await expect(balance).toHaveText("190 points");
    await auditPage(page, "example-storefront");
  });
});
