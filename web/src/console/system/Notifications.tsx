import { Alert, Checkbox, Group, NativeSelect, Text, Textarea, TextInput } from "@mantine/core";
import { formatInstant } from "../../shared/i18n";
import { formatUserError } from "../../shared/messages";
import {
  NotificationsDocument,
  ResetMessageTemplateDocument,
  UpdateMessageTemplateDocument,
  UpdateNotificationSettingsDocument,
  type Language,
  type NotificationsQuery,
  type Occasion,
  type TemplateFragment,
} from "../generated";
import {
  commonLabels,
  DataTable,
  DetailText,
  fetchQuery,
  Form,
  IntegerInput,
  joinParts,
  mutateAndRefetch,
  notifySuccess,
  openConfirmation,
  openForm,
  Page,
  Panel,
  pollIntervalMs,
  QueryFallback,
  StatusBadge,
  t,
  toSelectOptions,
  TwoColumns,
  useSite,
  useUncachedQuery,
} from "../kit";
import { channelLabels } from "./labels";

const languageLabels: Record<Language, string> = { EN: "English", ZH: "简体中文" };
const occasionLabels: Record<Occasion, string> = {
  WIN: t("Win", "中奖通知"),
  ORDER_CANCELLED: t("Shop order cancelled", "订单取消"),
  WIN_VOIDED: t("Correction after a voided draw", "抽奖作废更正"),
  AWARD: t("Prize given", "获得奖品"),
  CODE_READY: t("Code ready", "兑换码到账"),
  STREAK_REMINDER: t("Streak reminder", "连签提醒"),
};

const formatTemplateName = ({ occasion, channel, language, linkFree }: TemplateFragment) =>
  joinParts(
    occasionLabels[occasion],
    channelLabels[channel],
    languageLabels[language],
    linkFree && t("to mainland China, where links are not delivered", "发往中国大陆（含链接无法送达）"),
  );
const resetLabel = t("Reset", "恢复默认");

export default function Notifications() {
  const { data, error } = useUncachedQuery(NotificationsDocument, {}, pollIntervalMs);
  return (
    <Page
      title={t("Notifications", "通知")}
      description={t("How winners and members are told things.", "如何通知中奖者和会员。")}
    >
      {data ? (
        <>
          {data.channelPauses.map(({ channel, retryAt, cause }) => (
            <Alert
              key={channel}
              color="yellow"
              title={t(`${channelLabels[channel]} is paused`, `${channelLabels[channel]}已暂停发送`)}
            >
              {formatUserError(cause)}{" "}
              {t(
                `Messages are kept. The next try is at ${formatInstant(retryAt)}.`,
                `消息会保留，将于 ${formatInstant(retryAt)} 重试。`,
              )}
            </Alert>
          ))}
          <Settings {...data.notificationSettings} />
          <Panel title={t("Wording", "消息模板")}>
            <DataTable
              rows={data.messageTemplates}
              emptyText=""
              columns={[
                [
                  t("Message", "消息"),
                  (template) => (
                    <DetailText detail={template.edited && t("Edited", "已修改")}>
                      {formatTemplateName(template)}
                    </DetailText>
                  ),
                ],
                [
                  t("Text", "内容"),
                  ({ subject, body }) => (
                    <DetailText
                      detail={
                        <Text inherit lineClamp={2}>
                          {body}
                        </Text>
                      }
                    >
                      {subject}
                    </DetailText>
                  ),
                ],
              ]}
              actions={(template) => [
                {
                  label: commonLabels.edit,
                  requires: UpdateMessageTemplateDocument,
                  run: () => openTemplateForm(template),
                },
                template.edited && {
                  label: resetLabel,
                  danger: true,
                  requires: ResetMessageTemplateDocument,
                  run: () => confirmReset(template),
                },
              ]}
            />
          </Panel>
        </>
      ) : (
        <QueryFallback error={error} />
      )}
    </Page>
  );
}

function Settings({
  language,
  reminderHours,
  expiryNoticeDays,
  sendFromSandbox,
  sendForRehearsals,
  channels: configuredChannels,
}: NotificationsQuery["notificationSettings"]) {
  const { sandbox } = useSite();
  return (
    <Panel
      title={t("Settings", "设置")}
      description={t(
        "Email and SMS are set up with the server's SMTP and Twilio options: see “luckyday serve --help”.",
        "邮件和短信通过服务器的 SMTP 与 Twilio 参数开启，详见“luckyday serve --help”。",
      )}
    >
      <Group gap="xs">
        {toSelectOptions(channelLabels).map(({ value, label }) => (
          <StatusBadge
            key={value}
            status={
              configuredChannels.some((channel) => channel === value)
                ? [t(`${label}: set up`, `${label}：已配置`), "success"]
                : [t(`${label}: not set up`, `${label}：未配置`), "neutral"]
            }
          />
        ))}
      </Group>
      <Form
        requires={UpdateNotificationSettingsDocument}
        initialValues={{ language, reminderHours, expiryNoticeDays, sendFromSandbox, sendForRehearsals }}
        renderFields={({ getFieldProps }) => (
          <>
            <TwoColumns>
              <NativeSelect
                data={toSelectOptions(languageLabels)}
                {...getFieldProps(
                  "language",
                  t("Language", "语言"),
                  t("For those who have not chosen their own.", "用于未选择语言的人。"),
                )}
              />
              <IntegerInput
                required
                min={0}
                {...getFieldProps(
                  "reminderHours",
                  t("Remind this many hours before a streak ends", "连签中断前几小时提醒"),
                )}
              />
              <IntegerInput
                required
                min={1}
                {...getFieldProps(
                  "expiryNoticeDays",
                  t("Tell webhooks this many days before points expire", "积分过期前几天通知 Webhook"),
                )}
              />
            </TwoColumns>
            <Checkbox
              {...getFieldProps(
                "sendForRehearsals",
                t("Rehearsals reach people and webhooks", "彩排也发送通知和 Webhook"),
              )}
            />
            {sandbox && (
              <Checkbox
                {...getFieldProps(
                  "sendFromSandbox",
                  t("This sandbox sends real email and SMS", "沙盒真实发送邮件和短信"),
                )}
              />
            )}
          </>
        )}
        onSubmit={(_values, _key, getChanges) => mutateAndRefetch(UpdateNotificationSettingsDocument, getChanges())}
        onDone={() => notifySuccess(t("Saved.", "已保存。"))}
      />
    </Panel>
  );
}

function openTemplateForm(template: TemplateFragment) {
  const { id, channel, subject, body, placeholders } = template;
  openForm({
    title: formatTemplateName(template),
    size: "lg",
    initialValues: { subject, body },
    renderFields: ({ getFieldProps }) => (
      <>
        {channel !== "SMS" && <TextInput required data-autofocus {...getFieldProps("subject", t("Subject", "标题"))} />}
        <Textarea
          required
          minRows={5}
          {...getFieldProps("body", t("Text", "正文"), t("It can contain ", "可用占位符：") + placeholders.join(" "))}
        />
      </>
    ),
    onSubmit: async (_values, _key, getChanges) => {
      // The mutation replaces both fields, so an unchanged one is sent with its latest value.
      const { messageTemplates } = await fetchQuery(NotificationsDocument, {});
      const latest = messageTemplates.find((candidate) => candidate.id === id) ?? template;
      await mutateAndRefetch(UpdateMessageTemplateDocument, {
        subject: latest.subject,
        body: latest.body,
        ...getChanges(),
        templateId: id,
      });
    },
  });
}

function confirmReset(template: TemplateFragment) {
  openConfirmation({
    title: formatTemplateName(template),
    text: t("The built-in wording comes back, and yours is lost.", "将恢复内置文案，你的修改会丢失。"),
    submitLabel: resetLabel,
    onSubmit: () => mutateAndRefetch(ResetMessageTemplateDocument, { templateId: template.id }),
  });
}
