export type { AwardFragment as Award } from "./generated";
export { Rewards } from "./Rewards";
export { useRewards } from "./useRewards";
