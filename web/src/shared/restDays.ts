import { addDays } from "./dates";
import { formatDate } from "./i18n";

/** The maximum number of days between today and a booked rest day. */
export const maxDaysAhead = 365;

/** An inclusive range of dates. */
export interface RestPeriod {
  from: string;
  to: string;
}

/** Groups ascending dates into periods of consecutive dates. */
export function groupRestDays(dates: string[]) {
  const periods: RestPeriod[] = [];
  for (const date of dates) {
    const lastPeriod = periods.at(-1);
    if (lastPeriod?.to === addDays(date, -1)) lastPeriod.to = date;
    else periods.push({ from: date, to: date });
  }
  return periods;
}

/** Returns the part of period after today, which can still be cancelled, or null if there is none. */
export const getCancellablePart = ({ from, to }: RestPeriod, today: string): RestPeriod | null =>
  to > today ? { from: from > today ? from : addDays(today, 1), to } : null;

export const formatRestPeriod = ({ from, to }: RestPeriod) =>
  from === to ? formatDate(from) : `${formatDate(from)} – ${formatDate(to)}`;
