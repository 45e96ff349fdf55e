import { noDeduplication, usePeriodicRefresh } from "../../../src/shared/refresh";
import { useRefreshAfterAction } from "../core/useRefreshAfterAction";
import { useSessionQuery } from "../core/useSessionQuery";
import { LeaderboardDocument, type LeaderboardKind } from "./generated";

/** The time that the server needs to rank a new score. */
const rankingLagMs = 2500;

/** Returns the top 20 of the leaderboard of kind, and the member's own rank. */
export function useLeaderboard(kind: LeaderboardKind = "STREAK") {
  const options = { variables: { by: kind }, fetchPolicy: "no-cache", ...noDeduplication } as const;
  const { data, loadState } = useSessionQuery(LeaderboardDocument, options, kind);
  usePeriodicRefresh(loadState.refresh);
  useRefreshAfterAction(loadState.refresh, rankingLagMs);
  return { ...loadState, leaderboard: data?.leaderboard };
}
