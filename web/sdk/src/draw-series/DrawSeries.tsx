import { Button, Progress, Stack, Text } from "@mantine/core";
import { TicketStub, TicketWins } from "../../../src/join/Ticket";
import { useConnection } from "../../../src/shared/clientContext";
import { formatDate, formatInstant, formatNumber } from "../../../src/shared/i18n";
import { SectionFallback } from "../../../src/shared/lazySection";
import { Card, ItemList, ListItem } from "../../../src/shared/PageLayout";
import { withScope } from "../core/withScope";
import type { SeriesProgressFragment } from "./generated";
import { t } from "./texts";
import { useDrawSeries } from "./useDrawSeries";

/** The size of one entry in a receipt's pool. */
const receiptBytesPerEntry = 37;
const pictureSize = 48;

/** The periods of every draw series: the member's progress before a draw, and their ticket after it. */
export const DrawSeries = withScope(function DrawSeries() {
  const { periods, today, error } = useDrawSeries();
  if (!periods || !today) return <SectionFallback error={error} />;
  if (periods.length === 0) return <Card>{t.none}</Card>;
  return periods.map((progress) => <PeriodCard key={progress.id} progress={progress} today={today} />);
});

function describeStatus({ status, entry, board, period }: SeriesProgressFragment, today: string) {
  if (entry?.wins.some(({ loss }) => !loss)) return t.won;
  if (entry?.wins.length) return t.lost;
  if (status === "IN_PROGRESS" && period.startsOn > today) {
    return t.startsOn(formatDate(period.startsOn, { month: "short", day: "numeric" }));
  }
  return t.statuses[status === "ENTERED" && board.pendingDraws.length > 0 ? "DRAWING" : status];
}

function PeriodCard({ progress, today }: { progress: SeriesProgressFragment; today: string }) {
  const connection = useConnection();
  const { board, period, entry, status } = progress;
  const receiptMegabytes = Math.round((board.headCount * receiptBytesPerEntry) / 1e6);
  return (
    <Card title={board.name}>
      <Stack gap="xs">
        {board.description && <Text c="dimmed">{board.description}</Text>}
        <Text fw={700} size="lg" aria-live="polite">
          {describeStatus(progress, today)}
        </Text>
        {entry && <TicketWins wins={entry.wins} />}
        {period.poolFixedAt ? (
          <Text size="sm">{t.drawnAt(formatInstant(period.poolFixedAt))}</Text>
        ) : (
          !["CANCELLED", "SITTING_OUT", "EXCLUDED"].includes(status) && <DayProgress {...progress} />
        )}
        <ItemList>
          {board.tiers.map(({ id, name, quantity, prize }) => (
            <ListItem key={id} title={prize.name} detail={`${name} × ${formatNumber(quantity)}`}>
              {prize.picture && (
                <img
                  src={connection.rebaseUrl(prize.picture.path)}
                  alt=""
                  width={pictureSize}
                  height={pictureSize}
                  style={{ objectFit: "contain" }}
                />
              )}
            </ListItem>
          ))}
        </ItemList>
        <Button component="a" href={connection.rebaseUrl(progress.boardUrl)} variant="light">
          {t.board}
        </Button>
        {entry && period.poolFixedAt && (
          <TicketStub ticket={entry.ticket} receiptPath={board.receiptUrl} version={board.chainHead}>
            {receiptMegabytes > 0 && t.receiptSize(receiptMegabytes)}
          </TicketStub>
        )}
      </Stack>
    </Card>
  );
}

function DayProgress({ days, period }: SeriesProgressFragment) {
  const label = t.progress(days, period.minDays);
  const terms = [
    period.makeUpsCount ? t.makeUpsCount : t.makeUpsDoNotCount,
    period.weightByDaysSigned && t.weighted,
    period.sitOutPeriods > 0 && t.sitOut(period.sitOutPeriods),
  ];
  return (
    <>
      <Text fw={600}>{label}</Text>
      <Progress aria-label={label} value={Math.min(100, (100 * days) / period.minDays)} radius="xl" />
      <Text size="sm">{t.drawAt(formatInstant(period.drawAt))}</Text>
      <Text size="sm" c="dimmed">
        {terms.filter(Boolean).join(" ")}
      </Text>
    </>
  );
}
