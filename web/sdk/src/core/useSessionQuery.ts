import type { ErrorLike, OperationVariables, TypedDocumentNode, WatchQueryFetchPolicy } from "@apollo/client";
import { useQuery } from "@apollo/client/react";
import { useEffect, useState } from "react";
import { useClientContext } from "../../../src/shared/clientContext";
import { describeFailure } from "../../../src/shared/errors";

/** The part of every data hook's result that describes its request. */
export interface LoadState {
  /** True until there is data or an error. */
  isLoading: boolean;
  /** Why the latest request failed. The data of an earlier one is kept. */
  error: ErrorLike | undefined;
  /** Requests the data again. It never rejects. */
  refresh: () => Promise<void>;
}

interface SessionQueryOptions<Variables> {
  variables?: Variables;
  fetchPolicy?: WatchQueryFetchPolicy;
  nextFetchPolicy?: WatchQueryFetchPolicy;
  context?: { queryDeduplication: boolean };
}

/** Like useState, but the value is undefined again when the member or key changes. */
export function useSessionState<Value>(key?: string) {
  const { client } = useClientContext();
  const [state, setState] = useState<{ client: unknown; key?: string; value: Value }>();
  const isCurrent = state?.client === client && state.key === key;
  return [isCurrent ? state.value : undefined, (value: Value) => setState({ client, key, value })] as const;
}

/**
 * Runs query on Luckyday's client and reports its errors to onEvent. Its data is kept until newer data arrives, or
 * until the member or dataKey changes.
 */
export function useSessionQuery<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  options?: SessionQueryOptions<NoInfer<Variables>>,
  dataKey?: string,
) {
  const { client, onError } = useClientContext();
  const { data, error, refetch, fetchMore } = useQuery(query as TypedDocumentNode<Data>, { ...options, client });
  // Apollo's previousData would outlast a change of member.
  const [latestData, setLatestData] = useSessionState<typeof data>(dataKey);
  if (data !== undefined && data !== latestData) setLatestData(data);
  useEffect(() => {
    if (error) onError?.(describeFailure(error));
  }, [error, onError]);

  const currentData = data ?? latestData;
  const loadState: LoadState = {
    isLoading: currentData === undefined && !error,
    error,
    refresh: () => Promise.allSettled([refetch()]).then(() => undefined),
  };
  return { data: currentData, loadState, fetchMore };
}
