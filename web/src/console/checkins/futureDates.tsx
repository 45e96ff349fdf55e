import { formatCount, formatInstant } from "../../shared/i18n";
import { FutureDatedMembersDocument, FutureDateSummaryDocument, UndoFutureDatesDocument } from "../generated";
import { fetchQuery, mutateAndRefetch, notifySuccess, openForm, PagedTable, t, type Action } from "../kit";
import { MemberLink } from "./memberColumns";

const nothingFoundText = t("Nothing is dated in the future.", "没有日期在未来的记录。");

/** Lists the members that were written to while the server's clock was ahead, and offers to repair them. */
export const checkFutureDatesAction: Action = {
  label: t("Check for future dates", "检查未来日期"),
  requires: UndoFutureDatesDocument,
  async run() {
    const { site, futureDatedMembers } = await fetchQuery(FutureDateSummaryDocument, {});
    if (futureDatedMembers.totalCount === 0) notifySuccess(nothingFoundText);
    else openUndoForm(formatInstant(site.now));
  },
};

function openUndoForm(serverTime: string) {
  openForm({
    title: t("Undo future dates?", "撤销未来日期的记录？"),
    text: t(
      `These members have days or expired points dated after the server's time, ${serverTime}. Go on only if that time is right. Their future days and rewards are removed, and the freezes and points that ran out early are given back. This can't be undone.`,
      `以下会员有晚于服务器时间（${serverTime}）的签到或积分过期记录。请先确认该时间正确。未来的签到及其奖励将被移除，提前消耗的保签卡和积分将退还。此操作无法撤销。`,
    ),
    initialValues: {},
    renderFields: () => (
      <PagedTable
        query={FutureDatedMembersDocument}
        variables={{}}
        selectConnection={(data) => data.futureDatedMembers}
        emptyText={nothingFoundText}
        columns={[[t("Member", "会员"), (member) => <MemberLink {...member} />]]}
      />
    ),
    danger: true,
    submitLabel: t("Undo for all", "全部撤销"),
    async onSubmit() {
      const { memberCount } = await mutateAndRefetch(UndoFutureDatesDocument, {});
      notifySuccess(t(`Repaired ${formatCount(memberCount, "member")}.`, `已修复 ${memberCount} 位会员。`));
    },
  });
}
