import { useMutation } from "@apollo/client/react";
import { Button, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import type { BoardFragment, WinnerFragment } from "../board/generated";
import { t as boardTexts } from "../board/texts";
import { Card, ErrorAlert, ItemList, ListItem } from "../shared/PageLayout";
import { generateRandomKey } from "../shared/token";
import { useAction } from "../shared/useAction";
import { ForfeitWinDocument, RedrawWinDocument } from "./generated";
import { suspendPointerInput } from "./suspendPointerInput";
import { t } from "./texts";

const maxVisibleWinners = 150;

/** The current winners, newest first, each with a button to mark them absent. */
export function WinnerList({ winners, board }: { winners: WinnerFragment[]; board: BoardFragment }) {
  const [search, setSearch] = useState("");
  const [absentWinnerId, setAbsentWinnerId] = useState<string>();
  const matchingWinners = winners
    .filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()))
    .reverse();
  const visibleWinners = matchingWinners.slice(0, maxVisibleWinners);
  const isFormOpen = visibleWinners.some(({ id }) => id === absentWinnerId);
  function showForfeitForm(winnerId: string | undefined) {
    suspendPointerInput();
    setAbsentWinnerId(winnerId);
  }
  const getTierName = (winner: WinnerFragment) => board.tiers.find(({ id }) => id === winner.tier.id)?.name;

  return (
    <Card title={boardTexts.winners}>
      {(winners.length > 10 || search) && (
        <TextInput
          type="search"
          aria-label={t.findWinner}
          placeholder={t.findWinner}
          size="md"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <ItemList emptyText={search ? undefined : t.noWinners}>
        {visibleWinners.map((winner) =>
          winner.id === absentWinnerId ? (
            <ForfeitForm
              key={winner.id}
              winner={winner}
              canRedraw={board.method !== "MANUAL"}
              onDone={() => showForfeitForm(undefined)}
            />
          ) : (
            <ListItem
              key={winner.id}
              title={winner.name}
              detail={[getTierName(winner), winner.label].filter(Boolean).join(" · ")}
            >
              {board.status !== "CLOSED" && (
                <Button
                  variant="default"
                  aria-label={t.markAbsent(winner.name)}
                  disabled={isFormOpen}
                  onClick={() => showForfeitForm(winner.id)}
                >
                  {t.absent}
                </Button>
              )}
            </ListItem>
          ),
        )}
      </ItemList>
      {matchingWinners.length > maxVisibleWinners && (
        <Text c="dimmed">{boardTexts.moreCount(matchingWinners.length - maxVisibleWinners)}</Text>
      )}
    </Card>
  );
}

function ForfeitForm({
  winner,
  canRedraw,
  onDone,
}: {
  winner: WinnerFragment;
  canRedraw: boolean;
  onDone: () => void;
}) {
  const [forfeitWin] = useMutation(ForfeitWinDocument);
  const [redrawWin] = useMutation(RedrawWinDocument);
  const { runAction, isPending, errorMessage } = useAction();
  const [reason, setReason] = useState(t.absent);
  const [idempotencyKey] = useState(generateRandomKey);

  async function submitForfeit(shouldRedraw: boolean) {
    const input = { winnerId: winner.id, reason };
    const payload = shouldRedraw
      ? await runAction(
          async () => (await redrawWin({ variables: { input: { ...input, idempotencyKey } } })).data?.redrawWin,
        )
      : await runAction(async () => (await forfeitWin({ variables: { input } })).data?.forfeitWin);
    if (payload) onDone();
  }
  return (
    <li>
      <Stack gap="xs" flex={1}>
        <Text fw={600}>{t.confirm(winner.name)}</Text>
        <TextInput label={t.reason} size="md" value={reason} onChange={({ target }) => setReason(target.value)} />
        <ErrorAlert>{errorMessage}</ErrorAlert>
        {canRedraw && (
          <Button size="md" disabled={isPending} onClick={() => void submitForfeit(true)}>
            {t.redraw}
          </Button>
        )}
        <Button size="md" variant="light" disabled={isPending} onClick={() => void submitForfeit(false)}>
          {t.forfeit}
        </Button>
        <Button size="md" variant="default" autoFocus onClick={onDone}>
          {t.keep}
        </Button>
      </Stack>
    </li>
  );
}
