import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";

/**
 * Starts a command that prints http://localhost:PORT, calls use with that port's origin on 127.0.0.1, and then stops
 * the command and its children.
 */
export async function withAppProcess(
  [command, ...args]: [string, ...string[]],
  options: SpawnOptions,
  use: (origin: string) => Promise<void>,
) {
  const child = spawn(command, args, { ...options, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => (output += text));
  const parsePort = () => /http:\/\/localhost:(\d+)/.exec(output)?.[1];
  try {
    await expect.poll(() => parsePort() ?? child.exitCode).not.toBeNull();
    const port = parsePort();
    if (!port) throw new Error(`${command} exited before it printed its URL:\n${output}`);
    await use(`http://127.0.0.1:${port}`);
  } finally {
    if (child.pid && child.exitCode === null) process.kill(-child.pid);
    await exited;
  }
}
