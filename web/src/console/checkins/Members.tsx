import { Group } from "@mantine/core";
import { useState } from "react";
import { ImportBalanceFileDocument, ImportSignInFileDocument, MembersDocument } from "../generated";
import { commonLabels, EnumFilter, Page, PagedTable, Panel, SearchInput, t } from "../kit";
import { checkFutureDatesAction } from "./futureDates";
import { openBalanceImport, openHistoryImport } from "./imports";
import { memberColumns } from "./memberColumns";
import { suspendedLabel } from "./suspension";

const statusLabels = { SUSPENDED: suspendedLabel };

export default function Members() {
  const [search, setSearch] = useState("");
  const [status, setStatus] = useState<keyof typeof statusLabels | null>(null);
  return (
    <Page
      title={t("Members", "会员")}
      description={t(
        "Open one to see what happened to their streak and points, and to put it right.",
        "点开会员可查看连签和积分的来龙去脉，并进行修正。",
      )}
      actions={[
        { label: t("Import history", "导入签到记录"), requires: ImportSignInFileDocument, run: openHistoryImport },
        { label: t("Import balances", "导入期初积分"), requires: ImportBalanceFileDocument, run: openBalanceImport },
        checkFutureDatesAction,
      ]}
    >
      <Panel>
        <Group>
          <SearchInput
            label={t("Search by id, name, email or phone", "按 ID、昵称、邮箱或电话搜索")}
            onChange={setSearch}
          />
          <EnumFilter label={commonLabels.status} labels={statusLabels} onChange={setStatus} />
        </Group>
        <PagedTable
          query={MembersDocument}
          variables={{ search, suspendedOnly: status === "SUSPENDED" }}
          selectConnection={(data) => data.members}
          isFiltered={!!(search || status)}
          emptyText={t(
            "No members yet. They appear with their first sign-in. To try it, run “luckyday token --member ada” and open /me#token= with the result.",
            "还没有会员，首次签到后会自动出现。如需试用，请运行“luckyday token --member ada”，再用所得令牌打开 /me#token=。",
          )}
          columns={memberColumns}
        />
      </Panel>
    </Page>
  );
}
