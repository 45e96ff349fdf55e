import { useApolloClient, useQuery } from "@apollo/client/react";
import { Button, Text } from "@mantine/core";
import { ShieldCheck, ShieldX } from "lucide-react";
import { useState } from "react";
import { useConnection } from "../../../src/shared/clientContext";
import { formatInstant } from "../../../src/shared/i18n";
import { Card, ErrorAlert, ListItem } from "../../../src/shared/PageLayout";
import { revalidateOptions, useRefreshOnChange } from "../../../src/shared/refresh";
import { useAction } from "../../../src/shared/useAction";
import { describeFallback } from "../../../src/shared/wheel/odds";
import { getPagingProps, PagedList } from "../core/PagedList";
import type { CheckResult } from "./checkSpin";
import { PastSpinsDocument, SpinReceiptDocument, type SpinFragment } from "./generated";
import { t } from "./texts";
import css from "./Wheels.module.css";

/** The member's spins. They are loaded again when version changes, as it must after a spin or a period's end. */
export function PastSpins({ version }: { version: string }) {
  const query = useQuery(PastSpinsDocument, revalidateOptions);
  useRefreshOnChange(version, query.refetch);
  const spins = (query.data ?? query.previousData)?.me.spins;
  return (
    <Card title={t.pastSpins}>
      {spins?.nodes.some(({ period }) => !period.endedAt) && (
        <Text size="sm" c="dimmed">
          {t.notRevealed}
        </Text>
      )}
      <PagedList {...getPagingProps(query, spins)} emptyText={t.noSpins}>
        {(spin) => <PastSpin key={spin.id} spin={spin} />}
      </PagedList>
    </Card>
  );
}

function PastSpin({ spin }: { spin: SpinFragment }) {
  const client = useApolloClient();
  const { runAction, isPending, errorMessage } = useAction();
  const [check, setCheck] = useState<CheckResult & { receiptText: string }>();
  async function runCheck() {
    const [{ checkSpin }, { data }] = await Promise.all([
      import("./checkSpin"),
      client.query({ query: SpinReceiptDocument, variables: { spinId: spin.id }, fetchPolicy: "no-cache" }),
    ]);
    const receiptText = data?.spinReceipt ?? "";
    setCheck({ ...(await checkSpin(spin, receiptText)), receiptText });
    return undefined;
  }

  const { wheel, slice, sampledSlice, fallbackReason, period } = spin;
  const detail = (
    <>
      {[wheel.name, formatInstant(spin.spunAt), t.price(spin.price)].join(" · ")}
      {fallbackReason && <div>{describeFallback(fallbackReason, sampledSlice.label)}</div>}
      <ErrorAlert>{errorMessage}</ErrorAlert>
      <div aria-live="polite">{check && <CheckSummary {...check} spin={spin} />}</div>
    </>
  );
  return (
    <ListItem title={slice.label} detail={detail}>
      {period.endedAt && (
        <Button
          variant="light"
          aria-label={t.checkSpin(spin.number, wheel.name)}
          aria-busy={isPending}
          onClick={() => void runAction(runCheck)}
        >
          {isPending ? t.checking : t.check}
        </Button>
      )}
    </ListItem>
  );
}

function CheckSummary(props: CheckResult & { receiptText: string; spin: SpinFragment }) {
  const { verdict, explanation, receiptText, spin } = props;
  const { server } = useConnection();
  const isValid = verdict !== "invalid";
  const receiptUrl = `data:application/json;charset=utf-8,${encodeURIComponent(receiptText)}`;
  return (
    <div className={css.check} data-valid={isValid || undefined}>
      <strong>
        {isValid ? <ShieldCheck aria-hidden /> : <ShieldX aria-hidden />}
        {t.verdicts[verdict]}
      </strong>
      <p>{explanation}</p>
      <a href={receiptUrl} download={`spin-${spin.id}.json`}>
        {t.downloadReceipt}
      </a>
      {" · "}
      <a href={`${server}/verify#head=${spin.hash}`} target="_blank" rel="noreferrer">
        {t.openVerifier}
      </a>
    </div>
  );
}
