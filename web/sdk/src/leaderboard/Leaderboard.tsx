import { Badge, Loader, Tabs, Text } from "@mantine/core";
import { getErrorMessage } from "../../../src/shared/errors";
import { formatNumber } from "../../../src/shared/i18n";
import { SectionFallback } from "../../../src/shared/lazySection";
import { leaderboardLabels } from "../../../src/shared/leaderboards";
import { Card, ErrorAlert } from "../../../src/shared/PageLayout";
import { usePeriodicRefresh, useRefreshOnChange } from "../../../src/shared/refresh";
import { useSessionQuery } from "../core/useSessionQuery";
import { withScope } from "../core/withScope";
import { DisplayNameDocument, type LeaderboardKind, type RankingFragment } from "./generated";
import css from "./Leaderboard.module.css";
import { NameForm } from "./NameForm";
import { t } from "./texts";
import { useLeaderboard } from "./useLeaderboard";

const kinds = Object.keys(leaderboardLabels) as LeaderboardKind[];

/** The leaderboards with the member's own rank, and the name under which others see them. */
export const Leaderboard = withScope(function Leaderboard() {
  const { data, loadState } = useSessionQuery(DisplayNameDocument);
  usePeriodicRefresh(async () => loadState.error && loadState.refresh());
  if (!data) return <SectionFallback error={loadState.error} />;
  const publicName = data.me.leaderboardName ?? "";
  return (
    <>
      <Card title={t.title}>
        <Tabs defaultValue="STREAK" keepMounted={false}>
          <Tabs.List grow mb="xs">
            {kinds.map((kind) => (
              <Tabs.Tab key={kind} value={kind} px="xs">
                {leaderboardLabels[kind]}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          {kinds.map((kind) => (
            <Tabs.Panel key={kind} value={kind}>
              <Rankings kind={kind} publicName={publicName} />
            </Tabs.Panel>
          ))}
        </Tabs>
      </Card>
      <NameForm savedName={data.me.displayName ?? ""} publicName={publicName} />
    </>
  );
});

function Rankings({ kind, publicName }: { kind: LeaderboardKind; publicName: string }) {
  const { leaderboard: board, error, refresh } = useLeaderboard(kind);
  useRefreshOnChange(publicName, refresh);
  if (!board)
    return error ? <ErrorAlert isPassive>{getErrorMessage(error)}</ErrorAlert> : <Loader display="block" mx="auto" />;

  const { me, entries } = board;
  if (entries.totalCount === 0) return <Text c="dimmed">{t.empty}</Text>;
  return (
    <>
      <Text size="sm" c="dimmed" mb="xs">
        {me ? t.ownRank(me.rank, entries.totalCount) : t.unranked}
      </Text>
      <ol className={css.rankings}>
        {entries.nodes.map((entry, index) => (
          <Ranking key={index} kind={kind} entry={entry} />
        ))}
        {me && !entries.nodes.some(({ isMe }) => isMe) && <Ranking kind={kind} entry={me} isDetached />}
      </ol>
    </>
  );
}

function Ranking({ kind, entry, isDetached }: { kind: LeaderboardKind; entry: RankingFragment; isDetached?: true }) {
  return (
    <li className={css.ranking} aria-current={entry.isMe} data-detached={isDetached}>
      <span className={css.rank} data-rank={entry.rank}>
        {formatNumber(entry.rank)}
      </span>
      <bdi className={css.name}>{entry.displayName ?? t.anonymous}</bdi>
      {entry.isMe && <Badge flex="none">{t.you}</Badge>}
      <span className={css.score}>{kind === "STREAK" ? t.dayCount(entry.score) : t.pointCount(entry.score)}</span>
    </li>
  );
}
