import { useState } from "react";
import { revalidateOptions, usePeriodicRefresh, useRefreshOnChange } from "../../../src/shared/refresh";
import { useMemberUpdates } from "../core/useMember";
import { useSessionQuery } from "../core/useSessionQuery";
import { ShopDocument, WalletDocument } from "./generated";

// The list grows by refetching with a larger page, so that polling keeps all of it current.
const itemCountStep = 50;
const maxItemCount = 1000;

/** Returns what is on sale, and the member's live balance. No subscription reports an admin's changes, so it polls. */
export function useShop() {
  const [itemCount, setItemCount] = useState(itemCountStep);
  const walletQuery = useSessionQuery(WalletDocument);
  const { data, loadState } = useSessionQuery(ShopDocument, { variables: { itemCount }, ...revalidateOptions });
  const member = walletQuery.data?.me;
  useMemberUpdates(member !== undefined);

  async function refresh() {
    await Promise.all([loadState.refresh(), walletQuery.loadState.error && walletQuery.loadState.refresh()]);
  }
  usePeriodicRefresh(refresh);
  // A new balance may mean a purchase on another device, or a refund.
  useRefreshOnChange(String(member?.balance), refresh);

  const shop = data &&
    member && {
      member,
      itemOffers: data.shopOffers.nodes,
      entryOffers: data.entryOffers.nodes,
      freezePrice: data.rules.freezePrice,
      maxFreezes: data.rules.maxFreezes,
    };
  const error = loadState.error ?? walletQuery.loadState.error;
  return {
    shop,
    isLoading: !shop && !error,
    error,
    refresh,
    hasMore: data?.shopOffers.pageInfo.hasNextPage === true && itemCount < maxItemCount,
    loadMore: () => setItemCount(Math.min(itemCount + itemCountStep, maxItemCount)),
  };
}
