import { skipToken, useMutation, useQuery } from "@apollo/client/react";
import { Button, Stack, Text } from "@mantine/core";
import type { BoardFragment } from "../board/generated";
import type { DrawHistory } from "../board/history";
import { findActiveDraw } from "../board/scene";
import { t as boardTexts } from "../board/texts";
import { useBoard } from "../board/useBoard";
import { useHostControls } from "../board/useHostControls";
import { getErrorCode } from "../shared/errors";
import { withBasePath } from "../shared/pageConfig";
import { Card, ErrorAlert, FallbackPage, PageLayout } from "../shared/PageLayout";
import { useAction } from "../shared/useAction";
import { useLiveData } from "../shared/useLiveData";
import { DrawControls, TierSelector } from "./Controls";
import { ExtraActions } from "./ExtraActions";
import {
  LockJoiningDocument,
  RemoteActivityDocument,
  RemoteActivityUpdatesDocument,
  type RemoteActivityFragment as Activity,
} from "./generated";
import { PendingDraws } from "./PendingDraws";
import css from "./Remote.module.css";
import { t } from "./texts";
import { useFullNames } from "./useFullNames";
import { WinnerList } from "./WinnerList";

/** The host's remote control. Like the board, it renders only server state. */
export function RemotePage({ activityId, token }: { activityId: string; token: string }) {
  const { data: update, isOffline } = useLiveData(RemoteActivityUpdatesDocument, { id: activityId });
  // Without a socket, only a query can tell a revoked or expired token from a lost connection.
  const { data, loading, error } = useQuery(
    RemoteActivityDocument,
    update !== undefined && !isOffline
      ? skipToken
      : {
          variables: { id: activityId },
          pollInterval: 5000,
          fetchPolicy: "no-cache",
          notifyOnNetworkStatusChange: false,
        },
  );
  const activity = getErrorCode(error) === "UNAUTHENTICATED" ? undefined : (update ?? data)?.activity;
  if (!activity || activity.status === "DRAFT") {
    return (
      <FallbackPage title={t.title} loading={loading} error={error} notFoundText={activity ? t.draft : t.notFound} />
    );
  }
  return <BoardSubscriber key={activity.boardKey} activity={activity} token={token} />;
}

function BoardSubscriber({ activity, token }: { activity: Activity; token: string }) {
  const { board, history, reveal, isOffline, error } = useBoard(activity.boardKey);
  if (!board)
    return <FallbackPage title={t.title} loading={!isOffline} error={error} notFoundText={boardTexts.offline} />;
  return (
    <Remote
      activity={activity}
      board={board}
      history={history}
      isRevealing={reveal !== undefined}
      isOffline={isOffline}
      token={token}
    />
  );
}

interface RemoteProps {
  activity: Activity;
  board: BoardFragment;
  history: DrawHistory;
  isRevealing: boolean;
  isOffline: boolean;
  token: string;
}

function Remote({ activity, board, history, isRevealing, isOffline, token }: RemoteProps) {
  const controls = useHostControls(board, isRevealing);
  const unmaskName = useFullNames(activity);
  const winners = history.winners.map(unmaskName);
  const lastWinnerIds = new Set(board.lastDraw?.winners.map(({ id }) => id));
  const lastDraw = board.lastDraw && {
    id: board.lastDraw.id,
    tierName: board.tiers.find(({ id }) => id === board.lastDraw?.tier.id)?.name ?? "",
    count: lastWinnerIds.size,
    winnerNames: winners.filter(({ id }) => lastWinnerIds.has(id)).map(({ name }) => name),
  };
  return (
    <PageLayout
      title={board.name}
      subtitle={t.pool(board.eligibleCount, board.headCount)}
      isRehearsal={board.rehearsal}
      isOffline={isOffline}
    >
      <TierSelector board={board} controls={controls} />
      {/* A failed draw blocks later draws, so its retry and cancel buttons replace the draw controls. */}
      {findActiveDraw(board)?.status !== "FAILED" && <DrawControls board={board} controls={controls} />}
      <ErrorAlert>{controls.errorMessage}</ErrorAlert>
      <PendingDraws draws={board.pendingDraws} />
      <ExtraActions activity={activity} lastDraw={lastDraw ?? undefined} onTierAdded={controls.showTier} />
      <WinnerList winners={winners} board={board} />
      <Card>
        <Stack gap="xs">
          <Button
            component="a"
            variant="light"
            href={withBasePath(`/board/${activity.boardKey}#token=${token}`)}
            target="_blank"
          >
            {t.openBoard}
          </Button>
          {activity.joining && <JoiningLock activityId={activity.id} locked={activity.joining.locked} />}
        </Stack>
        <Text size="sm" c="dimmed" mt="sm" className={css.hotkeyHint}>
          {t.hotkeyHint}
        </Text>
      </Card>
    </PageLayout>
  );
}

function JoiningLock({ activityId, locked }: { activityId: string; locked: boolean }) {
  const [lockJoining] = useMutation(LockJoiningDocument);
  const { runAction, isPending, errorMessage } = useAction();
  const toggleLock = async () =>
    (await lockJoining({ variables: { input: { activityId, locked: !locked } } })).data?.lockJoining;
  return (
    <>
      <Button variant="light" loading={isPending} onClick={() => void runAction(toggleLock)}>
        {locked ? t.unlock : t.lock}
      </Button>
      <ErrorAlert>{errorMessage}</ErrorAlert>
    </>
  );
}
