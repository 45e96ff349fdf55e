import { CheckIn } from "@luckyday/react/check-in";
import { getBrowserZone, useMember } from "@luckyday/react/core";
import { Suspense } from "react";
import { formatDate } from "../shared/i18n";
import { SectionFallback } from "../shared/lazySection";
import { FallbackPage, PageLayout } from "../shared/PageLayout";
import { Navigation } from "./Navigation";
import { sections } from "./sections";
import { t } from "./texts";
import { getSectionLinkProps, homeSectionId, useSectionId } from "./useSectionId";

/** A member's page: the check-in screen, or the section that the URL names. */
export function MemberPage() {
  const { member: me, isLoading, error } = useMember();
  const sectionId = useSectionId();
  if (!me) return <FallbackPage title={t.title} loading={isLoading} error={error} notFoundText={t.title} />;

  const section = sections.find(({ id }) => id === sectionId);
  const date = formatDate(me.today, { dateStyle: "full" });
  return (
    <PageLayout
      wide={!section || section.isWide}
      title={me.displayName ? t.greeting(me.displayName) : t.title}
      subtitle={me.timeZone === getBrowserZone() ? date : t.dateInZone(date, me.timeZone)}
    >
      <Suspense key={section?.id} fallback={<SectionFallback />}>
        {section ? <section.Component /> : <CheckIn rewardsLink={getSectionLinkProps("rewards")} />}
      </Suspense>
      <Navigation me={me} currentId={section?.id ?? homeSectionId} />
    </PageLayout>
  );
}
