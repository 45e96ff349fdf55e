import { useEffect, useEffectEvent, useRef } from "react";

const refreshIntervalMs = 15_000;

/** Without this, a query could receive the response to an identical request that was sent before a change. */
export const noDeduplication = { context: { queryDeduplication: false } } as const;

/** Shows the cached result on mount, and requests the current one. */
export const revalidateOptions = {
  fetchPolicy: "cache-and-network",
  nextFetchPolicy: "cache-first",
  ...noDeduplication,
} as const;

/** Calls refresh periodically while the page is visible, and as soon as it becomes visible again. */
export function usePeriodicRefresh(refresh: () => Promise<unknown>) {
  const refreshIfVisible = useEffectEvent(() => {
    // After a failure, the page keeps its data until the next interval.
    if (!document.hidden) refresh().catch(() => undefined);
  });
  useEffect(() => {
    const listener = () => refreshIfVisible();
    const timer = setInterval(listener, refreshIntervalMs);
    document.addEventListener("visibilitychange", listener);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", listener);
    };
  }, []);
}

/** Calls refresh whenever version changes after the first render. */
export function useRefreshOnChange(version: string, refresh: () => Promise<unknown>) {
  const refreshedVersion = useRef(version);
  useEffect(() => {
    if (refreshedVersion.current === version) return;
    refreshedVersion.current = version;
    refresh().catch(() => undefined);
  });
}
