import { makeVar, type ApolloClient } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import { useEffect, useEffectEvent } from "react";
import { useClientContext } from "../../../src/shared/clientContext";
import { usePeriodicRefresh } from "../../../src/shared/refresh";
import { MeDocument, SetTimeZoneDocument, type MemberFragment } from "./generated";

export const getBrowserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Applies the browser's time zone and date to a member. All the hooks on one client share an instance. */
class DaySynchronizer {
  private static readonly instances = new WeakMap<ApolloClient, DaySynchronizer>();
  readonly isZoneCheckedVar = makeVar(false);
  // The zone is sent at most once per browser zone and date. Otherwise two open devices would overwrite each other's.
  private checkedZoneAndDate: string | undefined;
  private isRunning = false;

  private constructor(private readonly client: ApolloClient) {}

  static getInstance(client: ApolloClient) {
    const instance = this.instances.get(client) ?? new DaySynchronizer(client);
    this.instances.set(client, instance);
    return instance;
  }

  async synchronizeDay(me: MemberFragment | undefined) {
    if (!me || this.isRunning) return;
    this.isRunning = true;
    try {
      const timeZone = getBrowserZone();
      const zoneAndDate = `${timeZone} ${new Date().toDateString()}`;
      if (zoneAndDate !== this.checkedZoneAndDate && timeZone !== me.timeZone) {
        // A user error leaves the member's zone in force, and the page then names it.
        await this.client.mutate({ mutation: SetTimeZoneDocument, variables: { timeZone } });
      } else if (this.checkedZoneAndDate && Date.now() >= Date.parse(me.streak.nextDayStartsAt)) {
        await this.client.query({ query: MeDocument, fetchPolicy: "network-only" });
      }
      this.checkedZoneAndDate = zoneAndDate;
    } finally {
      this.isRunning = false;
      this.isZoneCheckedVar(true);
    }
  }
}

/**
 * Keeps me on the browser's time zone and current date. Returns false until the first attempt to apply the zone ends,
 * because me may until then describe the wrong day.
 */
export function useLocalDay(me: MemberFragment | undefined) {
  const synchronizer = DaySynchronizer.getInstance(useClientContext().client);
  const isZoneChecked = useReactiveVar(synchronizer.isZoneCheckedVar);
  usePeriodicRefresh(() => synchronizer.synchronizeDay(me));

  // After a failure, the next periodic refresh tries again.
  const checkZone = useEffectEvent(() => void synchronizer.synchronizeDay(me).catch(() => undefined));
  const isCheckDue = me !== undefined && !isZoneChecked;
  useEffect(() => {
    if (isCheckDue) checkZone();
  }, [isCheckDue]);
  return isZoneChecked;
}
