import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createPublishedActivity } from "../support/activity";
import { AddParticipantsDocument } from "../support/generated";
import { expect } from "../support/test";
import { test } from "./console";

test("a 410, a paused channel and a skipped message are explained in both languages", async ({ admin }) => {
  const { page, dialog, server } = admin;
  let status = 410;
  const endpoint = createServer((request, response) => response.writeHead(request.url === "/hook" ? status : 429).end())
    .listen(0, "127.0.0.1")
    .unref();
  await once(endpoint, "listening");
  const endpointUrl = `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}`;
  await server.stop();
  await server.start(
    "--webhook-allow-private",
    `--twilio-base-url=${endpointUrl}`,
    "--twilio-account-sid=AC0",
    "--twilio-auth-token=sample",
    "--twilio-from=+12025550100",
  );

  await admin.openMenuLink("Webhooks");
  await admin.clickButton("New webhook");
  await admin.fillInputs({ Address: `${endpointUrl}/hook` });
  await admin.getInput("Signed in").check();
  await admin.clickButton("Save", dialog);
  await expect(admin.getInput("Secret")).toHaveValue(/^whsec_/);
  await admin.closeDialog();
  await admin.clickButton("Send a test");
  await expect(page.getByText("Stopped: the address answered 410 Gone")).toBeVisible();
  await expect(admin.getRow("Test")).toContainText("Pending");
  await admin.auditPage("webhook-gone");
  status = 200;
  await admin.clickButton("Resume");
  await expect(admin.getRow("Test")).toContainText("HTTP 200");

  await admin.openMenuLink("Notifications");
  await page.getByLabel("This sandbox sends real email and SMS").check();
  await admin.clickButton("Save");
  await expect(page.getByText("Saved.")).toBeVisible();
  const activity = await createPublishedActivity(server, { seats: [1], names: [] });
  const { activityId } = activity;
  const participants = [{ ref: "E1", name: "Ada", phone: "+12025550199" }];
  await server.execute(AddParticipantsDocument, { activityId, participants });
  await activity.drawAndWait(0);
  await expect(page.getByRole("alert").filter({ hasText: "SMS is paused" })).toContainText("HTTP 429");
  await admin.auditPage("channel-paused");

  await page.getByRole("button", { name: "中文" }).click();
  await admin.openMenuLink("抽奖活动");
  await page.getByRole("link", { name: "Year-End Party" }).click();
  await admin.openTab("中奖");
  await expect(admin.getRow("Ada")).toContainText("不是会员，没有站内信。");
  await expect(admin.getRow("Ada")).toContainText("Twilio 暂不接受此账号的短信（HTTP 429）。");
  endpoint.close();
});
