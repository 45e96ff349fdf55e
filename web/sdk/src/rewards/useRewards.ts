import { revalidateOptions, usePeriodicRefresh } from "../../../src/shared/refresh";
import { useRefreshAfterAction } from "../core/useRefreshAfterAction";
import { useSessionQuery } from "../core/useSessionQuery";
import { RewardsDocument } from "./generated";

/** The `first` of the Rewards query. */
const pageSize = 20;

/** Returns the member's awards, newest first, with their codes. loadMore appends a page, and rejects if it fails. */
export function useRewards() {
  const { data, loadState, fetchMore } = useSessionQuery(RewardsDocument, revalidateOptions);
  const { nodes: awards, pageInfo } = data?.me.awards ?? {};
  // A refetch replaces the list with its first page, so it would remove the older awards that are being read.
  const refreshFirstPage = async () => (awards?.length ?? 0) <= pageSize && loadState.refresh();
  usePeriodicRefresh(refreshFirstPage);
  useRefreshAfterAction(refreshFirstPage);
  const loadMore = () => fetchMore({ variables: { after: pageInfo?.endCursor } }).then(() => undefined);
  return { ...loadState, awards, hasMore: pageInfo?.hasNextPage ?? false, loadMore };
}
