import { Code, Group } from "@mantine/core";
import { useState } from "react";
import { formatInstant } from "../../shared/i18n";
import { AuditLogDocument } from "../generated";
import {
  commonLabels,
  DetailText,
  emptyToNull,
  Page,
  PagedTable,
  Panel,
  SearchInput,
  showRawText,
  StatusBadge,
  t,
  type StatusVariant,
} from "../kit";

/** Any other outcome is an error code. */
const outcomeLabels: Partial<Record<string, [string, StatusVariant]>> = {
  OK: [t("Done", "成功"), "success"],
  UNKNOWN: [t("Unknown", "未知"), "pending"],
};

export default function AuditLog() {
  const [mutation, setMutation] = useState("");
  const [memberId, setMemberId] = useState("");
  const [actor, setActor] = useState("");
  return (
    <Page
      title={t("Audit log", "审计日志")}
      description={t("Every change and export by an admin or an API key.", "管理员和 API 密钥所做的每次修改和导出。")}
    >
      <Panel>
        <Group gap="xs">
          <SearchInput label={t("Operation, such as adjustPoints", "操作名，如 adjustPoints")} onChange={setMutation} />
          <SearchInput label={t("Member id", "会员 ID")} onChange={setMemberId} />
          <SearchInput label={t("Admin or key name", "管理员或密钥名称")} onChange={setActor} />
        </Group>
        <PagedTable
          query={AuditLogDocument}
          variables={{ mutation: emptyToNull(mutation), memberId: emptyToNull(memberId), actor: emptyToNull(actor) }}
          selectConnection={(data) => data.auditLog}
          isFiltered={!!(mutation || memberId || actor)}
          emptyText={t(
            "Nothing has been changed yet. Whatever you do in this console is listed here.",
            "还没有任何修改。你在控制台的操作都会记录在这里。",
          )}
          columns={[
            [
              t("Operation", "操作名"),
              (entry) => (
                <DetailText detail={entry.targetKey?.name ?? entry.memberId}>
                  <Code>{entry.mutation}</Code>
                </DetailText>
              ),
            ],
            [
              t("By", "操作者"),
              (entry) => <DetailText detail={entry.apiKey && t("API key", "API 密钥")}>{entry.actor}</DetailText>,
            ],
            [
              t("Outcome", "结果"),
              ({ outcome }) =>
                outcomeLabels[outcome] ? (
                  <StatusBadge status={outcomeLabels[outcome]} />
                ) : (
                  <DetailText detail={outcome}>
                    <StatusBadge status={[t("Not done", "未完成"), "error"]} />
                  </DetailText>
                ),
            ],
            [commonLabels.time, (entry) => formatInstant(entry.at)],
          ]}
          actions={(entry) => [
            {
              label: commonLabels.details,
              requires: null,
              run: () =>
                showRawText(
                  entry.mutation,
                  entry.arguments,
                  t(`Request ${entry.requestId}`, `请求 ${entry.requestId}`),
                ),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
