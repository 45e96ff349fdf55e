import { createPublishedActivity } from "../support/activity";
import { expect, projector } from "../support/test";
import { createFilePayload, test } from "./console";

/** Returns one second of silence as an 8-bit mono WAV file. */
function createWav() {
  const header = "52494646641f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000";
  return Buffer.concat([Buffer.from(header, "hex"), Buffer.alloc(8000, 128)]);
}

test("an organiser sets up the show, its music and photos", async ({ admin, openPage }) => {
  const { page, server } = admin;
  const activity = await createPublishedActivity(server, { seats: [3], names: ["Ada Example", "王伟", "王伟"] });
  await page.goto(`${server.url}/admin/activities/${activity.activityId}/board`);

  const show = admin.getPanel("The show");
  await show.getByLabel("Plain roll", { exact: true }).check();
  await show.getByLabel("Reveal one by one").fill("0");
  await admin.clickButton("Apply", show);
  await expect(page.getByText("Open boards follow at once")).toBeVisible();

  const music = admin.getPanel("Music");
  await music.locator("input[type=file]").setInputFiles(createFilePayload("notes.mp3", Buffer.from("text")));
  await expect(music.getByRole("alert")).toContainText("This is not an MP3");
  await music.locator("input[type=file]").setInputFiles(createFilePayload("waltz.wav", createWav()));
  await expect(music).toContainText("waltz.wav");

  const photos = admin.getPanel("Photos");
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 60, height: 80 } });
  // More files than one request takes.
  const unmatchedNames = Array.from({ length: 15 }, (_, index) => `IMG_${index}`);
  const files = [...unmatchedNames, "王伟", "ada example", "E2"].map((name) =>
    createFilePayload(`${name}.png`, picture),
  );
  await photos.locator("input[type=file]").setInputFiles(files);
  await expect(photos.getByRole("status")).toHaveText("2 photos saved, 16 refused.");
  await expect(admin.getRow("王伟.png")).toContainText("2 people have this name");
  await admin.auditPage("show");

  const board = await openPage(server.url + activity.boardPath, projector);
  await board.getByText("3 in the draw").click();
  await expect(board.locator("audio")).toHaveJSProperty("duration", 1);
  await expect(board.locator("audio")).toHaveJSProperty("paused", false);
  await board.keyboard.press("m");
  await expect(board.locator("audio")).toHaveJSProperty("paused", true);

  await activity.drawAndWait(0);
  const cardPhotos = board.getByRole("list", { name: "Just drawn" }).locator("img");
  await expect(cardPhotos).toHaveCount(2);
  await expect(cardPhotos.first()).toHaveJSProperty("naturalWidth", 60);
  await admin.clickButton("Remove a photo", photos);
  await admin.clickButton("Remove", admin.dialog.getByRole("row").filter({ hasText: "Ada Example" }));
  await expect(cardPhotos).toHaveCount(1);
});
