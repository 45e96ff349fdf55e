import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";

import pg from "pg";

const binaryPath = process.env.LUCKYDAY_BINARY ?? buildBinary();

function buildBinary(): string {
  const path = join(import.meta.dirname, "node_modules", ".cache", "luckyday");
  execFileSync("go", ["build", "-o", path, "."], { cwd: join(import.meta.dirname, "..", ".."), stdio: "inherit" });
  return path;
}

/** Runs the luckyday binary with args and returns its standard output. */
export function runCommand(...args: string[]): string {
  return execFileSync(binaryPath, args, { encoding: "utf8" }).trim();
}

export interface Instance {
  /** The GraphQL endpoint. */
  url: string;
  host: string;
  stop: () => Promise<void>;
}

/** One installation, whose instances share its flags. It is removed when the test ends. */
export class Site {
  readonly #flags: string[];
  readonly #instances: Instance[] = [];

  private constructor(t: TestContext, flags: string[], cleanUp: () => unknown) {
    this.#flags = ["--sandbox", "--beacon-relays=", ...flags];
    t.after(async () => {
      await Promise.all(this.#instances.map((instance) => instance.stop()));
      await cleanUp();
    });
  }

  /** Creates a site with the default configuration: embedded PostgreSQL, and no Redis or Kafka. */
  static createEmbedded(t: TestContext): Site {
    const directory = mkdtempSync(join(tmpdir(), "luckyday-"));
    // Under root, PostgreSQL runs as another user, who needs permission to traverse the directory.
    chmodSync(directory, 0o755);
    return new Site(t, [`--data-dir=${join(directory, "data")}`], () => {
      rmSync(directory, { recursive: true, force: true });
    });
  }

  /** Creates a site with a new database on the PostgreSQL server at serverUrl. */
  static async createExternal(t: TestContext, serverUrl: string, ...flags: string[]): Promise<Site> {
    const databaseName = `clients_${randomUUID().replaceAll("-", "")}`;
    const postgres = new pg.Client(serverUrl);
    await postgres.connect();
    await postgres.query(`CREATE DATABASE ${databaseName}`);
    const url = new URL(serverUrl);
    url.pathname = databaseName;
    return new Site(t, [`--database-url=${url.href}`, ...flags], async () => {
      await postgres.query(`DROP DATABASE ${databaseName} WITH (FORCE)`);
      await postgres.end();
    });
  }

  createToken(...args: string[]): string {
    return runCommand("token", ...this.#flags, ...args);
  }

  async startInstance(...flags: string[]): Promise<Instance> {
    const child = spawn(binaryPath, ["serve", "--listen=127.0.0.1:0", ...this.#flags, ...flags], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(child, "exit");
    const stop = async () => {
      child.kill("SIGTERM");
      await exited;
    };
    for await (const line of createInterface(child.stdout)) {
      const host = /listening on http:\/\/(\S+)/.exec(line)?.[1];
      if (host) {
        const instance = { url: `http://${host}/graphql`, host, stop };
        this.#instances.push(instance);
        return instance;
      }
    }
    throw new Error("the server exited before it printed its listen address");
  }
}
