import { Checkbox, Group, NativeSelect } from "@mantine/core";
import { formatCount, formatNumber } from "../../shared/i18n";
import {
  ActivityDocument,
  ConfigureJoiningDocument,
  LockJoiningDocument,
  RotateJoinKeyDocument,
  SetEntryPriceDocument,
  type ActivityFragment,
  type GuestDetail,
  type JoinMode,
} from "../generated";
import {
  commonLabels,
  EmptyState,
  emptyToNull,
  EnumCheckboxes,
  fetchQuery,
  IntegerInput,
  joinParts,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  Panel,
  QrLink,
  StatusBadge,
  t,
  toIntegerInputValue,
  toSelectOptions,
} from "../kit";

const modeLabels: Record<JoinMode, string> = {
  OPEN_LIST: t("Anybody who scans is added", "扫码即加入名单"),
  ROSTER: t("People on the roster check in; only they are drawn", "名单内的人扫码签到，只抽到场者"),
};
const detailLabels: Record<GuestDetail, string> = {
  REF: t("Id", "编号"),
  EMAIL: commonLabels.email,
  PHONE: commonLabels.phone,
};

const joiningTitle = t("Joining by QR code", "扫码报名");
const entryOfferTitle = t("Entries for points", "积分兑换抽奖机会");
const setUpLabel = t("Set up", "设置");
const rotateLinkLabel = t("Replace the link", "更换链接");

export function Joining({ activity }: { activity: ActivityFragment }) {
  const { id: activityId, joining, entryOffer: offer } = activity;
  const isOpen = activity.status !== "CLOSED";
  const canSell = activity.method !== "MANUAL" && !activity.rehearsal;
  const joinedCountText = formatNumber(joining?.joinedCount ?? 0);
  return (
    <>
      <Panel
        title={joiningTitle}
        description={joining && modeLabels[joining.mode]}
        actions={
          isOpen
            ? [
                {
                  label: joining ? commonLabels.edit : setUpLabel,
                  requires: ConfigureJoiningDocument,
                  run: () => openJoiningForm(activity),
                },
                joining && {
                  label: joining.locked ? t("Unlock", "恢复报名") : t("Lock", "停止报名"),
                  requires: LockJoiningDocument,
                  run: () => mutateAndRefetch(LockJoiningDocument, { activityId, locked: !joining.locked }),
                },
                joining && {
                  label: rotateLinkLabel,
                  danger: true,
                  requires: RotateJoinKeyDocument,
                  run: () => confirmRotateLink(activityId),
                },
              ]
            : []
        }
      >
        {joining ? (
          <>
            <Group gap="xs">
              {activity.status === "DRAFT" ? (
                <StatusBadge status={[t("Opens when published", "发布后开放"), "pending"]} />
              ) : joining.locked || activity.status !== "RUNNING" ? (
                <StatusBadge status={[t("Locked", "已停止"), "error"]} />
              ) : (
                <StatusBadge status={[t("Open", "报名中"), "success"]} />
              )}
              {joinParts(
                t(`${joinedCountText} joined`, `${joinedCountText} 人已加入`),
                joining.mode === "OPEN_LIST" &&
                  t(`room for ${formatNumber(joining.capacity)}`, `上限 ${formatNumber(joining.capacity)} 人`),
              )}
            </Group>
            {isOpen && <QrLink label={t("Join link", "报名链接")} url={joining.url} />}
          </>
        ) : (
          <EmptyState>
            {t(
              "Set this up to let guests join, or check in, with their phones. The host's screen shows the code.",
              "设置后，来宾可用手机扫码报名或签到，二维码会显示在主持人的大屏上。",
            )}
          </EmptyState>
        )}
      </Panel>
      <Panel
        title={entryOfferTitle}
        description={
          offer
            ? t(
                `${formatCount(offer.price, "point")} each, up to ${offer.maxPerMember} a member.`,
                `每次 ${offer.price} 积分，每人最多 ${offer.maxPerMember} 次。`,
              )
            : canSell
              ? t("Set a price to let members buy chances with their points.", "设置价格后，会员可用积分兑换抽奖机会。")
              : t(
                  "Chances aren't sold in a rehearsal, or when the organiser chooses the winners.",
                  "彩排或由主办方指定中奖者的活动不出售抽奖机会。",
                )
        }
        actions={[
          isOpen &&
            canSell && {
              label: t("Set the price", "设置价格"),
              requires: SetEntryPriceDocument,
              run: () => openPriceForm(activity),
            },
        ]}
      />
    </>
  );
}

function openJoiningForm({ id, joining, participantCount }: ActivityFragment) {
  const hasRoster = participantCount > 0;
  const { mode, capacity, allowGuests, asks } = joining ?? {
    mode: hasRoster ? "ROSTER" : "OPEN_LIST",
    capacity: 1000,
    allowGuests: true,
    asks: null,
  };
  openForm({
    title: joiningTitle,
    initialValues: { mode, capacity, allowGuests, asks },
    renderFields: ({ getFieldProps, values }) => (
      <>
        <NativeSelect
          data-autofocus
          data={toSelectOptions(modeLabels)}
          {...getFieldProps("mode", t("What scanning does", "扫码的作用"))}
        />
        {values.mode === "OPEN_LIST" && (
          <IntegerInput required min={1} {...getFieldProps("capacity", t("Capacity", "人数上限"))} />
        )}
        {values.asks && (
          <EnumCheckboxes
            labels={detailLabels}
            {...getFieldProps(
              "asks",
              t("Ask for, beside the name", "除姓名外还需填写"),
              t("On a roster, all of it has to match.", "名单模式下须与名单完全一致。"),
            )}
          />
        )}
        <Checkbox {...getFieldProps("allowGuests", t("Allow guests who are not signed in", "允许未登录的来宾"))} />
      </>
    ),
    onSubmit: (values, _key, getChanges) =>
      mutateAndRefetch(ConfigureJoiningDocument, {
        ...(!joining && { mode: values.mode }),
        ...getChanges(),
        activityId: id,
      }),
  });
}

function confirmRotateLink(activityId: string) {
  openConfirmation({
    title: rotateLinkLabel,
    text: t(
      "The old link and printed QR codes stop working. Those who have joined keep their entries.",
      "旧链接和已打印的二维码将失效，已报名的人不受影响。",
    ),
    submitLabel: rotateLinkLabel,
    onSubmit: (_values, idempotencyKey) => mutateAndRefetch(RotateJoinKeyDocument, { activityId, idempotencyKey }),
  });
}

const toPriceValues = (offer?: ActivityFragment["entryOffer"]) => ({
  price: toIntegerInputValue(offer?.price),
  maxPerMember: offer?.maxPerMember ?? 1,
});

function openPriceForm({ id, entryOffer }: ActivityFragment) {
  openForm({
    title: entryOfferTitle,
    initialValues: toPriceValues(entryOffer),
    renderFields: ({ getFieldProps }) => (
      <>
        <IntegerInput
          data-autofocus
          min={1}
          {...getFieldProps(
            "price",
            t("Points for one entry", "每次所需积分"),
            t("Leave it empty to sell none.", "留空则不开放兑换。"),
          )}
        />
        <IntegerInput
          required
          min={1}
          {...getFieldProps("maxPerMember", t("Most entries per member", "每人最多兑换次数"))}
        />
      </>
    ),
    onSubmit: async (_values, _key, getChanges) => {
      // The mutation replaces both fields, so an unchanged one is sent with its latest value.
      const { activity } = await fetchQuery(ActivityDocument, { id });
      const { price, maxPerMember } = { ...toPriceValues(activity?.entryOffer), ...getChanges() };
      await mutateAndRefetch(SetEntryPriceDocument, { activityId: id, price: emptyToNull(price), maxPerMember });
    },
  });
}
