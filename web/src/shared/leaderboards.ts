import { selectCatalog } from "./i18n";

/** The label of each LeaderboardKind, in display order. */
export const leaderboardLabels = selectCatalog(
  { STREAK: "Streak", POINTS_THIS_WEEK: "Week", POINTS_THIS_MONTH: "Month", POINTS_EVER: "All time" },
  { STREAK: "连签", POINTS_THIS_WEEK: "本周", POINTS_THIS_MONTH: "本月", POINTS_EVER: "总榜" },
);
