import { Alert } from "@mantine/core";
import { useSearchParams } from "wouter";
import { formatDate, language } from "../../shared/i18n";
import { createNoteFormatter } from "../../shared/notes";
import timelineNotes from "../../shared/notes/timeline.json";
import {
  GrantFreezesDocument,
  LateSignInDocument,
  MemberDocument,
  RepairDayDocument,
  TimelineDocument,
  UpdateProfileDocument,
  type TimelineKind,
} from "../generated";
import { MemberAwards } from "../gifts/MemberAwards";
import {
  DetailText,
  EmptyState,
  joinParts,
  Page,
  PagedTable,
  Panel,
  QueryFallback,
  StatList,
  t,
  useUncachedQuery,
} from "../kit";
import { createPrivacyActions } from "../privacy/actions";
import { Orders, ordersLabel } from "../shop/Orders";
import { Ledger } from "./Ledger";
import { openGrantFreezesForm, openLateSignInForm, openProfileForm, openRepairDayForm } from "./memberForms";
import { RestDays } from "./RestDays";
import { createSuspensionAction, suspendedLabel, suspensionEffects } from "./suspension";

const formatTimelineNote = createNoteFormatter(timelineNotes);

const timelineKindLabels: Record<TimelineKind, string> = {
  SIGNED_IN: t("Signed in", "签到"),
  SIGN_IN_REPORTED_LATE: t("Sign-in reported late", "补录签到"),
  DAY_MADE_UP: t("Made up a day", "补签"),
  DAY_REPAIRED: t("Day repaired by staff", "客服修复"),
  DAYS_IMPORTED: t("History imported", "导入历史"),
  DAY_EXCUSED: t("Day excused", "当天免签"),
  ZONE_CHANGED: t("Changed time zone", "更改时区"),
  FREEZES_GAINED: t("Gained freezes", "获得保签卡"),
  FREEZES_REMOVED: t("Freezes taken back", "收回保签卡"),
  FREEZE_USED: t("Used a freeze", "使用保签卡"),
  FREEZE_RETURNED: t("Freeze returned", "退回保签卡"),
  REST_BOOKED: t("Booked rest days", "预约休息日"),
  REST_CANCELLED: t("Cancelled rest days", "取消休息日"),
  STREAK_ENDED: t("Streak ended", "连签中断"),
  SUSPENDED: suspendedLabel,
  REINSTATED: t("Reinstated", "已恢复"),
  FUTURE_DATES_UNDONE: t("Future dates undone", "撤销未来日期"),
};

/** The kinds whose detail is a reason that staff typed. */
const kindsWithReason: TimelineKind[] = ["DAY_REPAIRED", "SUSPENDED", "REINSTATED"];

export default function Member() {
  const id = useSearchParams()[0].get("id") ?? "";
  const { data, error } = useUncachedQuery(MemberDocument, { id });
  if (!data || error) return <QueryFallback error={error} />;
  const { member } = data;
  if (!member) return <EmptyState>{t("Nothing is stored under this id.", "此 ID 下没有任何数据。")}</EmptyState>;

  const { streak } = member;
  const name = member.displayName ?? id;
  return (
    <Page
      title={name}
      description={joinParts(member.displayName && id, member.email, member.phone, member.timeZone)}
      actions={[
        { label: t("Edit profile", "编辑资料"), requires: UpdateProfileDocument, run: () => openProfileForm(member) },
        createSuspensionAction(member),
        ...createPrivacyActions(name, { memberId: id }),
      ]}
    >
      {member.suspended && (
        <Alert color="red" title={suspendedLabel}>
          {suspensionEffects}
        </Alert>
      )}
      <StatList
        stats={[
          [t("Streak", "连签天数"), streak.current],
          [t("Longest streak", "最长连签"), streak.longest],
          [t("Days signed", "累计签到"), streak.total],
          [t("Freezes", "保签卡"), streak.freezes],
          [t("Balance", "积分余额"), member.balance],
          [t("Ever earned", "累计积分"), member.lifetimePoints],
        ]}
      />
      <Panel
        title={t("Timeline", "时间线")}
        description={t("What happened to their calendar, and why.", "签到日历的每次变化及其原因。")}
        actions={[
          { label: t("Repair a day", "修复某天"), requires: RepairDayDocument, run: () => openRepairDayForm(member) },
          {
            label: t("Record a sign-in", "补录签到"),
            requires: LateSignInDocument,
            run: () => openLateSignInForm(member),
          },
          {
            label: t("Give freezes", "赠送保签卡"),
            requires: GrantFreezesDocument,
            run: () => openGrantFreezesForm(member),
          },
        ]}
      >
        <PagedTable
          query={TimelineDocument}
          variables={{ id }}
          selectConnection={(response) => response.member?.timeline}
          emptyText={t("They have not signed in yet.", "还没有签到记录。")}
          columns={[
            [t("Day", "日期"), (entry) => formatDate(entry.date)],
            [
              t("What happened", "事件"),
              (entry) => (
                <DetailText
                  detail={kindsWithReason.includes(entry.kind) ? entry.detail : formatTimelineNote(entry.detail)}
                >
                  {timelineKindLabels[entry.kind]}
                </DetailText>
              ),
            ],
            [
              t("Their time", "当地时间"),
              ({ at, timeZone }) => (
                <DetailText detail={timeZone}>
                  {new Date(at).toLocaleString(language, { dateStyle: "medium", timeStyle: "medium", timeZone })}
                </DetailText>
              ),
            ],
          ]}
        />
      </Panel>
      <MemberAwards id={id} />
      <RestDays id={id} today={member.today} />
      <Ledger member={member} />
      <Panel title={ordersLabel}>
        <Orders memberId={id} />
      </Panel>
    </Page>
  );
}
