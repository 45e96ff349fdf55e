import { Button, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { useConnection } from "../shared/clientContext";
import { getErrorMessage } from "../shared/errors";
import { ErrorAlert } from "../shared/PageLayout";
import { TicketHistory } from "../verify/ReceiptDetails";
import { t as verifyTexts } from "../verify/texts";
import type { VerificationResult } from "../verify/verify";
import { t } from "./texts";
import css from "./Ticket.module.css";

const shownHeadLength = 8;

/** A button that verifies the activity's draws on this device, and reports what became of ticket. */
export function TicketCheck({ ticket, receiptPath }: { ticket: string; receiptPath: string }) {
  const connection = useConnection();
  const receiptUrl = connection.rebaseUrl(receiptPath);
  const [state, setState] = useState<{ isPending?: boolean; result?: VerificationResult; error?: unknown }>({});
  const { isPending, result, error } = state;
  async function checkDraws() {
    setState({ isPending: true });
    try {
      const { verifyReceiptAt } = await import("./verifyReceiptAt");
      setState({ result: await verifyReceiptAt(receiptUrl) });
    } catch (cause) {
      setState({ error: cause });
    }
  }
  return (
    <Stack gap="xs" mt="sm">
      <Button variant="light" size="md" loading={isPending} onClick={() => void checkDraws()}>
        {t.verify}
      </Button>
      <ErrorAlert>{error === undefined ? undefined : getErrorMessage(error)}</ErrorAlert>
      <div role="status">
        {result && <Text fw={700}>{result.valid ? verifyTexts.valid : verifyTexts.invalid}</Text>}
        {result && !result.valid && <Text>{verifyTexts.failures[result.code]}</Text>}
        {result?.valid && (
          <>
            {/* A receipt has the winners before the board reveals them, so every ticket's outcome starts collapsed. */}
            <details className={css.outcome}>
              <summary>{t.showOutcome}</summary>
              <TicketHistory receipt={result.receipt} ticket={ticket} />
            </details>
            <Text size="sm" c="dimmed" mt="xs">
              {t.compareHead(result.receipt.head.slice(0, shownHeadLength))}
            </Text>
          </>
        )}
      </div>
      {result && (
        <Text size="sm">
          <a href={receiptUrl} download>
            {t.downloadReceipt}
          </a>
          {" · "}
          <a href={`${connection.server}/verify#ticket=${ticket}`}>{t.openVerifier}</a>
        </Text>
      )}
    </Stack>
  );
}
