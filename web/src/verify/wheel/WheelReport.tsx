import { Text } from "@mantine/core";
import { formatDate } from "../../shared/i18n";
import { Card, ItemList, ListItem } from "../../shared/PageLayout";
import { describeFallback } from "../../shared/wheel/odds";
import { StackedOdds } from "../../shared/wheel/StackedOdds";
import { ResultMessage } from "../ResultMessage";
import { t as drawTexts } from "../texts";
import type { WheelReceipt } from "./receipt";
import { t } from "./texts";
import type { WheelVerificationResult } from "./verify";

interface WheelSummaryProps {
  result: WheelVerificationResult;
  /** The start of a hash that the receipt must have: its commitment, its head or a spin's. */
  hashPrefix: string | undefined;
  /** The ticket whose spins the receipt must have. */
  ticket: string | undefined;
}

/** The verdict on a wheel's receipt. */
export function WheelSummary({ result, hashPrefix, ticket }: WheelSummaryProps) {
  if (!result.valid) {
    const spinPrefix = result.spinNumber === undefined ? "" : t.atSpin(result.spinNumber);
    return <ResultMessage title={drawTexts.invalid} lines={[spinPrefix + t.failures[result.code]]} />;
  }
  const { commitment, head, member } = result.receipt;
  const hashes = [commitment, head, ...(member?.spins.map(({ hash }) => hash) ?? [])];
  if (hashPrefix && !hashes.some((hash) => hash.startsWith(hashPrefix)))
    return <ResultMessage title={t.hashMismatch} lines={[t.hashMismatchDetail]} />;
  if (ticket && ticket !== member?.ticket)
    return <ResultMessage title={t.ticketMismatch} lines={[t.ticketMismatchDetail]} />;

  const spinLines = member ? [t.validSpins(member.spins.length)] : [];
  const lines = [t.validPeriod, ...spinLines, hashPrefix ? t.hashMatch : t.compareHash];
  return <ResultMessage isSuccess title={drawTexts.valid} lines={lines} />;
}

/** The member's spins, the period's slices with their totals, and the trust assumptions. */
export function WheelDetails({ receipt }: { receipt: WheelReceipt }) {
  const { slices, member } = receipt;
  const totalWeight = slices.reduce((sum, { weight }) => sum + weight, 0);
  const getLabel = (sliceId: string) => slices.find(({ id }) => id === sliceId)?.label ?? "";
  return (
    <>
      {member && (
        <Card title={t.spins}>
          <ItemList>
            {member.spins.map(({ number, key, given, sampled, fallbackReason }) => (
              <ListItem
                key={number}
                title={getLabel(given)}
                detail={
                  <>
                    {fallbackReason && <div>{describeFallback(fallbackReason, getLabel(sampled))}</div>}
                    {t.key} <code>{key}</code>
                  </>
                }
              >
                <Text size="sm" c="dimmed">
                  {t.spin(number)}
                </Text>
              </ListItem>
            ))}
          </ItemList>
        </Card>
      )}
      <Card title={t.period(receipt.period, formatDate(receipt.date))}>
        <Text c="dimmed">{t.spinCount(receipt.spinCount)}</Text>
        <ItemList>
          {slices.map(({ id, label, weight, stock, givenCount }) => (
            <ListItem
              key={id}
              title={label}
              detail={[stock !== null && t.stock(stock), t.givenCount(givenCount)].filter(Boolean).join(" · ")}
            >
              <StackedOdds weight={weight} totalWeight={totalWeight} />
            </ListItem>
          ))}
        </ItemList>
        <Text size="sm" c="dimmed">
          {t.commitment} <code>{receipt.commitment}</code>
        </Text>
      </Card>
      <Card title={drawTexts.limits}>
        <Text>{t.limitations}</Text>
      </Card>
    </>
  );
}
