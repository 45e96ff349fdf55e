import { useQuery } from "@apollo/client/react";
import { useLuckydayApolloClient, type Member } from "@luckyday/react/core";
import { CalendarCheck } from "lucide-react";
import { noDeduplication, usePeriodicRefresh, useRefreshOnChange } from "../shared/refresh";
import { SectionUsageDocument } from "./generated";
import css from "./Navigation.module.css";
import { sections } from "./sections";
import { t } from "./texts";
import { getSectionLinkProps, homeSectionId } from "./useSectionId";

/** A tab bar with the sections that the site uses. It is mounted after the first screen, and moves no content. */
export function Navigation({ me, currentId }: { me: Member; currentId: string }) {
  const { data, previousData, refetch } = useQuery(SectionUsageDocument, {
    client: useLuckydayApolloClient(),
    fetchPolicy: "no-cache",
    ...noDeduplication,
  });
  usePeriodicRefresh(refetch);
  // A member's first reward usually comes with a ledger entry.
  useRefreshOnChange(String(me.ledgerEntryCount), refetch);
  const usage = data ?? previousData;
  const listedSections = sections.filter(({ id, isUsed }) => id === currentId || (usage && isUsed(usage)));
  if (listedSections.length === 0) return null;
  return (
    <nav className={css.navigation}>
      {[{ id: homeSectionId, label: t.home, icon: CalendarCheck }, ...listedSections].map(
        ({ id, label, icon: Icon }) => (
          <a key={id} className={css.link} aria-current={id === currentId && "page"} {...getSectionLinkProps(id)}>
            <Icon aria-hidden />
            {label}
          </a>
        ),
      )}
    </nav>
  );
}
