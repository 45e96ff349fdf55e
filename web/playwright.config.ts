import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

// The headless shell has no browser UI, so it needs about a third less CPU time.
const findChromium = () =>
  execSync("command -v chromium-headless-shell || command -v chromium", { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/support/build.ts",
  // One more than CI has cores, because tests also wait for timers.
  workers: 3,
  forbidOnly: !!process.env.CI,
  // These timeouts detect hangs; no test asserts on speed.
  timeout: 240_000,
  expect: { timeout: 45_000 },
  reporter: "list",
  use: {
    locale: "en-US",
    actionTimeout: 45_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? findChromium(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        // venue.test maps to loopback but is not a secure origin. Other host names do not resolve.
        "--host-resolver-rules=MAP venue.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    },
  },
});
