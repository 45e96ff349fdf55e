import { useSyncExternalStore } from "react";
import { language, setLanguage } from "../../../src/shared/i18n";

const listeners = new Set<() => void>();

function subscribeToLanguage(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Sets the language of every component on the page to the closest match of the BCP 47 tag. */
export function changeLanguage(tag: string) {
  setLanguage(tag);
  for (const listener of listeners) listener();
}

/** Returns the language, and renders again when it changes. It is undefined on a server and during hydration. */
export const useLanguage = () =>
  useSyncExternalStore(
    subscribeToLanguage,
    () => language,
    () => undefined,
  );
