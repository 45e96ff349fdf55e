import { useMutation, useQuery } from "@apollo/client/react";
import { Button, Stack, Text } from "@mantine/core";
import { Suspense, useState } from "react";
import { getYear } from "../../../src/shared/dates";
import { createLazySection } from "../../../src/shared/lazySection";
import { Card, ErrorAlert, ItemList, ListItem } from "../../../src/shared/PageLayout";
import { noDeduplication, useRefreshOnChange } from "../../../src/shared/refresh";
import { formatRestPeriod, getCancellablePart, groupRestDays, type RestPeriod } from "../../../src/shared/restDays";
import { useAction } from "../../../src/shared/useAction";
import { CancelRestDaysDocument, RestAllowanceDocument, type MemberFragment } from "../core/generated";
import { t } from "../core/texts";

const BookingForm = createLazySection(() => import("./BookingForm"));

/** The booked rest days and the remaining allowance. Renders nothing if the rules allow none and none is booked. */
export function RestDays({ me }: { me: MemberFragment }) {
  const year = getYear(me.today);
  const { data, refetch } = useQuery(RestAllowanceDocument, { variables: { nextYear: year + 1 }, ...noDeduplication });
  useRefreshOnChange(me.restDays.join(), refetch);
  const [isBooking, setIsBooking] = useState(false);
  if (!data || (data.rules.restDaysPerYear === 0 && me.restDays.length === 0)) return null;

  return (
    <Card title={t.restDays}>
      <Stack gap="xs">
        <Text size="sm" c="dimmed">
          {t.restHint} {t.restAllowance(year, me.restDaysRemaining, data.me.nextYearRemaining)}
        </Text>
        <ItemList>
          {groupRestDays(me.restDays).map((period) => (
            <BookedPeriod key={period.from} period={period} today={me.today} />
          ))}
        </ItemList>
        {isBooking ? (
          <Suspense>
            <BookingForm today={me.today} onClose={() => setIsBooking(false)} />
          </Suspense>
        ) : (
          <Button variant="light" onClick={() => setIsBooking(true)}>
            {t.bookRestDays}
          </Button>
        )}
      </Stack>
    </Card>
  );
}

function BookedPeriod({ period, today }: { period: RestPeriod; today: string }) {
  const [cancelRestDays] = useMutation(CancelRestDaysDocument);
  const { runAction, isPending, errorMessage } = useAction();
  const input = getCancellablePart(period, today);
  const title = formatRestPeriod(period);
  return (
    <ListItem title={title} detail={<ErrorAlert>{errorMessage}</ErrorAlert>}>
      {input && (
        <Button
          variant="subtle"
          loading={isPending}
          aria-label={`${t.cancelBooking}: ${title}`}
          onClick={() =>
            void runAction(async () => (await cancelRestDays({ variables: { input } })).data?.cancelRestDays)
          }
        >
          {t.cancelBooking}
        </Button>
      )}
    </ListItem>
  );
}
