import { ActionIcon, Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { Minus, Play, Plus, Sparkles } from "lucide-react";
import { useState } from "react";
import type { BoardFragment } from "../board/generated";
import type { HostControls } from "../board/useHostControls";
import { formatUserError } from "../shared/messages";
import { Card } from "../shared/PageLayout";
import { ManualPicker } from "./ManualPicker";
import css from "./Remote.module.css";
import { t } from "./texts";

interface Props {
  board: BoardFragment;
  controls: HostControls;
}

/** Selects the tier that all boards show. */
export function TierSelector({ board, controls }: Props) {
  return (
    <Card title={t.tiers}>
      <Stack gap="xs">
        {board.tiers.map((tier) => (
          <button
            key={tier.id}
            className={css.optionButton}
            aria-pressed={tier === controls.tier}
            disabled={controls.isPending}
            onClick={() => controls.showTier(tier.id)}
          >
            <span>
              <strong>{tier.name}</strong> {tier.prize.name}
            </span>
            <small>{t.seatsLeft(tier.remaining)}</small>
          </button>
        ))}
        <button
          className={css.optionButton}
          aria-pressed={!controls.tier}
          disabled={controls.isPending}
          onClick={() => controls.showTier()}
        >
          {t.overview}
        </button>
      </Stack>
    </Card>
  );
}

/** The winner count input and the draw button, or the winner picker in a MANUAL activity. */
export function DrawControls({ board, controls }: Props) {
  const { tier } = controls;
  const hint =
    board.status !== "RUNNING" ? t.finished : !tier ? t.chooseTier : tier.held === tier.quantity && t.tierFull;
  return (
    <Card>
      <Stack>
        {hint ? (
          <Text c="dimmed" ta="center">
            {hint}
          </Text>
        ) : board.method === "MANUAL" ? (
          <ManualPicker key={[tier?.id, board.namesVersion].join()} activityId={board.id} controls={controls} />
        ) : (
          <RandomDrawControls controls={controls} />
        )}
      </Stack>
    </Card>
  );
}

function RandomDrawControls({ controls }: { controls: HostControls }) {
  const { count, setCount, rolling, isPending } = controls;
  const remainingSeats = controls.tier?.remaining ?? 0;
  // Text that is not a whole number stays in the input, with a count of 0. Dropping the point would turn 1.5 into 15.
  const [invalidText, setInvalidText] = useState("");
  const rangeError = {
    reason: "OUT_OF_RANGE",
    parameters: [
      { name: "min", value: "1" },
      { name: "max", value: String(remainingSeats) },
    ],
  };
  function handleCountChange(text: string) {
    const digits = text.normalize("NFKC").trim();
    const isValid = /^\d*$/.test(digits);
    setInvalidText(isValid ? "" : text);
    setCount(isValid ? Number(digits) : 0);
  }
  return (
    <>
      <Group wrap="nowrap" align="end" gap="xs">
        <ActionIcon
          size={50}
          variant="light"
          aria-label={t.fewer}
          disabled={rolling || count <= 1}
          onClick={() => setCount(count - 1)}
        >
          <Minus aria-hidden />
        </ActionIcon>
        <TextInput
          className={css.countInput}
          label={t.count}
          inputMode="numeric"
          size="lg"
          readOnly={rolling}
          value={count || invalidText}
          error={!count && invalidText && formatUserError(rangeError)}
          onChange={({ target }) => handleCountChange(target.value)}
        />
        <ActionIcon
          size={50}
          variant="light"
          aria-label={t.more}
          disabled={rolling || count >= remainingSeats}
          onClick={() => setCount(count + 1)}
        >
          <Plus aria-hidden />
        </ActionIcon>
      </Group>
      <button
        className={css.drawButton}
        data-rolling={rolling || undefined}
        aria-disabled={isPending || !controls.canDraw}
        onClick={() => void controls.rollOrDraw()}
      >
        {rolling ? <Sparkles aria-hidden /> : <Play aria-hidden />}
        {rolling && count > 0 ? t.draw(count) : t.roll}
      </button>
      {rolling && (
        <Button variant="subtle" disabled={isPending} onClick={controls.stopRoll}>
          {t.stop}
        </Button>
      )}
    </>
  );
}
