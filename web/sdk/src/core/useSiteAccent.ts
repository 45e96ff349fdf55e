import { skipToken, useQuery } from "@apollo/client/react";
import { usePeriodicRefresh } from "../../../src/shared/refresh";
import { SiteAccentDocument } from "./generated";

/** A neutral color, so that a branded site's spinner does not flash the default accent. */
const loadingAccent = "#5f5f5f";

/** Returns the accent of the site's branding. It is undefined if there is none, or if isEnabled is false. */
export function useSiteAccent(isEnabled: boolean) {
  const { data, loading, error, refetch } = useQuery(SiteAccentDocument, isEnabled ? {} : skipToken);
  usePeriodicRefresh(async () => error && refetch());
  return loading && !data ? loadingAccent : data?.site.branding.palette?.lightAccent;
}
