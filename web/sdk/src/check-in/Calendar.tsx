import { skipToken, useQuery } from "@apollo/client/react";
import { ActionIcon, Button, Group, Stack, Text } from "@mantine/core";
import { Check, ChevronLeft, ChevronRight, Moon, Plus, RotateCcw, Snowflake, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { addDays } from "../../../src/shared/dates";
import { getErrorMessage } from "../../../src/shared/errors";
import { formatDate } from "../../../src/shared/i18n";
import { formatMultiplier } from "../../../src/shared/multiplier";
import { Card, ErrorAlert } from "../../../src/shared/PageLayout";
import { noDeduplication, useRefreshOnChange } from "../../../src/shared/refresh";
import { maxDaysAhead } from "../../../src/shared/restDays";
import { MonthDocument, type CalendarFragment, type MemberFragment } from "../core/generated";
import { t } from "../core/texts";
import css from "./Calendar.module.css";
import { Earnings } from "./Earnings";
import { useCheckIn } from "./useCheckIn";

type Day = CalendarFragment["days"][number];

// Each status has an icon as well as a color, for color-blind users.
const statusIcons: Partial<Record<Day["status"], LucideIcon>> = {
  SIGNED: Check,
  IMPORTED: Check,
  RETROACTIVE: RotateCcw,
  FROZEN: Snowflake,
  REST: Moon,
};

// 2024-01-01 is a Monday.
const formatWeekdays = () => [1, 2, 3, 4, 5, 6, 7].map((day) => formatDate(`2024-01-0${day}`, { weekday: "narrow" }));
const getIsoWeekday = (date: string) => new Date(date).getUTCDay() || 7;

function addMonths(month: string, count: number) {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + count);
  return date.toISOString().slice(0, 7);
}

/**
 * One month of sign-ins. The server computes each day's status, and the availability and price of retroactive sign-ins.
 */
export function Calendar({ me }: { me: MemberFragment }) {
  const [monthOffset, setMonthOffset] = useState(0);
  const [selectedDate, setSelectedDate] = useState<string>();
  const month = addMonths(me.calendar.month, monthOffset);
  const monthQuery = useQuery(
    MonthDocument,
    monthOffset === 0 ? skipToken : { variables: { month }, fetchPolicy: "cache-and-network", ...noDeduplication },
  );
  // The subscription updates only the current month.
  useRefreshOnChange([me.today, me.balance, me.streak.total, me.restDays].join(), async () => {
    if (monthOffset !== 0) await monthQuery.refetch();
  });
  const calendar = monthOffset === 0 ? me.calendar : monthQuery.data?.calendar;
  const selectedDay = calendar?.days.find(({ date }) => date === selectedDate);
  const { retroactivePrice: price, retroactiveRemaining } = me.calendar;

  return (
    <Card>
      <div className={css.heading}>
        <h2 aria-live="polite">{formatDate(month, { year: "numeric", month: "long" })}</h2>
        <ActionIcon
          variant="subtle"
          size="lg"
          aria-label={t.previousMonth}
          onClick={() => setMonthOffset(monthOffset - 1)}
        >
          <ChevronLeft aria-hidden />
        </ActionIcon>
        <ActionIcon
          variant="subtle"
          size="lg"
          aria-label={t.nextMonth}
          disabled={month >= addDays(me.today, maxDaysAhead).slice(0, 7)}
          onClick={() => setMonthOffset(monthOffset + 1)}
        >
          <ChevronRight aria-hidden />
        </ActionIcon>
      </div>
      <div className={css.weekdays} aria-hidden>
        {formatWeekdays().map((name, index) => (
          <span key={index}>{name}</span>
        ))}
      </div>
      <ol className={css.days}>
        {calendar?.days.map((day) => (
          <li
            key={day.date}
            style={{ gridColumn: getIsoWeekday(day.date) }}
            aria-current={day.date === me.today && "date"}
          >
            <DayCell
              day={day}
              multiplierPercent={calendar.multipliedDays.find(({ date }) => date === day.date)?.percent}
              isSelected={day === selectedDay}
              onSelect={() => setSelectedDate(day.date)}
            />
          </li>
        ))}
      </ol>
      <Stack gap="xs" mt="sm">
        <ErrorAlert>{monthQuery.error && getErrorMessage(monthQuery.error)}</ErrorAlert>
        {selectedDay && (
          <RetroactiveSignInForm
            key={selectedDay.date}
            day={selectedDay}
            price={price}
            onCancel={() => setSelectedDate(undefined)}
          />
        )}
        <Text size="sm" c="dimmed">
          {price === null ? t.noMakeUpsLeft : t.makeUpHint(price, retroactiveRemaining)}
        </Text>
      </Stack>
    </Card>
  );
}

interface DayCellProps {
  day: Day;
  multiplierPercent: number | undefined;
  isSelected: boolean;
  onSelect: () => void;
}

function DayCell({ day, multiplierPercent, isSelected, onSelect }: DayCellProps) {
  // A day that the member cannot afford stays selectable, so that its price can be shown.
  const isPurchasable = day.retroactiveAvailable || day.retroactiveRefusal === "INSUFFICIENT_POINTS";
  const StatusIcon = statusIcons[day.status] ?? (day.restDay ? Moon : isPurchasable ? Plus : undefined);
  const status = day.restDay && day.status === "FUTURE" ? "REST" : day.status;
  const factor = multiplierPercent && day.status !== "SIGNED" ? formatMultiplier(multiplierPercent) : undefined;
  const label = `${formatDate(day.date, { month: "long", day: "numeric" })}: ${t.days[status]}${factor ? `, ${factor}` : ""}`;
  const content = (
    <>
      {Number(day.date.slice(8))}
      {factor ? <b className={css.factor}>{factor}</b> : StatusIcon && <StatusIcon aria-hidden />}
    </>
  );
  return isPurchasable ? (
    <button className={css.day} data-status={status} aria-label={label} aria-pressed={isSelected} onClick={onSelect}>
      {content}
    </button>
  ) : (
    <span className={css.day} data-status={status} role="img" aria-label={label}>
      {content}
    </span>
  );
}

function RetroactiveSignInForm({ day, price, onCancel }: { day: Day; price: number | null; onCancel: () => void }) {
  const { makeUp, earnings, isPending, errorMessage } = useCheckIn();
  if (day.status === "RETROACTIVE" || price === null) return <Earnings earnings={earnings} />;

  return (
    <Stack gap="xs" className={css.retroactiveForm}>
      <Text fw={600}>{t.makeUpQuestion(formatDate(day.date, { month: "long", day: "numeric" }))}</Text>
      {Boolean(day.retroactiveEarns) && <Text size="sm">{t.makeUpEarns(day.retroactiveEarns ?? 0)}</Text>}
      <ErrorAlert>{errorMessage ?? (day.retroactiveAvailable ? undefined : t.insufficientPoints)}</ErrorAlert>
      <Group gap="xs">
        <Button
          autoFocus
          loading={isPending}
          disabled={!day.retroactiveAvailable}
          onClick={() => void makeUp(day.date, price)}
        >
          {t.pay(price)}
        </Button>
        <Button variant="subtle" onClick={onCancel}>
          {t.notNow}
        </Button>
      </Group>
    </Stack>
  );
}
