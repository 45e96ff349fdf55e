import { useContext, useEffect, useEffectEvent } from "react";
import { delay } from "rxjs";
import { ProviderContext } from "./providerContext";

/** Calls refresh delayMs after each action of the member, such as a sign-in, in any provider of the same client. */
export function useRefreshAfterAction(refresh: () => Promise<unknown>, delayMs = 0) {
  const { actions } = useContext(ProviderContext);
  const runRefresh = useEffectEvent(() => void refresh());
  useEffect(() => {
    const subscription = actions.pipe(delay(delayMs)).subscribe(() => runRefresh());
    return () => subscription.unsubscribe();
  }, [actions, delayMs]);
}
