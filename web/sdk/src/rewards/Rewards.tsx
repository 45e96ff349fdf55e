import { Badge, Group, Text } from "@mantine/core";
import { formatInstant } from "../../../src/shared/i18n";
import { SectionFallback } from "../../../src/shared/lazySection";
import { Card } from "../../../src/shared/PageLayout";
import { PagedList } from "../core/PagedList";
import { withScope } from "../core/withScope";
import { AwardDetails } from "./AwardDetails";
import type { AwardFragment } from "./generated";
import css from "./Rewards.module.css";
import { t } from "./texts";
import { useRewards } from "./useRewards";

/** The member's awards, with their codes and delivery details. */
export const Rewards = withScope(function Rewards() {
  const { awards, error, hasMore, loadMore } = useRewards();
  if (!awards) return <SectionFallback error={error} />;
  return (
    <Card title={t.title}>
      <PagedList nodes={awards} {...{ error, hasMore, loadMore }} emptyText={t.empty}>
        {(award) => <AwardItem key={award.id} award={award} />}
      </PagedList>
    </Card>
  );
});

function AwardItem({ award: { id, status, prizeName, source, awardedAt } }: { award: AwardFragment }) {
  // The other kinds' titles repeat the prize's name, or are the server's English.
  const hasOwnTitle = !["SHOP", "STREAK_REWARD", "FULL_MONTH"].includes(source.kind);
  return (
    <li className={css.award}>
      <Group justify="space-between" wrap="nowrap" align="start">
        <Text fw={600}>{prizeName}</Text>
        <Badge variant={status === "UNCLAIMED" ? "filled" : "light"} size="lg" tt="none" flex="none">
          {t.statuses[status]}
        </Badge>
      </Group>
      <Text size="sm" c="dimmed">
        {[t.sources[source.kind], hasOwnTitle && source.title, formatInstant(awardedAt)].filter(Boolean).join(" · ")}
      </Text>
      <AwardDetails awardId={id} />
    </li>
  );
}
