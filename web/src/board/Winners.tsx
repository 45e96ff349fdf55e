import { useReducedMotion } from "@mantine/hooks";
import { useEffect, useRef } from "react";
import { formatNumber } from "../shared/i18n";
import { formatDrawReason } from "../shared/notes";
import type { AmendmentFragment, TierFragment } from "./generated";
import type { DrawHistory } from "./history";
import { t } from "./texts";
import css from "./Winners.module.css";

interface Props {
  tiers: TierFragment[];
  history: DrawHistory;
  stageTierId?: string;
}

/** The number of latest winners per tier that the sidebar shows. Must match Winners.module.css. */
const sidebarNameCount = 6;

/** The winners by tier, then the amendments. Renders as a sidebar if stageTierId is set, otherwise at full width. */
export function Winners({ tiers, history, stageTierId }: Props) {
  const autoScrollProps = useAutoScroll();
  const { amendments, amendmentCount } = history;
  const size = stageTierId ? "sidebar" : history.winners.length > 40 ? "dense" : "overview";

  return (
    <section {...autoScrollProps} className={css.winners} data-size={size} aria-label={t.winners} tabIndex={0}>
      {tiers.map((tier) => {
        const winners = history.winners.filter((winner) => winner.tier.id === tier.id);
        return (
          <div key={tier.id} className={css.tier} aria-current={tier.id === stageTierId}>
            <h2>
              {tier.name}
              <span>
                {formatNumber(tier.held)} / {formatNumber(tier.quantity)}
              </span>
            </h2>
            <p>{tier.prize.name}</p>
            <ul aria-label={tier.name}>
              {winners.map(({ id, name, label, replaces }) => (
                <li key={id}>
                  <bdi>{name}</bdi> {label && <small>{label}</small>}{" "}
                  {replaces && <small>{t.replaces(replaces.name)}</small>}
                </li>
              ))}
            </ul>
            {winners.length > sidebarNameCount && (
              <p className={css.overflowCount}>{t.earlierCount(winners.length - sidebarNameCount)}</p>
            )}
          </div>
        );
      })}
      {amendmentCount > 0 && (
        <div className={css.amendments}>
          <h2>{t.amendmentsTitle}</h2>
          {amendments.map((amendment) => (
            <p key={amendment.id}>{formatAmendment(amendment, tiers)}</p>
          ))}
          {amendmentCount > amendments.length && <p>{t.moreCount(amendmentCount - amendments.length)}</p>}
        </div>
      )}
    </section>
  );
}

function formatAmendment(
  { kind, reason, winner, draw, method, winsPerPerson }: AmendmentFragment,
  tiers: TierFragment[],
) {
  const voidedTier = tiers.find(({ id }) => id === draw?.tier.id);
  const details = [
    winner?.name,
    winner?.tierName,
    draw && voidedTier && `${voidedTier.name} × ${draw.count}`,
    formatDrawReason(reason),
    method && t.methods[method],
    winsPerPerson && t.winsPerPerson(winsPerPerson),
  ];
  return [t.amendments[kind], ...details].filter(Boolean).join(" · ");
}

const scrollIntervalMs = 8000;

/** Scrolls an overflowing list periodically, since a projector has no input device. Manual scrolling pauses it. */
function useAutoScroll() {
  const ref = useRef<HTMLElement>(null);
  const lastInputTime = useRef(-Infinity);
  const prefersReducedMotion = useReducedMotion();
  useEffect(() => {
    const timer = setInterval(() => {
      const list = ref.current;
      if (!list || document.hidden || performance.now() - lastInputTime.current < scrollIntervalMs) return;
      const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
      list.scrollTo({
        top: isAtEnd ? 0 : list.scrollTop + list.clientHeight * 0.8,
        behavior: prefersReducedMotion ? "instant" : "smooth",
      });
    }, scrollIntervalMs);
    return () => clearInterval(timer);
  }, [prefersReducedMotion]);
  const recordInput = () => void (lastInputTime.current = performance.now());
  return { ref, onWheel: recordInput, onTouchMove: recordInput, onKeyDown: recordInput };
}
