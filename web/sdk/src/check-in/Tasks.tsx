import { useMutation } from "@apollo/client/react";
import { Badge, Button } from "@mantine/core";
import { useState } from "react";
import { formatMultiplier } from "../../../src/shared/multiplier";
import { Card, ErrorAlert, ItemList, ListItem } from "../../../src/shared/PageLayout";
import { generateRandomKey } from "../../../src/shared/token";
import { useAction } from "../../../src/shared/useAction";
import { useEmitEvent } from "../core/events";
import { formatGift } from "../core/formatGift";
import { ClaimTaskRewardDocument, ReportTaskDocument, type TaskFragment } from "../core/generated";
import { t } from "../core/texts";
import type { Gifts } from "./useGifts";

/** Today's tasks, with the member's progress and claimable rewards. */
export function Tasks({ tasks, gifts }: { tasks: TaskFragment[]; gifts: Gifts }) {
  if (tasks.length === 0) return null;
  return (
    <Card title={t.tasks}>
      <ItemList>
        {tasks.map((progress) => (
          <Task key={progress.id} progress={progress} gifts={gifts} />
        ))}
      </ItemList>
    </Card>
  );
}

function Task({
  progress: { id, task, count, status, pays, multiplierPercent },
  gifts,
}: {
  progress: TaskFragment;
  gifts: Gifts;
}) {
  const [reportTask] = useMutation(ReportTaskDocument);
  const [claimTaskReward] = useMutation(ClaimTaskRewardDocument);
  const emitEvent = useEmitEvent();
  const { runAction, isPending, errorMessage } = useAction();
  // The key changes only after a success, so a retry after a lost response counts once.
  const [idempotencyKey, setIdempotencyKey] = useState(generateRandomKey);
  const taskId = task.id;

  async function reportProgress() {
    const variables = { input: { taskId, idempotencyKey } };
    if (!(await runAction(async () => (await reportTask({ variables })).data?.reportTaskProgress))) return;
    setIdempotencyKey(generateRandomKey());
    emitEvent({ type: "taskReported", taskId });
  }
  async function claimReward() {
    if (await runAction(async () => (await claimTaskReward({ variables: { taskId } })).data?.claimTaskReward))
      emitEvent({ type: "taskClaimed", taskId });
  }

  const progressText = `${count} / ${task.target}`;
  const giftText = formatGift({ freezes: 0, prize: null, ...gifts.findTaskGift(id), points: pays });
  const summaryParts = [task.kind === "DAILY" ? t.daily : t.once, giftText].filter(Boolean);
  if (multiplierPercent) summaryParts.push(formatMultiplier(multiplierPercent));
  if (task.selfReported && task.target > 1) summaryParts.push(progressText);
  const detail = (
    <>
      <div>{task.description}</div>
      {summaryParts.join(" · ")}
      <ErrorAlert>{errorMessage}</ErrorAlert>
    </>
  );
  return (
    <ListItem title={task.title} detail={detail}>
      {status === "CLAIMABLE" ? (
        <Button loading={isPending} onClick={() => void claimReward()}>
          {t.collect}
        </Button>
      ) : status === "OPEN" && task.selfReported ? (
        <Button variant="light" loading={isPending} onClick={() => void reportProgress()}>
          {t.report}
        </Button>
      ) : (
        <Badge variant="light" size="lg" tt="none">
          {status === "REWARDED" ? t.done : progressText}
        </Badge>
      )}
    </ListItem>
  );
}
