import { useQuery } from "@apollo/client/react";
import { Badge, Text } from "@mantine/core";
import { formatDate, selectCatalog } from "../../../src/shared/i18n";
import { formatMultiplier } from "../../../src/shared/multiplier";
import { Card, ItemList, ListItem } from "../../../src/shared/PageLayout";
import { MeDocument, type MemberFragment } from "../core/generated";

const t = selectCatalog(
  {
    title: "Bonus days",
    signIns: "Sign-ins",
    tasks: "Tasks",
    both: "Sign-ins and tasks",
    lastDay: "Today only",
    until: (date: string) => `Now, until ${date}`,
    overlap: "Where they overlap, the highest counts.",
  },
  {
    title: "积分加倍",
    signIns: "签到",
    tasks: "任务",
    both: "签到和任务",
    lastDay: "仅限今天",
    until: (date) => `进行中，至 ${date}`,
    overlap: "同一天有多个加倍时，按最高倍数计算。",
  },
);

type Multiplier = MemberFragment["multipliers"][number];

const formatShortDate = (date: string) => formatDate(date, { month: "short", day: "numeric" });

function formatDates({ startsOn, endsOn }: Multiplier, today: string) {
  if (startsOn <= today) return endsOn === today ? t.lastDay : t.until(formatShortDate(endsOn));
  return [...new Set([startsOn, endsOn])].map(formatShortDate).join(" – ");
}

function formatTargets({ appliesToSignIns, appliesToTasks }: Multiplier) {
  if (appliesToSignIns && appliesToTasks) return t.both;
  return appliesToSignIns ? t.signIns : t.tasks;
}

/** The multipliers that are running or to come. */
export default function Multipliers() {
  const me = useQuery(MeDocument, { fetchPolicy: "cache-only" }).data?.me;
  if (!me) return null;
  const { multipliers, today } = me;
  // They are ordered by startsOn, so if any two overlap, two adjacent ones do.
  const hasOverlap = multipliers.some(({ startsOn }, index) => startsOn <= (multipliers[index - 1]?.endsOn ?? ""));
  return (
    <Card title={t.title}>
      <ItemList>
        {multipliers.map((multiplier) => (
          <ListItem
            key={multiplier.id}
            title={multiplier.title}
            detail={`${formatDates(multiplier, today)} · ${formatTargets(multiplier)}`}
          >
            <Badge variant={multiplier.startsOn <= today ? "filled" : "light"} size="lg" tt="none">
              {formatMultiplier(multiplier.percent)}
            </Badge>
          </ListItem>
        ))}
      </ItemList>
      {hasOverlap && (
        <Text size="sm" c="dimmed">
          {t.overlap}
        </Text>
      )}
    </Card>
  );
}
