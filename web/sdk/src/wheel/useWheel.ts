import { revalidateOptions, usePeriodicRefresh, useRefreshOnChange } from "../../../src/shared/refresh";
import { useMemberUpdates } from "../core/useMember";
import { useSessionQuery } from "../core/useSessionQuery";
import { MyWheelsDocument } from "./generated";

/** Returns the wheels on offer, with their odds and prices, and the member's live balance. */
export function useWheel() {
  const { data, loadState } = useSessionQuery(MyWheelsDocument, revalidateOptions);
  useMemberUpdates(data !== undefined);
  // No subscription reports stock or an admin's changes. A new balance may come with free spins, and the
  // freezes held decide which slices can be won.
  usePeriodicRefresh(loadState.refresh);
  useRefreshOnChange([data?.me.balance, data?.me.streak.freezes].join(), loadState.refresh);
  return { ...loadState, member: data?.me, wheels: data?.me.wheels, maxFreezes: data?.rules.maxFreezes };
}
