import { useMutation } from "@apollo/client/react";
import { Button, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { createSubmitHandler } from "../shared/form";
import { Card, ErrorAlert } from "../shared/PageLayout";
import { generateRandomKey } from "../shared/token";
import { useAction } from "../shared/useAction";
import { AddSurpriseTierDocument, VoidLastDrawDocument, type RemoteActivityFragment } from "./generated";
import css from "./Remote.module.css";
import { suspendPointerInput } from "./suspendPointerInput";
import { t } from "./texts";

const maxListedNames = 5;

/** A draw as the host saw it. */
export interface DrawSummary {
  id: string;
  tierName: string;
  count: number;
  /** The winners who hold a seat and have been revealed. */
  winnerNames: string[];
}

interface Props {
  activity: RemoteActivityFragment;
  lastDraw: DrawSummary | undefined;
  onTierAdded: (tierId: string) => void;
}

/** The actions that the organiser may allow when pairing: voiding the last draw, and adding a surprise prize. */
export function ExtraActions({ activity, lastDraw, onTierAdded }: Props) {
  // The void form keeps the draw that it was opened for, so that it never voids one that completes meanwhile.
  const [openForm, setOpenForm] = useState<DrawSummary | "surprise">();
  function showForm(form?: DrawSummary | "surprise") {
    suspendPointerInput();
    setOpenForm(form);
  }
  const voidableDraw = activity.callerCanVoid ? lastDraw : undefined;
  if (activity.status === "CLOSED") return null;
  if (openForm === "surprise")
    return <SurpriseForm activityId={activity.id} onAdded={onTierAdded} onDone={() => showForm()} />;
  if (openForm) return <VoidForm draw={openForm} onDone={() => showForm()} />;
  if (!voidableDraw && !activity.callerCanAddSurprise) return null;
  return (
    <Card>
      <Stack gap="xs">
        {activity.callerCanAddSurprise && (
          <Button variant="light" size="md" onClick={() => showForm("surprise")}>
            {t.addSurprise}
          </Button>
        )}
        {voidableDraw && (
          <Button variant="default" size="md" onClick={() => showForm(voidableDraw)}>
            {t.voidLastDraw}
          </Button>
        )}
      </Stack>
    </Card>
  );
}

function VoidForm({ draw, onDone }: { draw: DrawSummary; onDone: () => void }) {
  const [voidLastDraw] = useMutation(VoidLastDrawDocument);
  const { runAction, isPending, errorMessage } = useAction();
  const handleSubmit = createSubmitHandler(async (getField) => {
    const input = { drawId: draw.id, reason: getField("reason") };
    if (await runAction(async () => (await voidLastDraw({ variables: { input } })).data?.voidLastDraw)) onDone();
  });
  const { tierName, count, winnerNames } = draw;
  return (
    <Card title={t.voidLastDraw}>
      <form onSubmit={handleSubmit}>
        <Stack gap="xs">
          <Text fw={600}>
            {tierName} × {count}
            {winnerNames.length > 0 && ` · ${winnerNames.slice(0, maxListedNames).join(", ")}`}
            {winnerNames.length > maxListedNames && " …"}
          </Text>
          <Text>{t.voidWarning}</Text>
          <TextInput name="reason" label={t.reason} required size="md" />
          <ErrorAlert>{errorMessage}</ErrorAlert>
          <Button type="submit" color="red.9" size="md" loading={isPending}>
            {t.voidDraw}
          </Button>
          <Button variant="default" size="md" autoFocus onClick={onDone}>
            {t.keepDraw}
          </Button>
        </Stack>
      </form>
    </Card>
  );
}

interface SurpriseFormProps {
  activityId: string;
  onAdded: (tierId: string) => void;
  onDone: () => void;
}

function SurpriseForm({ activityId, onAdded, onDone }: SurpriseFormProps) {
  const [addSurpriseTier] = useMutation(AddSurpriseTierDocument);
  const { runAction, isPending, errorMessage } = useAction();
  // One key for the form, so that a retry after a lost response cannot add a second tier.
  const [idempotencyKey] = useState(generateRandomKey);
  const handleSubmit = createSubmitHandler(async (getField) => {
    const input = {
      activityId,
      name: getField("name"),
      prizeName: getField("prizeName"),
      quantity: Number(getField("quantity").normalize("NFKC")),
      openToPreviousWinners: getField("bonus") !== "",
      idempotencyKey,
    };
    const payload = await runAction(
      async () => (await addSurpriseTier({ variables: { input } })).data?.addSurpriseTier,
    );
    if (payload?.tier) onAdded(payload.tier.id);
    if (payload) onDone();
  });
  return (
    <Card title={t.addSurprise}>
      <form onSubmit={handleSubmit}>
        <Stack gap="xs">
          <TextInput name="prizeName" label={t.prize} required autoFocus size="md" />
          <TextInput name="name" label={t.tierName} defaultValue={t.surprise} required size="md" />
          <TextInput
            name="quantity"
            label={t.seats}
            defaultValue="1"
            inputMode="numeric"
            pattern="[0-9０-９]{1,7}"
            required
            size="md"
          />
          <label className={css.checkbox}>
            <input type="checkbox" name="bonus" />
            {t.bonus}
          </label>
          <ErrorAlert>{errorMessage}</ErrorAlert>
          <Button type="submit" size="md" loading={isPending}>
            {t.addToStage}
          </Button>
          <Button variant="default" size="md" onClick={onDone}>
            {t.cancel}
          </Button>
        </Stack>
      </form>
    </Card>
  );
}
