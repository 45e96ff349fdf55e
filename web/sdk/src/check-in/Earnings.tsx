import type { EarningsFragment } from "../core/generated";
import { formatSignedAmount, t } from "../core/texts";
import css from "./CheckIn.module.css";

/** The points, gifts and freezes earned by the last sign-in or retroactive sign-in. */
export function Earnings({ earnings }: { earnings: EarningsFragment | undefined }) {
  return (
    <div className={css.earnings} role="status">
      {earnings?.entries.map(({ id, kind, amount }) => (
        <span key={id}>
          {t.kinds[kind]} {formatSignedAmount(amount)}
        </span>
      ))}
      {earnings?.steps
        .filter(({ days, campaign }) => days < campaign.days)
        .map(({ id, days, campaign }) => (
          <span key={id}>{t.stepReached(campaign.title, days)}</span>
        ))}
      {earnings?.gifts.map(({ id, campaign }) => (
        <span key={id}>{t.completed(campaign.title)}</span>
      ))}
      {earnings && earnings.freezesEarned > 0 && <span>+{t.freezeCount(earnings.freezesEarned)}</span>}
    </div>
  );
}
