import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { encodeUint, hashHex, hashPool } from "../src/verify/receipt";
import { WeightedSampler } from "../src/verify/sampler";
import { decodeText } from "../src/verify/strictJson";
import { verifyReceipt } from "../src/verify/verify";
import { verifyWheelReceipt } from "../src/verify/wheel/verify";
import { ForfeitWinDocument } from "./support/generated";
import { createPublishedActivity, generateGuestNames, requireValue } from "./support/activity";
import { auditPage, expect, originKeys, phone, test } from "./support/test";

const readFixture = (name: string, packageName = "sampling") =>
  readFileSync(new URL(`../../internal/platform/${packageName}/testdata/${name}`, import.meta.url), "utf8");

const selectReceiptFile = (page: Page, text: string) =>
  page
    .locator("input[type=file]")
    .setInputFiles({ name: "receipt.json", mimeType: "application/json", buffer: Buffer.from(text) });

for (const origin of originKeys) {
  test(`a real receipt is valid and a forged one is invalid, offline, on ${origin}`, async ({ server, openPage }) => {
    const activity = await createPublishedActivity(server, { seats: [1, 3], names: generateGuestNames(40) });
    const absentWinner = requireValue((await activity.drawAndWait(1))[0]);
    await server.execute(ForfeitWinDocument, { winnerId: absentWinner.id });
    const winner = requireValue((await activity.drawAndWait(0)).at(-1));
    const { chainHead } = await activity.fetchResults();

    const board = await openPage(server[origin] + activity.boardPath);
    await board.getByRole("button", { name: "Proof" }).click();
    const [download] = await Promise.all([
      board.waitForEvent("download"),
      board.getByRole("link", { name: "Receipt" }).click(),
    ]);
    const receipt = readFileSync(await download.path(), "utf8");

    const page = await openPage(`${server[origin]}/verify#ticket=${winner.ticket}`, phone);
    expect(await page.evaluate(() => "subtle" in crypto)).toBe(origin === "url");
    await auditPage(page, "verify-empty");
    const resultStatus = page.getByRole("status");
    await selectReceiptFile(page, "name,email\n");
    await expect(resultStatus).toContainText("This file is not a receipt");

    await page.context().setOffline(true);
    await selectReceiptFile(page, receipt);
    await expect(resultStatus).toContainText("The receipt holds");
    await expect(page.getByText("It won in draw 2.")).toBeVisible();
    await page.getByLabel("Your ticket").fill(` ${absentWinner.ticket.toUpperCase()} `);
    await expect(page.getByText("It forfeited its seat of draw 1.")).toBeVisible();
    await page.getByLabel("Code from the board").fill(chainHead.slice(0, 12));
    await expect(resultStatus).toContainText("It ends with the code from the board");
    await auditPage(page, "verify-valid");
    await page.getByLabel("Your ticket").fill("0".repeat(32));
    await expect(page.getByText("This ticket was in no draw")).toBeVisible();

    // A valid receipt of a different activity.
    await selectReceiptFile(page, readFixture("receipt.json"));
    await expect(resultStatus).toContainText("This is not what the board showed");

    await selectReceiptFile(
      page,
      receipt.replace(new RegExp(`("winners":\\s*\\[\\s*")${winner.ticket}`), `$1${absentWinner.ticket}`),
    );
    await expect(resultStatus).toContainText("Record 4: Running the draw again does not give these winners.");
    await auditPage(page, "verify-forged");
  });
}

test("a dropped receipt with a real drand round is valid, in Chinese", async ({ server, openPage }) => {
  const page = await openPage(`${server.insecureUrl}/verify#head=66dffd9d`, { locale: "zh-CN" });
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      // Windows editors save with a byte-order mark.
      transfer.items.add(new File([`\uFEFF${text}`], "receipt.json"));
      return transfer;
    },
    readFixture("receipt.json").replace(/,\s*"reason": "Drawn too early"/, ""),
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("status")).toContainText("确属本次抽奖");
  await expect(page.getByText("drand 第 123 轮")).toBeVisible();
  await expect(page.getByText("原因已被删除。")).toBeVisible();
  await auditPage(page, "verify-zh");
});

interface TestVector {
  name: string;
  file: string;
  replacements: [string, string][];
  code?: string;
  record?: number;
}

// Each Go package runs the same vectors against the verifier of `luckyday verify`.
for (const [packageName, verify] of Object.entries({ sampling: verifyReceipt, wheelproof: verifyWheelReceipt })) {
  test(`the test vectors of ${packageName} give their expected results`, () => {
    const vectors = JSON.parse(readFixture("vectors.json", packageName)) as TestVector[];
    expect(vectors.length).toBeGreaterThan(0);
    for (const { name, file, replacements, code, record } of vectors) {
      let text = JSON.stringify(JSON.parse(readFixture(file, packageName)));
      for (const [oldText, newText] of replacements) {
        expect(text, name).toContain(oldText);
        text = text.replace(oldText, newText);
      }
      expect.soft(verify(text), name).toMatchObject(code ? { code, ...(record && { record }) } : { valid: true });
    }
  });
}

test("decodeText reads UTF-16 by its byte-order mark, and rejects invalid UTF-8", () => {
  const littleEndian = Buffer.from("\uFEFF不在场", "utf16le");
  expect(decodeText(littleEndian)).toBe("不在场");
  expect(decodeText(littleEndian.swap16())).toBe("不在场");
  expect(() => decodeText(Uint8Array.of(0x22, 0xff))).toThrow(TypeError);
});

/** Yields every copy of the JSON value with one element changed, removed or added, with that element's path. */
function* generateMutations(value: unknown, path = ""): Generator<[string, unknown]> {
  if (typeof value === "number") yield [path, value + 1];
  if (typeof value === "string") yield [path, value.slice(0, -1) + (value.endsWith("1") ? "2" : "1")];
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield [`${path}/${index} dropped`, value.toSpliced(index, 1)];
      yield [`${path}/${index} duplicated`, value.toSpliced(index, 0, item)];
      for (const [mutationPath, mutated] of generateMutations(item, `${path}/${index}`))
        yield [mutationPath, value.with(index, mutated)];
    }
  } else if (typeof value === "object" && value !== null) {
    yield [`${path}/extra`, { ...value, extra: 1 }];
    for (const [name, fieldValue] of Object.entries(value)) {
      // reason is optional, because erasure removes it.
      if (name !== "reason") yield [`${path}/${name} dropped`, { ...value, [name]: undefined }];
      for (const [mutationPath, mutated] of generateMutations(fieldValue, `${path}/${name}`))
        yield [mutationPath, { ...value, [name]: mutated }];
    }
  }
}

for (const name of ["receipt.json", "manual-receipt.json"]) {
  test(`every mutation of ${name} fails verification`, () => {
    expect(verifyReceipt(readFixture(name)).valid).toBe(true);
    const mutations = [...generateMutations(JSON.parse(readFixture(name)))];
    expect(mutations.length).toBeGreaterThan(50);
    expect(
      mutations
        .filter(([, mutated]) => verifyReceipt(JSON.stringify(mutated)).valid)
        .map(([mutationPath]) => mutationPath),
    ).toEqual([]);
  });
}

test("every mutation of a wheel's receipt fails verification, unless it omits the first or last spins", () => {
  const validPaths = [...generateMutations(JSON.parse(readFixture("spins.json", "wheelproof")))]
    .filter(([, mutated]) => verifyWheelReceipt(JSON.stringify(mutated)).valid)
    .map(([mutationPath]) => mutationPath);
  expect(validPaths).toEqual(["/member dropped", "/member/spins/0 dropped", "/member/spins/5 dropped"]);
});

test("WeightedSampler matches the specification's reference algorithm", () => {
  for (let size = 1; size <= 70; size++) {
    const tickets = Array.from({ length: size }, (_, index) => encodeUint(16, index));
    const weights = tickets.map((ticket) => 1 + (parseInt(hashHex(ticket + encodeUint(4, size)).slice(0, 4), 16) % 9));
    const excluded = new Set(tickets.filter((_, index) => (index + size) % 4 === 0));
    const seed = hashPool({ hash: "", tickets, weights });

    let weightedTickets = tickets.flatMap((ticket, index) =>
      excluded.has(ticket) ? [] : Array<string>(requireValue(weights[index])).fill(ticket),
    );
    const expected: string[] = [];
    while (weightedTickets.length > 0) {
      const winner = requireValue(
        weightedTickets[
          Number(BigInt(`0x${hashHex(seed + encodeUint(4, expected.length))}`) % BigInt(weightedTickets.length))
        ],
      );
      expected.push(winner);
      weightedTickets = weightedTickets.filter((ticket) => ticket !== winner);
    }
    expect(new WeightedSampler({ hash: "", tickets, weights }).sampleWinners(seed, size, excluded)).toEqual(expected);
  }
});
