import { noDeduplication, usePeriodicRefresh } from "../../../src/shared/refresh";
import { useRefreshAfterAction } from "../core/useRefreshAfterAction";
import { useSessionQuery } from "../core/useSessionQuery";
import { DrawSeriesDocument, type SeriesProgressFragment } from "./generated";

/** An unclaimed win has a deadline, so it is first. A period that has not begun in the member's time zone is last. */
function getSortRank({ entry, period }: SeriesProgressFragment, today: string) {
  if (entry?.wins.some(({ status }) => status === "UNCLAIMED")) return -1;
  return period.startsOn > today ? 1 : 0;
}

/** Returns the member's progress, ticket and wins in each current period of every draw series, most urgent first. */
export function useDrawSeries() {
  const { data, loadState } = useSessionQuery(DrawSeriesDocument, { fetchPolicy: "no-cache", ...noDeduplication });
  usePeriodicRefresh(loadState.refresh);
  useRefreshAfterAction(loadState.refresh);
  const me = data?.me;
  const periods = me && [...me.drawSeries].sort((a, b) => getSortRank(a, me.today) - getSortRank(b, me.today));
  return { ...loadState, periods, today: me?.today };
}
