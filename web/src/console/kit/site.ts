import { createContext, use } from "react";
import type { SiteQuery } from "../generated";

export const SiteContext = createContext<SiteQuery | null>(null);

/** Returns the site's properties and today's date, computed from the rules' timeZone and dayStartHour. */
export function useSite() {
  const data = use(SiteContext);
  if (!data) throw new Error("useSite must be called inside a SiteContext provider");
  const { timeZone, dayStartHour } = data.rules;
  // The "sv" locale formats dates as YYYY-MM-DD, like the API.
  const today = new Date(Date.parse(data.site.now) - dayStartHour * 3_600_000).toLocaleDateString("sv", { timeZone });
  return { ...data.site, today, forbiddenFields: data.caller.forbiddenFields };
}
