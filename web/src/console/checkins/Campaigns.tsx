import { Checkbox, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useLocation } from "wouter";
import { formatCount, formatDate, formatNumber } from "../../shared/i18n";
import {
  AddParticipantsFromCampaignDocument,
  CampaignsDocument,
  CancelCampaignDocument,
  CreateCampaignDocument,
  ExportQualifiersDocument,
  QualifiersDocument,
  UpdateCampaignDocument,
  type CampaignCondition,
  type CampaignRowFragment,
  type ImmediateQualifiersQueryVariables,
} from "../generated";
import { formatGift, GiftEditor, toGiftValues } from "../gifts/GiftEditor";
import {
  addDays,
  commonLabels,
  countDays,
  DetailText,
  downloadExport,
  fetchQuery,
  formatDateRange,
  mutateAndRefetch,
  openConfirmation,
  openDialog,
  openForm,
  Page,
  PagedTable,
  Panel,
  runMutation,
  StatusBadge,
  t,
  toSelectOptions,
  TwoColumns,
  useSite,
} from "../kit";
import { MemberLink } from "./memberColumns";
import { createPoolAction } from "./poolAction";
import { QualifierPreview } from "./QualifierPreview";
import { StepsEditor, type StepValues } from "./StepsEditor";
import { getDateRangeStatus } from "./dateRangeStatus";

const conditionLabels: Record<CampaignCondition, string> = {
  EVERY_DAY: t("Every day", "每天签到"),
  IN_A_ROW: t("Days in a row", "连续签到"),
  IN_TOTAL: t("Days in all", "累计签到"),
};

const defaultCondition: CampaignCondition = "EVERY_DAY";
const newCampaignLabel = t("New campaign", "新建签到活动");
const conditionLabel = t("Condition", "条件");
const cancelCampaignLabel = t("Cancel the campaign", "取消活动");

export default function Campaigns() {
  const { today } = useSite();
  const [, navigate] = useLocation();
  return (
    <Page
      title={t("Campaigns", "签到活动")}
      description={t("A gift for signing in often enough between two dates.", "在指定日期内签到达标即可获得奖励。")}
      actions={[{ label: newCampaignLabel, requires: CreateCampaignDocument, run: () => openCreateForm(today) }]}
    >
      <Panel>
        <PagedTable
          query={CampaignsDocument}
          variables={{}}
          selectConnection={(data) => data.campaigns}
          emptyText={t(
            "No campaigns yet. Try the classic: a gift for signing in on all seven days of a holiday week.",
            "还没有签到活动。不妨试试经典玩法：假期七天连续签到送礼。",
          )}
          columns={[
            [
              commonLabels.title,
              (campaign) => (
                <DetailText detail={formatDateRange(campaign.startsOn, campaign.endsOn)}>{campaign.title}</DetailText>
              ),
            ],
            [
              conditionLabel,
              ({ condition, days }) => (
                <DetailText detail={t(formatCount(days, "day"), `${days} 天`)}>{conditionLabels[condition]}</DetailText>
              ),
            ],
            [t("Gift", "奖励"), (campaign) => <CampaignGifts {...campaign} />],
            [t("Qualified", "达标人数"), (campaign) => formatNumber(campaign.qualifierCount)],
            [
              commonLabels.status,
              ({ cancelled, startsOn, endsOn }) => (
                <StatusBadge
                  status={
                    cancelled ? [t("Cancelled", "已取消"), "neutral"] : getDateRangeStatus(today, startsOn, endsOn)
                  }
                />
              ),
            ],
          ]}
          actions={(campaign) => [
            {
              label: t("Who qualified", "达标名单"),
              requires: QualifiersDocument,
              run: () => showQualifiers(campaign),
            },
            {
              label: t("Export", "导出"),
              requires: "Campaign.qualifiersExport",
              run: () => exportQualifiers(campaign),
            },
            createPoolAction(navigate, AddParticipantsFromCampaignDocument, (input) =>
              runMutation(AddParticipantsFromCampaignDocument, { ...input, campaignId: campaign.id }),
            ),
            { label: commonLabels.edit, requires: UpdateCampaignDocument, run: () => openEditForm(campaign) },
            !campaign.cancelled && {
              label: cancelCampaignLabel,
              danger: true,
              requires: CancelCampaignDocument,
              run: () => confirmCancel(campaign),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

function CampaignGifts({ gift, steps }: CampaignRowFragment) {
  if (steps.length === 0) return formatGift(gift);
  return steps.map(({ id, days, qualifierCount, ...step }) => (
    <DetailText
      key={id}
      detail={t(`${formatNumber(qualifierCount)} reached it`, `${formatNumber(qualifierCount)} 人达成`)}
    >
      {t(`${formatCount(days, "day")}: `, `${days} 天：`) + formatGift(step.gift)}
    </DetailText>
  ));
}

type CampaignTerms = Omit<ImmediateQualifiersQueryVariables, "days"> & { steps: StepValues[] };

/** Returns the fields of a form's values that decide who gets the first gift. */
function selectTerms({ startsOn, endsOn, condition, makeUpsCount, steps }: CampaignTerms) {
  return { startsOn, endsOn, condition, makeUpsCount, days: condition === "EVERY_DAY" ? null : steps[0]?.days };
}

/** Returns the steps to create. EVERY_DAY has one, for all the days. */
function selectSteps({ startsOn, endsOn, condition, steps }: CampaignTerms) {
  return condition === "EVERY_DAY"
    ? steps.slice(0, 1).map(({ gift }) => ({ days: countDays(startsOn, endsOn), gift }))
    : steps;
}

function openCreateForm(today: string) {
  openForm({
    title: newCampaignLabel,
    text: t(
      "The dates, condition and gift are a promise to members, and can't be changed later.",
      "日期、条件和奖励是对会员的承诺，创建后不能修改。",
    ),
    initialValues: {
      title: "",
      description: "",
      startsOn: today,
      endsOn: addDays(today, 6),
      condition: defaultCondition,
      makeUpsCount: false,
      steps: [{ days: 3, gift: toGiftValues({ points: 100 }) }],
    },
    renderFields: ({ getFieldProps, values, setValues }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("title", commonLabels.title)} />
        <Textarea {...getFieldProps("description", commonLabels.description)} />
        <TwoColumns>
          <TextInput type="date" required {...getFieldProps("startsOn", commonLabels.from)} />
          <TextInput type="date" required {...getFieldProps("endsOn", commonLabels.to)} />
        </TwoColumns>
        <NativeSelect
          data={toSelectOptions(conditionLabels)}
          {...getFieldProps(
            "condition",
            conditionLabel,
            t("Days in a row or in all can pay in several steps.", "连续签到和累计签到可设置多个阶段。"),
          )}
        />
        <Checkbox {...getFieldProps("makeUpsCount", t("Make-ups count", "补签也算"))} />
        <QualifierPreview {...selectTerms(values)} />
        {values.condition === "EVERY_DAY" ? (
          <GiftEditor form={{ getFieldProps, values, setValues }} path="steps.0.gift" />
        ) : (
          <StepsEditor form={{ getFieldProps, values, setValues }} />
        )}
      </>
    ),
    submitLabel: t("Create", "创建"),
    onSubmit: (values, idempotencyKey) =>
      mutateAndRefetch(CreateCampaignDocument, {
        ...values,
        idempotencyKey,
        steps: selectSteps(values),
      }),
  });
}

function openEditForm({ id, title, description }: CampaignRowFragment) {
  openForm({
    title,
    initialValues: { title, description },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("title", commonLabels.title)} />
        <Textarea {...getFieldProps("description", commonLabels.description)} />
      </>
    ),
    onSubmit: (_values, _key, getChanges) =>
      mutateAndRefetch(UpdateCampaignDocument, { ...getChanges(), campaignId: id }),
  });
}

function showQualifiers({ id, title }: CampaignRowFragment) {
  openDialog({ title }, () => (
    <PagedTable
      query={QualifiersDocument}
      variables={{ id }}
      selectConnection={(data) => data.campaign?.qualifiers}
      emptyText={t("Nobody has qualified yet.", "还没有人达标。")}
      columns={[
        [t("Member", "会员"), ({ member }) => <MemberLink {...member} />],
        [t("Qualified on", "达标日期"), ({ date }) => formatDate(date)],
      ]}
    />
  ));
}

async function exportQualifiers({ id }: CampaignRowFragment) {
  const { campaign } = await fetchQuery(ExportQualifiersDocument, { id });
  if (campaign) downloadExport(campaign.qualifiersExport);
}

function confirmCancel({ id, title }: CampaignRowFragment) {
  openConfirmation({
    title: t(`Cancel ${title}?`, `取消“${title}”？`),
    text: t(
      "Members stop seeing it and it gives no more gifts. Those already given stay. This can't be undone.",
      "会员将看不到此活动，也不再发放奖励；已发放的保留。此操作无法撤销。",
    ),
    submitLabel: cancelCampaignLabel,
    onSubmit: () => mutateAndRefetch(CancelCampaignDocument, { campaignId: id }),
  });
}
