import { Alert, Group, NativeSelect } from "@mantine/core";
import { useState } from "react";
import { formatCount, formatInstant } from "../../shared/i18n";
import { MemberLink } from "../checkins/memberColumns";
import {
  ExportHandOversDocument,
  HandOverAwardDocument,
  HandOverPrizeDocument,
  HandOversDocument,
  UnrecordedAwardCountDocument,
  type HandOverFilter,
  type HandOverFragment,
} from "../generated";
import {
  commonLabels,
  DetailText,
  downloadExport,
  fetchQuery,
  joinParts,
  mutateAndRefetch,
  openConfirmation,
  Page,
  PagedTable,
  Panel,
  SearchInput,
  StatusBadge,
  t,
  toSelectOptions,
  useUncachedQuery,
  type ActionList,
} from "../kit";
import { formatSource, awardStatusLabels } from "./labels";

const filterLabels: Record<HandOverFilter, string> = {
  OUTSTANDING: t("To hand over", "待发放"),
  UNCLAIMED: awardStatusLabels.UNCLAIMED[0],
  CLAIMED: awardStatusLabels.CLAIMED[0],
  HANDED_OVER: awardStatusLabels.HANDED_OVER[0],
  UNRECORDED: awardStatusLabels.UNRECORDED[0],
};

export default function HandOvers() {
  const [search, setSearch] = useState("");
  const [status, setStatus] = useState<HandOverFilter>("OUTSTANDING");
  const unrecordedCount = useUncachedQuery(UnrecordedAwardCountDocument, {}).data?.handOvers.totalCount ?? 0;
  const exportList = async () =>
    downloadExport((await fetchQuery(ExportHandOversDocument, { search, status })).exportHandOvers);
  return (
    <Page
      title={t("Hand-over", "奖品发放")}
      description={t(
        "The goods of every draw and every gift, oldest first.",
        "所有抽奖和奖励中的实物奖品，按时间先后排列。",
      )}
      actions={[{ label: t("Export", "导出"), requires: ExportHandOversDocument, run: exportList }]}
    >
      {unrecordedCount > 0 && (
        <Alert color="yellow">
          {t(
            `Campaigns gave ${formatCount(unrecordedCount, "prize")} before hand-overs were recorded. Members can't claim those. Reopen any that are still owed, under “${filterLabels.UNRECORDED}”.`,
            `有 ${unrecordedCount} 份签到活动奖品产生于发放记录启用之前，会员无法领取。如有尚未发放的，请在“${filterLabels.UNRECORDED}”中重新开放。`,
          )}
        </Alert>
      )}
      <Panel>
        <Group gap="xs">
          <SearchInput label={t("Search people and prizes", "搜索姓名或奖品")} onChange={setSearch} />
          <NativeSelect
            aria-label={commonLabels.status}
            data={toSelectOptions(filterLabels).filter(
              ({ value }) => value !== "UNRECORDED" || unrecordedCount > 0 || value === status,
            )}
            value={status}
            onChange={({ currentTarget }) => setStatus(currentTarget.value as HandOverFilter)}
          />
        </Group>
        <PagedTable
          query={HandOversDocument}
          variables={{ search, status }}
          selectConnection={({ handOvers }) => ({ ...handOvers, nodes: handOvers.nodes.flatMap(toRows) })}
          isFiltered={!!search || status !== "OUTSTANDING"}
          emptyText={t("Nothing is waiting to be handed over.", "没有待发放的奖品。")}
          columns={[
            [t("Recipient", "获奖人"), (row) => <DetailText detail={formatInstant(row.at)}>{row.holder}</DetailText>],
            [commonLabels.prize, (row) => <DetailText detail={formatSource(row.source)}>{row.prizeName}</DetailText>],
            [commonLabels.status, (row) => <StatusBadge status={awardStatusLabels[row.status]} />],
            [
              t("Delivery", "收件信息"),
              ({ delivery }) =>
                delivery && joinParts(delivery.recipient, delivery.phone, delivery.address, delivery.note),
            ],
          ]}
          actions={createRowActions}
        />
      </Panel>
    </Page>
  );
}

/** Gives a win and an award the same fields. */
function toRows({ id, claim, award }: HandOverFragment & { id: string }) {
  const winRow = claim && {
    ...claim,
    id,
    holder: claim.winnerName,
    at: claim.wonAt,
    source: { kind: "DRAW" as const, title: claim.activityName },
    setHandedOver: (handedOver: boolean) => mutateAndRefetch(HandOverPrizeDocument, { winnerId: claim.id, handedOver }),
  };
  const awardRow = award && {
    ...award,
    id,
    holder: <MemberLink {...award.member} />,
    at: award.awardedAt,
    setHandedOver: (handedOver: boolean) => mutateAndRefetch(HandOverAwardDocument, { awardId: award.id, handedOver }),
  };
  return [winRow, awardRow].filter((row) => !!row);
}

function createRowActions({ status, prizeName, setHandedOver }: ReturnType<typeof toRows>[number]): ActionList {
  const requires = HandOverAwardDocument;
  if (status === "UNRECORDED") {
    return [
      { label: t("Reopen", "重新开放"), requires, run: () => setHandedOver(false) },
      { label: t("They have it", "已发放过"), requires, run: () => setHandedOver(true) },
    ];
  }
  if (status !== "HANDED_OVER") return [{ label: t("Hand over", "发放"), requires, run: () => setHandedOver(true) }];
  const label = t("Undo hand-over", "撤销发放");
  const confirmUndo = () =>
    openConfirmation({
      title: joinParts(label, prizeName),
      text: t("The prize counts as not yet given to them.", "该奖品将恢复为尚未发放。"),
      submitLabel: label,
      onSubmit: () => setHandedOver(false),
    });
  return [{ label, requires, run: confirmUndo }];
}
