import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useReactiveVar, useSubscription } from "@apollo/client/react";
import { useEffect, useEffectEvent, useState } from "react";
import { useClientContext } from "./clientContext";
import { getErrorCode } from "./errors";

export const retryDelayMs = 3000;

/** Calls retry retryDelayMs after each new error. */
export function useRetry(error: unknown, retry: () => unknown) {
  // A failed retry is reported as the next value of error.
  const runRetry = useEffectEvent(() => void Promise.resolve(retry()).catch(() => undefined));
  useEffect(() => {
    if (!error) return;
    const timer = setTimeout(runRetry, retryDelayMs);
    return () => clearTimeout(timer);
  }, [error]);
}

/** Returns a subscription's latest result. Each connection starts with the current state, so nothing needs a replay. */
export function useLiveData<Data, Variables extends OperationVariables>(
  subscription: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  onData?: (data: Data) => void,
) {
  const { client } = useClientContext();
  const [latestData, setLatestData] = useState<Data>();
  // Unlike error, this outlasts a restart, until the next result.
  const [isNotFound, setIsNotFound] = useState(false);
  const { error, restart } = useSubscription(subscription as TypedDocumentNode<Data>, {
    client,
    variables,
    // Each result is complete, and no query reads it.
    fetchPolicy: "no-cache",
    onData: ({ data: { data } }) => {
      if (!data) return;
      setLatestData(data);
      setIsNotFound(false);
      onData?.(data);
    },
    onError: (subscriptionError) => setIsNotFound(getErrorCode(subscriptionError) === "NOT_FOUND"),
  });

  // graphql-ws reconnects a closed socket, but does not restart a subscription that ended in an error.
  useRetry(isNotFound ? undefined : error, restart);

  const isOffline = !useReactiveVar(client.connection.isOnlineVar) || error !== undefined;
  return { data: isNotFound ? undefined : latestData, isNotFound, isOffline, error, restart };
}
