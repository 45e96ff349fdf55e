import { useReducedMotion } from "@mantine/hooks";
import { Users, WifiOff } from "lucide-react";
import type { CSSProperties } from "react";
import { formatNumber } from "../shared/i18n";
import { FallbackPage } from "../shared/PageLayout";
import css from "./Board.module.css";
import type { BoardFragment } from "./generated";
import type { DrawHistory } from "./history";
import type { HostTools } from "./HostTools";
import { ProofSummary } from "./ProofSummary";
import { selectScene, type Scene } from "./scene";
import { useProjector, type Projector } from "./screen";
import { Lobby, Stage } from "./Stage";
import { t } from "./texts";
import { Toolbar } from "./Toolbar";
import { useBoard } from "./useBoard";
import { useRollNames } from "./useRollNames";
import { Winners } from "./Winners";

interface Props {
  boardKey: string;
  /** Set only if the URL supplied a host token. */
  hostTools?: HostTools;
}

/** The live board, for a projector or a phone. */
export function BoardPage({ boardKey, hostTools }: Props) {
  // The lists of winners lag the stage by one step, so that no name precedes its card.
  const { board, history, reveal, isNotFound, isOffline } = useBoard(boardKey, 1);
  const projector = useProjector();
  if (!board) {
    return (
      <FallbackPage
        title={t.title}
        loading={!isOffline && !isNotFound}
        error={undefined}
        notFoundText={isNotFound ? t.notFound : t.offline}
      />
    );
  }
  return (
    <Board
      boardKey={boardKey}
      hostTools={hostTools}
      projector={projector}
      board={board}
      history={history}
      scene={selectScene(board, reveal)}
      isRevealing={reveal !== undefined}
      isOffline={isOffline}
    />
  );
}

interface BoardProps extends Props {
  projector: Projector | undefined;
  board: BoardFragment;
  history: DrawHistory;
  scene: Scene;
  isRevealing: boolean;
  isOffline: boolean;
}

function Board({ boardKey, hostTools, projector, board, history, scene, isRevealing, isOffline }: BoardProps) {
  const prefersReducedMotion = useReducedMotion(false, { getInitialValueInEffect: false });
  const hasWall = projector !== undefined && board.show.look === "WALL" && !prefersReducedMotion;
  const rollNames = useRollNames(boardKey, board, history.winners, !hasWall && !prefersReducedMotion);
  const joinCode = hostTools?.renderJoinCode(board);
  const hasManyWinners = scene.kind === "result" && scene.draw.winners.length > 24;
  const backgroundStyle = board.background && { "--background-image": `url(${JSON.stringify(board.background.path)})` };

  return (
    <div
      className={css.board}
      data-theme={board.theme}
      data-background-image={backgroundStyle && ""}
      style={backgroundStyle as CSSProperties}
    >
      <title>{board.name}</title>
      <header>
        {board.logo && <img src={board.logo.path} alt="" />}
        <h1>{board.name}</h1>
        {board.rehearsal && <span className={css.badge}>{t.rehearsal}</span>}
        {board.method === "MANUAL" && <span className={css.badge}>{t.methods.MANUAL}</span>}
        {scene.kind !== "lobby" && (
          <span className={css.badge}>
            <Users aria-hidden /> {formatNumber(board.headCount)} {t.headCountLabel}
          </span>
        )}
        {isOffline && (
          <p className={css.notice} role="alert">
            <WifiOff aria-hidden /> {t.offline}
          </p>
        )}
        {hostTools?.renderHotkeys(board, isRevealing)}
      </header>
      <main data-wall={hasWall || undefined}>
        {hasWall && <projector.NameWall boardKey={boardKey} board={board} scene={scene} />}
        {scene.kind === "lobby" && <Lobby board={board}>{joinCode}</Lobby>}
        {scene.kind === "overview" && (
          <>
            <Winners tiers={board.tiers} history={history} />
            {joinCode}
          </>
        )}
        {"tier" in scene && (
          <>
            <Stage board={board} scene={scene} hasWall={hasWall} rollNames={rollNames} />
            <div className={css.sidebar} data-collapsed={hasManyWinners || undefined} data-wall-cutout>
              <Winners tiers={board.tiers} history={history} stageTierId={scene.tier.id} />
              {joinCode}
            </div>
          </>
        )}
      </main>
      <footer>
        <ProofSummary board={board} />
        <Toolbar>
          {hostTools && <span>{t.hotkeyHint}</span>}
          {projector && (board.show.sound || board.show.music) && (
            <projector.SoundControl show={board.show} scene={scene} />
          )}
        </Toolbar>
      </footer>
    </div>
  );
}
