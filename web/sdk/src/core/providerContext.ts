import { createContext } from "react";
import { NEVER, type Observable } from "rxjs";

interface ProviderContextValue {
  sessionId: number;
  actions: Observable<void>;
  loadSiteAccent: boolean;
}

/** What a LuckydayProvider supplies in addition to ClientContext, which the other pages also use. */
export const ProviderContext = createContext<ProviderContextValue>({
  sessionId: 0,
  actions: NEVER,
  loadSiteAccent: false,
});
