import type { ApolloClient } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import { useCallback, useInsertionEffect, useLayoutEffect, useMemo, useRef, type ReactNode } from "react";
import { ClientContext, useClientContext, type OperationFailure } from "../../../src/shared/clientContext";
import { EventContext, type LuckydayEvent } from "./events";
import { changeLanguage } from "./language";
import { createLuckydayClient, type LuckydayClient, type LuckydayClientOptions, type Session } from "./LuckydayClient";
import { ProviderContext } from "./providerContext";

type ClientProps =
  | (LuckydayClientOptions & { client?: undefined })
  | { client: LuckydayClient; server?: undefined; token?: undefined; getToken?: undefined };

export type LuckydayProviderProps = ClientProps & {
  /** A BCP 47 tag: Chinese for zh, otherwise English. It applies to the whole page. The default is the browser's. */
  language?: string;
  /** Whether components request the site's brand color, to use unless --luckyday-accent is set. The default is true. */
  loadSiteAccent?: boolean;
  onEvent?: (event: LuckydayEvent) => void;
  children?: ReactNode;
};

/** Supplies Luckyday's hooks and components. It renders no element, and does not touch the app's ApolloProvider. */
export function LuckydayProvider(props: LuckydayProviderProps) {
  const { language, loadSiteAccent = true, onEvent, children } = props;
  const session = useReactiveVar(useLuckydayClient(props).sessionVar);
  const { id: sessionId, apolloClient, actions } = session;
  const emitEvent = useSessionEmitter(session, onEvent);

  useLayoutEffect(() => {
    if (language) changeLanguage(language);
  }, [language]);

  const clientContext = useMemo(
    () => ({ client: apolloClient, onError: (failure: OperationFailure) => emitEvent({ type: "error", ...failure }) }),
    [apolloClient, emitEvent],
  );
  const providerContext = useMemo(() => ({ sessionId, actions, loadSiteAccent }), [sessionId, actions, loadSiteAccent]);
  return (
    <ClientContext value={clientContext}>
      <ProviderContext value={providerContext}>
        <EventContext value={emitEvent}>{children}</EventContext>
      </ProviderContext>
    </ClientContext>
  );
}

/**
 * Returns the function that emits an event of session. Once the member has changed or the provider has unmounted, it
 * no longer calls onEvent, because the app would attribute a late event to the next member.
 */
function useSessionEmitter(session: Session, onEvent: LuckydayProviderProps["onEvent"]) {
  const listenerRef = useRef<{ session: Session; onEvent: typeof onEvent }>(undefined);
  // Unlike a layout effect, it is not cleaned up while Suspense or Activity hides the provider.
  useInsertionEffect(() => {
    listenerRef.current = { session, onEvent };
    return () => (listenerRef.current = undefined);
  });
  return useCallback(
    (event: LuckydayEvent) => {
      if (event.type !== "error") session.actions.next();
      // In a microtask, so that an exception from the app's handler cannot fail an action that has succeeded.
      queueMicrotask(() => {
        if (listenerRef.current?.session === session) listenerRef.current.onEvent?.(event);
      });
    },
    [session],
  );
}

/** Returns client, or else a client for server that follows token and getToken. */
function useLuckydayClient({ client: sharedClient, server, token, getToken }: ClientProps) {
  const client = useMemo(() => sharedClient ?? createLuckydayClient({ server }), [sharedClient, server]);
  const ownClient = sharedClient ? undefined : client;
  // Layout effects run before the children's queries start. Removing getToken drops the token that it returned.
  const hasGetToken = getToken !== undefined;
  useLayoutEffect(() => ownClient?.setGetToken(getToken), [ownClient, getToken]);
  // Suspense and Activity repeat effects when they reveal their children, which must not discard a renewed token.
  const appliedValuesRef = useRef<unknown[]>([]);
  useLayoutEffect(() => {
    const values = [ownClient, token, hasGetToken];
    if (values.some((value, index) => value !== appliedValuesRef.current[index])) ownClient?.setToken(token);
    appliedValuesRef.current = values;
  }, [ownClient, token, hasGetToken]);
  return client;
}

/** Returns the member's Apollo client, to pass as `client` to Apollo's hooks for operations of your own. */
export const useLuckydayApolloClient = (): ApolloClient => useClientContext().client;
