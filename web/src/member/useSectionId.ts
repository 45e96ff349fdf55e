import { useSyncExternalStore, type MouseEvent } from "react";

/** The id of the check-in screen, which is not one of sections. */
export const homeSectionId = "";

function subscribeToHistory(onChange: () => void) {
  addEventListener("popstate", onChange);
  return () => removeEventListener("popstate", onChange);
}

/** Returns the `section` parameter of the page's URL. */
export const useSectionId = () =>
  useSyncExternalStore(subscribeToHistory, () => new URLSearchParams(location.search).get("section") ?? homeSectionId);

/** Returns the props of a link that opens the section with id without reloading the page. */
export function getSectionLinkProps(id: string) {
  const href = id === homeSectionId ? location.pathname : `${location.pathname}?section=${id}`;
  const onClick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (href !== location.pathname + location.search) history.pushState(null, "", href);
    // pushState dispatches no event.
    dispatchEvent(new PopStateEvent("popstate"));
    scrollTo(0, 0);
  };
  return { href, onClick };
}
