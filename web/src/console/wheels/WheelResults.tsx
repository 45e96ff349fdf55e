import { Code, Stack } from "@mantine/core";
import { formatDate, formatInstant, formatNumber } from "../../shared/i18n";
import { formatOdds } from "../../shared/wheel/odds";
import { MemberLink } from "../checkins/memberColumns";
import {
  WheelPeriodsDocument,
  WheelSpinsDocument,
  type SliceUnavailableReason,
  type WheelFragment,
  type WheelPeriodEndReason,
} from "../generated";
import { commonLabels, DataTable, DetailText, joinParts, PagedTable, Panel, StatList, t } from "../kit";
import { describeRemainingStock, wheelLabels } from "./wheelStatus";

const fallbackReasonLabels: Record<SliceUnavailableReason, string> = {
  SOLD_OUT: t("sold out", "已发完"),
  MEMBER_LIMIT: t("at the member's limit", "已达会员上限"),
  OUT_OF_CODES: t("out of codes", "兑换码已发完"),
  FREEZE_LIMIT: t("more freezes than they can hold", "保签卡将超出上限"),
};

const endReasonLabels: Record<WheelPeriodEndReason, string> = {
  DAY_ENDED: t("The day ended", "当天结束"),
  SLICES_CHANGED: t("The slices were changed", "奖项被修改"),
  RESTORE: t("The database was restarted or restored", "数据库重启或恢复"),
  RECORD_FULL: t("Its record was full", "记录已满"),
};

/** A wheel's totals, each slice's wins and stock, and its spins. */
export function WheelResults({ wheel: { id, results, slices, totalWeight } }: { wheel: WheelFragment }) {
  return (
    <Stack>
      <Panel>
        <StatList
          stats={[
            [wheelLabels.spins, results.spinCount],
            [t("Paid spins", "付费次数"), results.paidSpinCount],
            [t("Points spent", "消耗积分"), results.pointsSpent],
            [t("Points won", "发放积分"), results.pointsWon],
          ]}
        />
        <DataTable
          rows={slices}
          emptyText=""
          columns={[
            [wheelLabels.slice, ({ label }) => label],
            [wheelLabels.odds, ({ weight }) => formatOdds(weight, totalWeight)],
            [t("Landed on", "抽中次数"), ({ sampledCount }) => formatNumber(sampledCount)],
            [t("Given", "发放次数"), ({ givenCount }) => formatNumber(givenCount)],
            [wheelLabels.remainingStock, describeRemainingStock],
          ]}
        />
      </Panel>
      <Panel title={t("Latest spins", "最近的抽奖")}>
        <PagedTable
          query={WheelSpinsDocument}
          variables={{ id }}
          selectConnection={(data) => data.wheel?.spins}
          shouldPoll
          emptyText={t("Nobody has spun yet.", "还没有人抽奖。")}
          columns={[
            [t("Member", "会员"), ({ member }) => <MemberLink {...member} />],
            [
              wheelLabels.slice,
              ({ slice, sampledSlice, fallbackReason }) => (
                <DetailText
                  detail={fallbackReason && joinParts(sampledSlice.label, fallbackReasonLabels[fallbackReason])}
                >
                  {slice.label}
                </DetailText>
              ),
            ],
            [wheelLabels.price, ({ price }) => (price > 0 ? formatNumber(price) : t("Free", "免费"))],
            [commonLabels.time, ({ spunAt }) => formatInstant(spunAt)],
          ]}
        />
      </Panel>
    </Stack>
  );
}

/** A wheel's periods, with the receipt of each that has ended. */
export function WheelPeriods({ wheel: { id } }: { wheel: WheelFragment }) {
  return (
    <Panel
      title={t("Rounds", "期次")}
      description={t(
        "Each round seals a secret seed with the slices, and publishes it on ending. Its receipt holds no names, and anybody can check it at /verify.",
        "每期都会将秘密种子与奖项一同封存，并在结束时公开。凭证不含姓名，任何人都可在 /verify 验证。",
      )}
    >
      <PagedTable
        query={WheelPeriodsDocument}
        variables={{ id }}
        selectConnection={(data) => data.wheel?.periods}
        emptyText=""
        columns={[
          [t("Round", "期次"), ({ number, date }) => <DetailText detail={formatDate(date)}>{number}</DetailText>],
          [t("Sealed code", "封存哈希"), ({ commitment }) => <Code title={commitment}>{commitment.slice(0, 16)}</Code>],
          [wheelLabels.spins, ({ spinCount }) => formatNumber(spinCount)],
          [commonLabels.status, ({ endReason }) => (endReason ? endReasonLabels[endReason] : t("Running", "进行中"))],
          [
            t("Receipt", "凭证"),
            ({ receiptUrl }) =>
              receiptUrl && (
                <a href={receiptUrl} download>
                  {t("Download", "下载")}
                </a>
              ),
          ],
        ]}
      />
    </Panel>
  );
}
