import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect } from "../support/test";
import { test } from "./console";

test("a webhook that failed is replayed from the dead letters", async ({ admin }) => {
  const { dialog, server } = admin;
  const endpoint = createServer((_, response) => response.end())
    .listen(0, "127.0.0.1")
    .unref();
  await once(endpoint, "listening");

  await admin.openMenuLink("Webhooks");
  await admin.clickButton("New webhook");
  await admin.fillInputs({ Address: `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}/hook` });
  await admin.getInput("Prize won").check();
  await admin.clickButton("Save", dialog);
  await expect(admin.getInput("Secret")).toHaveValue(/^whsec_/);
  await admin.closeDialog();
  // Private addresses are rejected without --webhook-allow-private.
  await admin.clickButton("Send a test");
  await expect(admin.getRow("Test")).toContainText("Failed");
  await admin.auditPage("webhooks");

  await server.stop();
  await server.start("--webhook-allow-private");
  await admin.openMenuLink("Dead letters");
  const webhookLink = admin.getRow("Webhook").getByRole("link", { name: "/hook" });
  await expect(webhookLink).toBeVisible();
  await admin.auditPage("dead-letters");
  await admin.page.getByRole("button", { name: "中文" }).click();
  await expect(admin.getRow("Webhook")).toContainText("这是内网地址");
  await admin.page.getByRole("button", { name: "English" }).click();
  await admin.clickButton("Replay all");
  await admin.submitDialog("Replay all");
  await expect(admin.page.getByText("1 queued again")).toBeVisible();
  await admin.page.getByLabel("Show those that were replayed").check();
  await webhookLink.click();
  await expect(admin.getRow("Test")).toContainText("HTTP 200");
  endpoint.close();
});

test("the audit log records a template update and an API key's creation and revocation", async ({
  admin,
  openPage,
}) => {
  const { page, dialog, server } = admin;
  await admin.openMenuLink("Notifications");
  const template = admin.getRow("Win · Email · English");
  await admin.clickButton("Edit", template);
  await admin.fillInputs({ Subject: "Well done, {nmae}" });
  await admin.clickButton("Save", dialog);
  await expect(admin.getInput("Subject")).toHaveAccessibleDescription(/nmae/);
  await admin.submitDialog("Save", { Subject: "Well done, {name}" });
  await expect(template).toContainText("Well done, {name}");
  await admin.auditPage("notifications");

  await admin.openMenuLink("API keys");
  await admin.clickButton("New key");
  await admin.fillInputs({ Name: "Front desk" });
  await admin.getInput("Everything").check();
  await admin.clickButton("Create", dialog);
  const apiKeyPage = await openPage(`${server.url}/admin#token=${await admin.getInput("Secret").inputValue()}`);
  await expect(apiKeyPage.getByRole("heading", { name: "Activities" })).toBeVisible();
  await admin.closeDialog();
  await admin.auditPage("keys");
  await admin.clickButton("Revoke");
  await admin.submitDialog("Revoke");
  await apiKeyPage.reload();
  await expect(apiKeyPage.getByRole("heading", { name: "Open the console by its link" })).toBeVisible();

  await admin.openMenuLink("Audit log");
  await expect(page.getByRole("code")).toHaveText([
    "revokeApiKey",
    "createApiKey",
    "updateMessageTemplate",
    "updateMessageTemplate",
  ]);
  await expect(admin.getRow("Front desk")).toHaveCount(2);
  await admin.auditPage("audit");
  await page.getByLabel("Admin or key name").fill("nobody");
  await expect(page.getByRole("code")).toHaveCount(0);

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Open the console by its link" })).toBeVisible();
  await admin.auditPage("sign-in");
});

test("every page of an empty server opens in Chinese", async ({ admin }) => {
  const { page } = admin;
  await page.getByRole("button", { name: "中文" }).click();
  const links = page.getByRole("navigation").getByRole("link");
  await expect(links.first()).toHaveText("抽奖活动");
  for (const link of await links.allTextContents()) {
    await admin.openMenuLink(link);
    await admin.auditPage(`empty-zh-${page.url().split("/").pop() ?? ""}`);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});
