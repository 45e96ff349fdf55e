import { formatNumber } from "./i18n";

/** Formats a multiplier's percent as a factor: 150 is "×1.5". */
export const formatMultiplier = (percent: number) => `×${formatNumber(percent / 100)}`;
