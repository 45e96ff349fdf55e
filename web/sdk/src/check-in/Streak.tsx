import { Button, Progress, Stack, Text } from "@mantine/core";
import { Check, Flame } from "lucide-react";
import { formatDate, formatNumber } from "../../../src/shared/i18n";
import { describePendingPoints } from "../../../src/shared/ledger";
import { Card, ErrorAlert } from "../../../src/shared/PageLayout";
import { formatGift } from "../core/formatGift";
import type { MemberFragment } from "../core/generated";
import { t } from "../core/texts";
import css from "./CheckIn.module.css";
import { Earnings } from "./Earnings";
import { useCheckIn } from "./useCheckIn";
import type { Gifts } from "./useGifts";

/** The streak, the progress to its next reward, and the sign-in button. */
export function Streak({ me, gifts }: { me: MemberFragment; gifts: Gifts }) {
  const { signIn, earnings, isPending, errorMessage } = useCheckIn();
  const { current, longest, freezes, signedInToday, todayPays, nextReward } = me.streak;
  const stats = { [t.points]: me.balance, [t.longest]: longest, [t.freezes]: freezes };
  return (
    <Card>
      <Stack>
        <div className={css.streak}>
          <div className={css.streakIcon} data-active={signedInToday || undefined}>
            <Flame aria-hidden />
          </div>
          <div>
            <h2>{t.streak(current)}</h2>
            {nextReward && (
              <>
                <Text size="sm" c="dimmed" mb={6}>
                  {describeNextReward(nextReward, gifts)}
                </Text>
                <Progress
                  aria-label={t.rewardProgress}
                  value={100 * (1 - nextReward.daysToGo / nextReward.days)}
                  color="orange"
                  radius="xl"
                />
              </>
            )}
          </div>
        </div>
        {me.suspended && <ErrorAlert isPassive>{t.suspended}</ErrorAlert>}
        <Button
          size="lg"
          px="xs"
          styles={{ label: { whiteSpace: "normal" } }}
          radius="lg"
          variant={signedInToday ? "light" : "filled"}
          loading={isPending}
          disabled={me.suspended}
          aria-disabled={signedInToday}
          leftSection={signedInToday && <Check aria-hidden />}
          onClick={signedInToday ? undefined : () => void signIn()}
        >
          {signedInToday ? t.signedIn : t.signIn(todayPays)}
        </Button>
        <ErrorAlert>{errorMessage}</ErrorAlert>
        <Earnings earnings={earnings} />
        <dl className={css.stats}>
          {Object.entries(stats).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{formatNumber(value)}</dd>
            </div>
          ))}
        </dl>
        {me.pendingPoints.length > 0 && (
          <div>
            {describePendingPoints(me.pendingPoints).map((sentence) => (
              <Text key={sentence} size="sm" c="dimmed" ta="center">
                {sentence}
              </Text>
            ))}
          </div>
        )}
        {me.nextExpiry && (
          <Text size="sm" c="dimmed" ta="center">
            {t.expiring(me.nextExpiry.amount, formatDate(me.nextExpiry.expiresOn))}
          </Text>
        )}
      </Stack>
    </Card>
  );
}

function describeNextReward(
  { days, daysToGo, points }: NonNullable<MemberFragment["streak"]["nextReward"]>,
  gifts: Gifts,
) {
  const gift = gifts.findStreakGift(days);
  const hasOtherParts = gift && (gift.freezes > 0 || gift.spins > 0 || gift.prize);
  return hasOtherParts ? t.nextGift(daysToGo, formatGift({ ...gift, points })) : t.nextReward(daysToGo, points);
}
