import { useDebouncedValue } from "@mantine/hooks";
import { formatCount, formatDate, formatNumber } from "../../shared/i18n";
import { formatMultiplier } from "../../shared/multiplier";
import { RewardPreviewDocument, type UpdateRulesInput } from "../generated";
import { Panel, t, useSite, useUncachedQuery } from "../kit";
import css from "./MonthPreview.module.css";

const debounceMs = 200;

/** Shows what this month pays under rules that may not be saved yet. */
export function MonthPreview({ rules }: { rules: UpdateRulesInput }) {
  const { today } = useSite();
  const [{ signInPoints, dailyRewards, streakRewards, rewardScope, fullMonthGift }] = useDebouncedValue(
    rules,
    debounceMs,
  );
  const { data, error } = useUncachedQuery(RewardPreviewDocument, {
    month: today.slice(0, "YYYY-MM".length),
    change: { signInPoints, dailyRewards, streakRewards, rewardScope, fullMonthGift },
  });
  if (error)
    return (
      <div className={css.preview}>
        <Panel title={t("No preview yet", "暂无预览")}>
          {t("It returns once the rewards are complete and valid.", "奖励填写完整且有效后即可预览。")}
        </Panel>
      </div>
    );
  if (!data) return null;
  const sum = data.rewardPreview.reduce((total, { points }) => total + points, 0);
  const month = formatDate(today, { month: "long" });
  return (
    <div className={css.preview}>
      <Panel
        title={t(`A full month pays ${formatCount(sum, "point")}`, `全勤一个月可得 ${formatNumber(sum)} 积分`)}
        description={t(`For a new member who signs in on every day of ${month}.`, `以新会员在${month}每天签到计算。`)}
      >
        <ol className={css.days}>
          {data.rewardPreview.map(({ date, points, bonusPoints, multiplierPercent }) => (
            <li key={date} data-bonus={bonusPoints > 0 || undefined}>
              <small>{new Date(date).getUTCDate()}</small>
              {formatNumber(points)}
              {multiplierPercent && <small>{formatMultiplier(multiplierPercent)}</small>}
            </li>
          ))}
        </ol>
      </Panel>
    </div>
  );
}
