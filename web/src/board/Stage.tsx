import { Gift } from "lucide-react";
import type { ReactNode } from "react";
import { formatInstant, formatNumber } from "../shared/i18n";
import type { BoardFragment, TierFragment } from "./generated";
import { DrawResult } from "./DrawResult";
import { RollAnimation } from "./RollAnimation";
import { findActiveDraw, type Scene } from "./scene";
import css from "./Stage.module.css";
import { t } from "./texts";

interface StageProps {
  board: BoardFragment;
  scene: Extract<Scene, { tier: unknown }>;
  /** Whether NameWall is behind the stage. Its sphere then replaces the rolling cards. */
  hasWall: boolean;
  rollNames: string[];
}

/** The current tier's prize, with the roll animation or the winners. */
export function Stage({ board, scene, hasWall, rollNames }: StageProps) {
  const { tier } = scene;
  const count = scene.kind === "result" ? scene.draw.winners.length : scene.count;
  const isSphere = hasWall && scene.kind === "rolling";
  const size = isSphere ? "sphere" : scene.kind === "upNext" ? "large" : count > 24 ? "compact" : "medium";

  return (
    <section className={css.stage} data-size={size} aria-label={t.stage}>
      <div className={css.prize} data-wall-cutout>
        <PrizePicture tier={tier} />
        <div>
          <h2>{tier.name}</h2>
          <p className={css.prizeName}>{tier.prize.name}</p>
          {size === "large" && <p className={css.caption}>{tier.prize.description}</p>}
        </div>
        <p className={css.status} data-scene={scene.kind} role="status">
          {scene.kind === "result" ? t.congratulations : getStatusText(board, scene.kind, tier, count)}
        </p>
      </div>
      {isSphere && <div className={css.sphereArea} data-sphere-area />}
      {scene.kind === "rolling" && !isSphere && <RollAnimation names={rollNames} count={count} />}
      {scene.kind === "result" && <DrawResult key={scene.draw.id} {...scene} />}
    </section>
  );
}

function getStatusText(board: BoardFragment, kind: "upNext" | "rolling", tier: TierFragment, count: number) {
  const activeDraw = findActiveDraw(board);
  if (activeDraw?.status === "FAILED") return t.paused;
  if (activeDraw?.beaconRound) return t.awaitingBeacon(activeDraw.beaconRound);
  if (kind === "rolling") return t.drawingCount(count);
  const scheduledFor = board.pendingDraws.find((draw) => draw.tier.id === tier.id)?.scheduledFor;
  if (scheduledFor) return t.scheduled(formatInstant(scheduledFor));
  return board.status === "CLOSED" ? t.closed : t.upNext(count);
}

function PrizePicture({ tier }: { tier: TierFragment }) {
  const { picture } = tier.prize;
  return (
    <div className={css.picture} data-empty={!picture || undefined}>
      {picture ? <img src={picture.path} alt="" /> : <Gift strokeWidth={1.25} aria-hidden />}
    </div>
  );
}

/** The scene before the first draw: the head count, the join QR code (children) and the prizes. */
export function Lobby({ board, children }: { board: BoardFragment; children: ReactNode }) {
  return (
    <section className={css.lobby} aria-label={t.stage}>
      <div className={css.welcome} data-wall-cutout>
        <div>
          <p className={css.headCount}>
            <strong>{formatNumber(board.headCount)}</strong> {t.headCountLabel}
          </p>
          <p className={css.caption}>{board.status === "CLOSED" ? t.closed : board.description || t.startingSoon}</p>
        </div>
        {children}
      </div>
      <ul className={css.prizes} data-wall-cutout>
        {board.tiers.slice(0, 6).map((tier) => (
          <li key={tier.id}>
            <PrizePicture tier={tier} />
            <strong>{tier.name}</strong>
            <span>{tier.prize.name}</span>
            <small>×{formatNumber(tier.quantity)}</small>
          </li>
        ))}
        {board.tiers.length > 6 && <li data-more>{t.moreCount(board.tiers.length - 6)}</li>}
      </ul>
    </section>
  );
}
