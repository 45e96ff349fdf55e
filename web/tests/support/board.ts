import type { Page } from "@playwright/test";

/** Locates the names on a board's stage after a draw is revealed. */
export const locateDrawnNames = (board: Page) =>
  board.getByRole("list", { name: /^(Just drawn|本轮中奖者)$/ }).locator("bdi");

/** Locates the winners that a board lists under tierName. */
export const locateTierWinners = (board: Page, tierName: string) =>
  board.getByRole("list", { name: tierName }).locator("bdi");

/** Returns the names of winners, in order. */
export const getNames = (winners: { name: string }[]) => winners.map(({ name }) => name);
