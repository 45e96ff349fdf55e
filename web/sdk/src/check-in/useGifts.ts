import { useQuery } from "@apollo/client/react";
import { RewardGiftsDocument } from "../core/generated";

/** Returns lookups of the whole gift of a reward. Each returns undefined until the gifts have loaded. */
export function useGifts() {
  // Not cached, because these objects would replace those of Me, which have other fields.
  const { data } = useQuery(RewardGiftsDocument, { fetchPolicy: "no-cache" });
  return {
    findStreakGift: (days: number) => data?.rules.streakRewards.find((reward) => reward.days === days)?.gift,
    findTaskGift: (progressId: string) => data?.me.tasks.find(({ id }) => id === progressId)?.task.gift,
    findCampaignGift: (progressId: string) => data?.me.campaigns.find(({ id }) => id === progressId)?.campaign.gift,
  };
}

export type Gifts = ReturnType<typeof useGifts>;
