import { Anchor, Checkbox, Group, NativeSelect, Radio, SimpleGrid, TextInput } from "@mantine/core";
import { withBasePath } from "../../shared/pageConfig";
import "../../board/themes.css";
import {
  CreateApiKeyDocument,
  RotateBoardKeyDocument,
  UpdateActivityDocument,
  type ActivityFragment,
  type BoardTheme,
} from "../generated";
import {
  CopyField,
  EmptyState,
  Form,
  getInstantAfterHours,
  IntegerInput,
  mutateAndRefetch,
  notifySuccess,
  openConfirmation,
  openDialog,
  openForm,
  Panel,
  PictureInput,
  QrLink,
  runMutation,
  showSecret,
  t,
  toSelectOptions,
  TwoColumns,
  useSite,
} from "../kit";
import css from "./Board.module.css";
import { ShowPanels } from "./Show";

const themeLabels: Record<BoardTheme, string> = {
  MIDNIGHT: t("Midnight", "午夜"),
  FESTIVE: t("Festive", "喜庆"),
  AURORA: t("Aurora", "极光"),
  DAYLIGHT: t("Daylight", "日光"),
};

const pairHostLabel = t("Pair the host's phone", "连接主持人手机");
const rotateLinkLabel = t("Replace the link", "更换链接");

export function Board({ activity }: { activity: ActivityFragment }) {
  const { publicUrl } = useSite();
  return (
    <>
      <Panel
        title={t("On the big screen", "大屏与主持")}
        description={t(
          "Anybody with the board's link can watch. Only a paired host can draw.",
          "任何人都可通过链接观看大屏，只有已连接的主持人可以抽奖。",
        )}
        actions={
          activity.board
            ? [
                {
                  label: pairHostLabel,
                  requires: CreateApiKeyDocument,
                  run: () => openPairHostForm(activity, publicUrl),
                },
                {
                  label: rotateLinkLabel,
                  danger: true,
                  requires: RotateBoardKeyDocument,
                  run: () => confirmRotateLink(activity.id),
                },
              ]
            : []
        }
      >
        {activity.board ? (
          <>
            <CopyField label={t("Board link", "大屏链接")} value={activity.boardUrl} />
            <Anchor href={withBasePath(`/board/${activity.boardKey}`)} target="_blank" size="sm" w="fit-content">
              {t("Open the board", "打开大屏")}
            </Anchor>
          </>
        ) : (
          <EmptyState>
            {t("Publish the activity to open its board and pair a host.", "发布活动后即可打开大屏并连接主持人。")}
          </EmptyState>
        )}
      </Panel>
      <Panel title={t("Look", "外观")}>
        <AppearanceForm activity={activity} />
      </Panel>
      <ShowPanels activity={activity} />
    </>
  );
}

function AppearanceForm({ activity }: { activity: ActivityFragment }) {
  const { id, theme, logo, background, maskNames, labelColumn, secondLabelColumn, refInLabel, columns } = activity;
  const labelOptions = [{ value: "", label: t("Nothing", "不显示") }, ...columns];
  return (
    <Form
      requires={UpdateActivityDocument}
      initialValues={{
        theme,
        logoId: logo?.id ?? "",
        backgroundId: background?.id ?? "",
        maskNames,
        labelColumn: labelColumn ?? "",
        secondLabelColumn: secondLabelColumn ?? "",
        refInLabel,
      }}
      renderFields={({ getFieldProps }) => (
        <>
          <Radio.Group {...getFieldProps("theme", t("Theme", "主题"))}>
            <SimpleGrid cols={{ base: 2, xs: 4 }} mt={4}>
              {toSelectOptions(themeLabels).map(({ value, label }) => (
                <Radio.Card key={value} value={value} data-theme={value} className={css.theme}>
                  <Radio.Indicator />
                  {label}
                </Radio.Card>
              ))}
            </SimpleGrid>
          </Radio.Group>
          <TwoColumns>
            <PictureInput current={logo} {...getFieldProps("logoId", t("Logo", "标志"))} />
            <PictureInput current={background} {...getFieldProps("backgroundId", t("Background", "背景图"))} />
          </TwoColumns>
          {columns.length > 0 && (
            <TwoColumns>
              <NativeSelect
                data={labelOptions}
                {...getFieldProps(
                  "labelColumn",
                  t("Show beside each name", "姓名旁显示"),
                  t("Tells namesakes apart.", "用于区分重名的人。"),
                )}
              />
              <NativeSelect
                data={labelOptions}
                {...getFieldProps(
                  "secondLabelColumn",
                  t("And also", "同时显示"),
                  t("Two in all, counting the ID.", "含编号在内最多两项。"),
                )}
              />
            </TwoColumns>
          )}
          <Checkbox
            {...getFieldProps(
              "refInLabel",
              t("Show each winner's ID", "显示中奖者的编号"),
              t("Anybody who can watch the board sees it in full.", "能观看大屏的人都会看到完整编号。"),
            )}
          />
          <Checkbox {...getFieldProps("maskNames", t("Show only part of each name", "隐藏部分姓名"))} />
        </>
      )}
      onSubmit={(_values, _key, getChanges) =>
        mutateAndRefetch(UpdateActivityDocument, { ...getChanges(), activityId: id })
      }
      onDone={() => notifySuccess(t("Saved. Open boards follow at once.", "已保存，已打开的大屏会立即更新。"))}
    />
  );
}

/** Creates an API key with only the HOST scope, so that the admin token is never sent to a phone or a projector. */
function openPairHostForm({ id, boardKey }: ActivityFragment, publicUrl: string) {
  // A retry must repeat its input, so the expiry is computed once for each idempotency key.
  const expiryByKey = new Map<string, string>();
  openForm({
    title: pairHostLabel,
    text: t(
      "The host can roll, draw and replace winners, in this activity only. They see no contact details and change no settings. You can revoke this under API keys.",
      "主持人仅可在本活动中滚动、抽奖和补抽，但看不到联系方式，也不能修改设置。可随时在“API 密钥”中撤销。",
    ),
    initialValues: { name: t("Host's phone", "主持人手机"), hours: 12, canVoid: false, canAddSurprise: false },
    renderFields: ({ getFieldProps }) => (
      <>
        <TwoColumns>
          <TextInput required data-autofocus {...getFieldProps("name", t("Who holds it", "持有人"))} />
          <IntegerInput
            required
            min={1}
            max={720}
            {...getFieldProps("hours", t("Hours that it lasts", "有效小时数"))}
          />
        </TwoColumns>
        <Checkbox {...getFieldProps("canVoid", t("May void the last draw", "允许作废上一轮"))} />
        <Checkbox {...getFieldProps("canAddSurprise", t("May add a surprise prize", "允许临时加奖"))} />
      </>
    ),
    submitLabel: t("Pair", "连接"),
    onSubmit: async ({ name, hours, ...permissions }, idempotencyKey) => {
      const expiresAt = expiryByKey.get(idempotencyKey) ?? getInstantAfterHours(hours);
      expiryByKey.set(idempotencyKey, expiresAt);
      const { secret } = await runMutation(CreateApiKeyDocument, {
        name,
        scopes: ["HOST"],
        pairing: { activityId: id, ...permissions },
        expiresAt,
        idempotencyKey,
      });
      if (!secret) {
        showSecret(pairHostLabel, secret);
        return;
      }
      const tokenFragment = `#token=${secret}`;
      openDialog(
        {
          title: pairHostLabel,
          text: t(
            "Whoever has this link can draw, so keep it off the projector.",
            "持有此链接即可抽奖，请勿投到大屏上。",
          ),
        },
        () => (
          <>
            <QrLink label={t("Remote link", "遥控器链接")} url={`${publicUrl}/remote/${id}${tokenFragment}`} />
            <Group justify="space-between">
              <Anchor href={withBasePath(`/remote/${id}${tokenFragment}`)} target="_blank" size="sm">
                {t("Open the remote here", "在本机打开遥控器")}
              </Anchor>
              <Anchor href={withBasePath(`/board/${boardKey}${tokenFragment}`)} target="_blank" size="sm">
                {t("Open the host's screen", "打开主持人大屏")}
              </Anchor>
            </Group>
          </>
        ),
      );
    },
  });
}

function confirmRotateLink(activityId: string) {
  openConfirmation({
    title: rotateLinkLabel,
    text: t(
      "Every board that is open now is cut off, until it is given the new link.",
      "所有已打开的大屏都会断开，需改用新链接。",
    ),
    submitLabel: rotateLinkLabel,
    onSubmit: (_values, idempotencyKey) => mutateAndRefetch(RotateBoardKeyDocument, { activityId, idempotencyKey }),
  });
}
