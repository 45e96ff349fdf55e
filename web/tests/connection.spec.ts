import { mock } from "node:test";
import { expect, test } from "@playwright/test";
import { Connection } from "../src/shared/connection";

test("failed actions share one probe, which stops at a response and can start again", () => {
  mock.timers.enable({ apis: ["setInterval"] });
  const fetchMock = mock.method(globalThis, "fetch", () => new Promise<Response>(() => undefined));
  const countProbesInInterval = () => {
    fetchMock.mock.resetCalls();
    mock.timers.tick(3000);
    return fetchMock.mock.callCount();
  };
  try {
    const connection = new Connection("http://127.0.0.1");
    for (let outageIndex = 0; outageIndex < 2; outageIndex++) {
      connection.probeUntilResponse();
      connection.probeUntilResponse();
      expect(countProbesInInterval()).toBe(1);
      connection.recordResponse();
      expect(countProbesInInterval()).toBe(0);
    }
  } finally {
    mock.reset();
  }
});
