import { useMutation } from "@apollo/client/react";
import { useHotkeys } from "@mantine/hooks";
import { useRef, useState } from "react";
import { generateRandomKey } from "../shared/token";
import { useAction, type MutationPayload } from "../shared/useAction";
import { DrawPrizeDocument, SetStageDocument, type BoardFragment } from "./generated";
import { findActiveDraw } from "./scene";

// Roll and draw share a button, and the response can arrive before the second tap of a double tap.
export const ignoreInputMs = 700;

const maxDrawCount = 10_000;

/** The winners that a host selected. A retry of the same selection must have the same idempotencyKey. */
interface ManualDraw {
  participantIds: string[];
  idempotencyKey: string;
}

/** Holds a count that is entered but not yet sent. A change of the stage's tier or count, from any device, clears it. */
function useSelectedCount({ stage }: BoardFragment) {
  const stageKey = [stage.tier?.id, stage.count].join();
  const [selection, setSelection] = useState<{ stageKey: string; count?: number }>({ stageKey });
  if (selection.stageKey !== stageKey) setSelection({ stageKey });
  return [selection.count, (count: number | undefined) => setSelection({ stageKey, count })] as const;
}

/**
 * The host's commands and hotkeys, used by the remote and by a board opened with a host token. Space is left to a
 * focused element whose tag is in controlTags. Nothing is rolled or drawn while isRevealing, because the reveal
 * would hide that roll from the audience.
 */
export function useHostControls(board: BoardFragment, isRevealing: boolean, controlTags = ["INPUT", "BUTTON", "A"]) {
  const [setStage] = useMutation(SetStageDocument);
  const [drawPrize] = useMutation(DrawPrizeDocument);
  const { runAction, isPending, errorMessage } = useAction();
  const [selectedCount, setSelectedCount] = useSelectedCount(board);
  const isAdvancing = useRef(false);
  const queueTail = useRef<Promise<unknown>>(Promise.resolve());

  /** Runs mutate after the previous request settles, since key presses can arrive faster than responses. */
  function runSerially(mutate: () => Promise<MutationPayload | undefined>) {
    const result = queueTail.current.then(() => runAction(mutate));
    queueTail.current = result;
    return result;
  }

  const { rolling, rollId } = board.stage;
  const tierIndex = board.tiers.findIndex(({ id }) => id === board.stage.tier?.id);
  const tier = board.tiers[tierIndex];
  const remainingSeats = tier?.remaining ?? 0;
  const count = Math.min((rolling ? undefined : selectedCount) ?? board.stage.count ?? remainingSeats, remainingSeats);
  const canDraw = board.status === "RUNNING" && count > 0 && !findActiveDraw(board) && !isRevealing;

  const updateStage = async (tierId: string | undefined, state: { count?: number; rolling?: boolean } = {}) =>
    (await setStage({ variables: { input: { activityId: board.id, tierId, ...state } } })).data?.setStage;

  // The server gives a roll one draw, so a repeated request needs no particular idempotency key.
  async function requestDraw(tierId: string, manualDraw?: ManualDraw) {
    const input = manualDraw ?? { count, rollId, idempotencyKey: generateRandomKey() };
    return (await drawPrize({ variables: { input: { tierId, ...input } } })).data?.drawPrize;
  }

  /** Starts the roll, or requests the draw if already rolling. A MANUAL activity passes manualDraw. */
  async function rollOrDraw(manualDraw?: ManualDraw) {
    if (!tier || !canDraw || isAdvancing.current) return;
    isAdvancing.current = true;
    const result = await runSerially(async () => {
      const request =
        rolling || manualDraw ? requestDraw(tier.id, manualDraw) : updateStage(tier.id, { count, rolling: true });
      const [payload] = await Promise.all([request, new Promise((resolve) => setTimeout(resolve, ignoreInputMs))]);
      return payload;
    });
    isAdvancing.current = false;
    return result;
  }

  /** Puts tierId on stage. If it is undefined, boards show the overview of all winners. */
  function showTier(tierId?: string) {
    setSelectedCount(undefined);
    void runSerially(() => updateStage(tierId));
  }

  const stopRoll = () => void runSerially(() => updateStage(tier?.id, { count }));
  const moveTierSelection = (offset: number) =>
    showTier(board.tiers[(tierIndex < 0 && offset < 0 ? board.tiers.length : tierIndex) + offset]?.id);
  const handleDrawKey = (event: KeyboardEvent) => {
    if (!event.repeat && board.method !== "MANUAL") void rollOrDraw();
  };
  useHotkeys([["space", handleDrawKey]], controlTags);
  useHotkeys([
    // Presentation remotes send Page Down.
    ["PageDown", handleDrawKey],
    ["ArrowRight", () => moveTierSelection(1)],
    ["ArrowLeft", () => moveTierSelection(-1)],
    // The default action of Escape closes an open popover.
    ["Escape", () => rolling && stopRoll(), { preventDefault: false }],
    ...Array.from({ length: 10 }, (_, digit): [string, () => void] => [
      String(digit),
      () => {
        setSelectedCount(undefined);
        void runSerially(() =>
          updateStage(tier?.id, { count: Math.min(digit || maxDrawCount, remainingSeats) || undefined }),
        );
      },
    ]),
  ]);

  return {
    tier,
    count,
    setCount: setSelectedCount,
    rolling,
    canDraw,
    isPending,
    errorMessage,
    rollOrDraw,
    stopRoll,
    showTier,
  };
}

export type HostControls = ReturnType<typeof useHostControls>;
