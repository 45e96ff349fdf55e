import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

/** The binary under test: LUCKYDAY_BINARY, or one built from this checkout with dist embedded. */
export const binaryPath = process.env.LUCKYDAY_BINARY ?? resolve(import.meta.dirname, "../../.bin/luckyday");

export default function buildBinary() {
  if (process.env.LUCKYDAY_BINARY) return;
  execFileSync("go", ["build", "-o", binaryPath, "."], {
    cwd: resolve(import.meta.dirname, "../../.."),
    stdio: "inherit",
  });
}
