import { Group } from "@mantine/core";
import { useState } from "react";
import { formatDate, formatInstant } from "../../shared/i18n";
import { ledgerColumns, ledgerKindLabels } from "../checkins/Ledger";
import { MemberLink } from "../checkins/memberColumns";
import { ExportLedgerDocument, SiteLedgerDocument, type LedgerKind } from "../generated";
import { DetailText, EnumFilter, fetchQuery, PagedTable, Panel, t } from "../kit";
import { createExportActions } from "./common";
import type { ReportRange } from "./range";

export function SiteLedger({ range: { from, to } }: { range: ReportRange }) {
  const [kind, setKind] = useState<LedgerKind | null>(null);
  const filter = { from, to, kinds: kind && [kind] };
  return (
    <Panel
      title={t("All members' entries", "全部会员的积分明细")}
      description={t("An export holds up to 1,000,000 entries.", "一次最多导出 1,000,000 条。")}
      actions={createExportActions(
        ExportLedgerDocument,
        async (format) => (await fetchQuery(ExportLedgerDocument, { ...filter, format })).exportLedger,
      )}
    >
      <Group>
        <EnumFilter label={t("Kind", "类型")} labels={ledgerKindLabels} onChange={setKind} />
      </Group>
      <PagedTable
        query={SiteLedgerDocument}
        variables={filter}
        selectConnection={(data) => data.ledger}
        isFiltered={!!kind}
        emptyText={t("There are no entries on these days.", "这段时间没有积分记录。")}
        columns={[
          [t("Member", "会员"), ({ member }) => (member ? <MemberLink {...member} /> : t("Erased", "已抹除"))],
          ...ledgerColumns,
          [
            t("Day", "日期"),
            ({ madeOn, createdAt }) => <DetailText detail={formatInstant(createdAt)}>{formatDate(madeOn)}</DetailText>,
          ],
        ]}
      />
    </Panel>
  );
}
