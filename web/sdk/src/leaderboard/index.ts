export type { LeaderboardKind } from "./generated";
export { Leaderboard } from "./Leaderboard";
export { useLeaderboard } from "./useLeaderboard";
