import { useEffect } from "react";
import { repeat } from "rxjs";
import { useClientContext } from "../../../src/shared/clientContext";
import { usePeriodicRefresh } from "../../../src/shared/refresh";
import { retryDelayMs } from "../../../src/shared/useLiveData";
import { MeDocument, MemberUpdatesDocument } from "./generated";
import { useLocalDay } from "./useLocalDay";
import { useSessionQuery } from "./useSessionQuery";

/** Writes the member's changes, from any device, to the cache. Apollo shares one subscription among all callers. */
export function useMemberUpdates(isEnabled: boolean) {
  const { client } = useClientContext();
  // Not useSubscription: with skipToken it takes no client, and would need an ApolloProvider.
  useEffect(() => {
    if (!isEnabled) return;
    const updates = client.subscribe({ query: MemberUpdatesDocument });
    // An error, such as RATE_LIMITED, completes the observable, and graphql-ws does not subscribe again.
    const subscription = updates.pipe(repeat({ delay: retryDelayMs })).subscribe();
    return () => subscription.unsubscribe();
  }, [client, isEnabled]);
}

/** Returns the member's balance, streak, calendar, campaigns and tasks, live and in the browser's time zone. */
export function useMember() {
  const { data, loadState } = useSessionQuery(MeDocument);
  useMemberUpdates(data !== undefined);
  usePeriodicRefresh(async () => loadState.error && loadState.refresh());
  const member = useLocalDay(data?.me) ? data?.me : undefined;
  return { ...loadState, isLoading: !member && !loadState.error, member };
}
