import { Button, Stack, Text } from "@mantine/core";
import { Clover, Trophy } from "lucide-react";
import type { ReactNode } from "react";
import { t as claimTexts } from "../claim/texts";
import { useConnection } from "../shared/clientContext";
import { formatInstant } from "../shared/i18n";
import { describeLoss } from "../shared/lostWin";
import { Medal } from "../shared/Medal";
import { Card } from "../shared/PageLayout";
import type { EntryFragment, InvitationDetailsFragment } from "./generated";
import { t } from "./texts";
import css from "./Ticket.module.css";
import { TicketCheck } from "./TicketCheck";

interface Props {
  entry: EntryFragment;
  invitation: InvitationDetailsFragment;
}

/** Returns the status of an entry that holds no seat. */
function getStatus({ entry, invitation }: Props) {
  if (entry.status === "EXCLUDED") return "excluded";
  if (entry.status !== "ELIGIBLE") return "ineligible";
  if (invitation.activityStatus !== "RUNNING") return "finished";
  return invitation.presenceRequired && !entry.present ? "absent" : "waiting";
}

/** A guest's entry: its status, its wins, and the ticket ID used to verify the draw. */
export function Ticket({ entry, invitation, subscriptionKey }: Props & { subscriptionKey: string }) {
  const hasWon = entry.wins.some((win) => !win.loss);
  const status = hasWon ? "won" : getStatus({ entry, invitation });

  return (
    <Card className={css.ticket}>
      <Medal icon={hasWon ? Trophy : Clover} gold={hasWon} />
      <Text fw={600}>{entry.name}</Text>
      <h2 aria-live="polite">{t.statuses[status]}</h2>
      {(status === "waiting" || status === "absent") && <Text c="dimmed">{t.hints[status]}</Text>}
      <TicketWins wins={entry.wins} />
      <TicketStub
        ticket={entry.ticket}
        receiptPath={`/receipts/${subscriptionKey}`}
        version={entry.wins.map(({ id, loss }) => `${id}:${String(loss !== null)}`).join()}
      />
    </Card>
  );
}

/** An entry's wins, each with its claim link or the reason why it was lost. */
export function TicketWins({ wins }: { wins: Omit<EntryFragment["wins"][number], "revealStepCount">[] }) {
  const { server } = useConnection();
  return wins.map((win) => (
    <Stack key={win.id} gap="xs" my="sm">
      <Text size="lg" td={win.loss ? "line-through" : undefined}>
        {win.tierName} · {win.prizeName}
      </Text>
      {win.deadline && <Text fw={600}>{claimTexts.deadline(formatInstant(win.deadline))}</Text>}
      {win.loss ? (
        <Text c="dimmed">{describeLoss(win.loss)}</Text>
      ) : (
        <Button component="a" href={`${server}/claim/${win.token}`} size="lg" fullWidth>
          {win.status === "UNCLAIMED" ? t.claim : t.viewClaim}
        </Button>
      )}
    </Stack>
  ));
}

interface TicketStubProps {
  ticket: string;
  /** The receipt's path or URL, as the API returns it. */
  receiptPath: string;
  /** A new value discards the result of the check, which a later win or loss may contradict. */
  version: string;
  /** A note to show before the check. */
  children?: ReactNode;
}

/** A ticket's ID, and the button that verifies its draws. */
export function TicketStub({ ticket, receiptPath, version, children }: TicketStubProps) {
  return (
    <div className={css.stub}>
      <Text size="sm" fw={600}>
        {t.ticket}
      </Text>
      <code>{ticket}</code>
      <Text size="sm" c="dimmed">
        {t.ticketHint} {children}
      </Text>
      <TicketCheck key={version} ticket={ticket} receiptPath={receiptPath} />
    </div>
  );
}
