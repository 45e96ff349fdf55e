import { millisecondsPerDay } from "../../shared/dates";
import { formatDate } from "../../shared/i18n";

export * from "../../shared/dates";

/** Returns the number of dates from `from` to `to`, inclusive. */
export const countDays = (from: string, to: string) => (Date.parse(to) - Date.parse(from)) / millisecondsPerDay + 1;

/** Formats a date range. A null bound is shown as an ellipsis. */
export const formatDateRange = (from: string | null, to: string | null) =>
  [from, to].map((date) => (date ? formatDate(date) : "…")).join(" – ");

/** Converts instant to the value of a datetime-local input. */
export const toLocalTime = (instant: string | number) =>
  new Date(instant).toLocaleString("sv").replace(" ", "T").slice(0, 16);

/** Converts the value of a datetime-local input to an instant, or to null if it is empty. */
export const toInstant = (localTime: string) => (localTime ? new Date(localTime).toISOString() : null);

/** Returns the instant `hours` from now, by the browser's clock. */
export const getInstantAfterHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();
