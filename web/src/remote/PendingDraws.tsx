import { useMutation } from "@apollo/client/react";
import { Button, Stack } from "@mantine/core";
import type { PendingDrawFragment } from "../board/generated";
import { formatInstant } from "../shared/i18n";
import { formatDrawReason } from "../shared/notes";
import { Card, ErrorAlert, ItemList, ListItem } from "../shared/PageLayout";
import { useAction } from "../shared/useAction";
import { CancelDrawDocument, RetryDrawDocument } from "./generated";
import { t } from "./texts";

/** Lists unfinished draws with their status and reason, and buttons to retry or cancel them. */
export function PendingDraws({ draws }: { draws: PendingDrawFragment[] }) {
  const [retryDraw] = useMutation(RetryDrawDocument);
  const [cancelDraw] = useMutation(CancelDrawDocument);
  const { runAction, isPending, errorMessage } = useAction();
  if (draws.length === 0) return null;

  const handleRetry = (drawId: string) =>
    void runAction(async () => (await retryDraw({ variables: { drawId } })).data?.retryDraw);
  const handleCancel = (drawId: string) =>
    void runAction(async () => (await cancelDraw({ variables: { drawId } })).data?.cancelDraw);
  return (
    <Card title={t.unfinished}>
      <ItemList>
        {draws.map(({ id, tier, count, status, reason, scheduledFor, manifestHash }) => (
          <ListItem
            key={id}
            title={`${tier.name} × ${count}`}
            detail={[t.statuses[status], scheduledFor && formatInstant(scheduledFor), formatDrawReason(reason)]
              .filter(Boolean)
              .join(" · ")}
          >
            <Stack gap="xs">
              {status !== "SCHEDULED" && (
                <Button disabled={isPending} onClick={() => handleRetry(id)}>
                  {t.retry}
                </Button>
              )}
              {!manifestHash && (
                <Button variant="default" disabled={isPending} onClick={() => handleCancel(id)}>
                  {t.cancel}
                </Button>
              )}
            </Stack>
          </ListItem>
        ))}
      </ItemList>
      <ErrorAlert>{errorMessage}</ErrorAlert>
    </Card>
  );
}
