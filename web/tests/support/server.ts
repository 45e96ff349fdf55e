import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { TypedDocumentNode } from "@graphql-typed-document-node/core";
import { print } from "graphql";
import { binaryPath } from "./build";
import { UploadPictureDocument, type UploadPictureMutation } from "./generated";

export const jwtSecret = "a secret that only the browser tests use";

/** A luckyday server process with its own embedded PostgreSQL, in sandbox mode by default. */
export class Server {
  /** The origin, such as http://127.0.0.1:40123. It stays the same across restarts. */
  url = "http://127.0.0.1:0";
  /** The stdout and stderr of the process since the last start. */
  output = "";
  readonly adminToken = this.signToken("admin", { luckyday_role: "admin" });
  private readonly dataDir = join(tmpdir(), `luckyday-web-${randomUUID()}`);
  private child?: ChildProcess;

  constructor(private readonly sandbox = true) {}

  /** The server's URL on an origin that the browser treats as insecure, like a LAN address. */
  get insecureUrl() {
    return this.url.replace("127.0.0.1", "venue.test");
  }

  /** Copies the data of template, which must be stopped. That is much faster than initdb and the migrations. */
  copyDataFrom(template: Server) {
    cpSync(template.dataDir, this.dataDir, { recursive: true });
  }

  async start(...flags: string[]) {
    const listenAddress = new URL(this.url).host;
    const baseArgs = [
      "serve",
      `--sandbox=${this.sandbox}`,
      "--beacon-relays=",
      `--listen=${listenAddress}`,
      `--data-dir=${this.dataDir}`,
    ];
    const child = spawn(binaryPath, [...baseArgs, ...flags], {
      env: { PATH: process.env.PATH, HOME: process.env.HOME, LUCKYDAY_JWT_SECRET: jwtSecret },
    });
    this.child = child;
    this.output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    }
    const parseListenUrl = () => /listening on (http:\/\/\S+)/.exec(this.output)?.[1];
    await expect.poll(() => parseListenUrl() ?? child.exitCode, { timeout: 120_000, intervals: [50] }).not.toBeNull();
    const url = parseListenUrl();
    if (!url) throw new Error(`the server did not start:\n${this.output}`);
    this.url = url;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    if (this.child?.kill(signal)) await once(this.child, "exit");
  }

  /** Stops the server and deletes its data. */
  async destroy() {
    await this.stop();
    rmSync(this.dataDir, { recursive: true, force: true });
  }

  /** Takes a backup, and restarts the server on a new database that is restored from it. */
  async restoreFromBackup(backupPath: string) {
    const runCommand = (name: string) => execFileSync(binaryPath, [name, backupPath, `--data-dir=${this.dataDir}`]);
    runCommand("backup");
    await this.destroy();
    runCommand("restore");
    await this.start();
  }

  /** Signs a JWT for memberId, as an integrating backend would. */
  signToken(memberId: string, claims: object = {}) {
    const signingInput = [
      { alg: "HS256", typ: "JWT" },
      { sub: memberId, exp: Math.floor(Date.now() / 1000) + 3600, ...claims },
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signingInput}.${createHmac("sha256", jwtSecret).update(signingInput).digest("base64url")}`;
  }

  /** Uploads picture and returns its ID. */
  async uploadPicture(picture: Uint8Array<ArrayBuffer>) {
    const body = new FormData();
    body.set("operations", JSON.stringify({ query: print(UploadPictureDocument), variables: { file: null } }));
    body.set("map", JSON.stringify({ 0: ["variables.file"] }));
    body.set("0", new Blob([picture]), "picture");
    const headers = { authorization: `Bearer ${this.adminToken}` };
    const response = await fetch(`${this.url}/graphql`, { method: "POST", headers, body });
    return ((await response.json()) as { data: UploadPictureMutation }).data.uploadPicture.picture?.id;
  }

  /** Executes document with token, which defaults to the admin's. An error or a user error fails the test. */
  async execute<Data, Variables>(
    document: TypedDocumentNode<Data, Variables>,
    variables: Variables,
    token = this.adminToken,
  ) {
    const response = await fetch(`${this.url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${token}` },
      body: JSON.stringify({ query: print(document), variables }),
    });
    const text = await response.text();
    expect(text).not.toMatch(/"(errors|userErrors)":\[\{/);
    return (JSON.parse(text) as { data: Data }).data;
  }
}
