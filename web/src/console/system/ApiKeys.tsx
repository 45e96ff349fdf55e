import { TextInput } from "@mantine/core";
import { formatInstant } from "../../shared/i18n";
import {
  ApiKeysDocument,
  CreateApiKeyDocument,
  RevokeApiKeyDocument,
  type ApiKeyFragment,
  type ApiKeyScope,
} from "../generated";
import {
  commonLabels,
  EnumCheckboxes,
  joinParts,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  Page,
  PagedTable,
  Panel,
  showSecret,
  StatusBadge,
  t,
  toInstant,
  type StatusVariant,
} from "../kit";

const scopeLabels: Record<ApiKeyScope, string> = {
  POINTS: t("Points and tasks", "积分与任务"),
  CHECK_INS: t("Check-ins, freezes and profiles", "签到、保签卡与会员资料"),
  HOST: t("Hosting draws", "主持抽奖"),
  READ_ONLY: t("Reading the console", "只读访问控制台"),
  SUPPORT: t("Supporting members and winners", "会员与中奖者客服"),
  GROWTH: t("Managing rules, promotions and draw series", "管理规则、运营活动和定期抽奖"),
  ADMIN: t("Everything", "全部权限"),
};

const newKeyLabel = t("New key", "新建密钥");
const scopesLabel = t("Allows", "权限");
const expiresLabel = t("Expires", "过期时间");
const revokeLabel = t("Revoke", "撤销");

function getKeyStatus({ revokedAt, expiresAt }: ApiKeyFragment): [string, StatusVariant] {
  if (revokedAt) return [t("Revoked", "已撤销"), "neutral"];
  if (expiresAt && Date.parse(expiresAt) < Date.now()) return [t("Expired", "已过期"), "neutral"];
  return [t("Active", "有效"), "success"];
}

export default function ApiKeys() {
  return (
    <Page
      title={t("API keys", "API 密钥")}
      description={t("Credentials for backends, staff and hosts' phones.", "供后端、工作人员和主持人手机使用的凭据。")}
      actions={[{ label: newKeyLabel, requires: CreateApiKeyDocument, run: openCreateForm }]}
    >
      <Panel>
        <PagedTable
          query={ApiKeysDocument}
          variables={{}}
          selectConnection={(data) => data.apiKeys}
          emptyText={t(
            "No keys yet. Make one for each backend or person, so that you can revoke it alone.",
            "还没有密钥。建议为每个后端或人员单独创建，便于分别撤销。",
          )}
          columns={[
            [commonLabels.name, (apiKey) => apiKey.name],
            [scopesLabel, (apiKey) => joinParts(...apiKey.scopes.map((scope) => scopeLabels[scope]))],
            [commonLabels.status, (apiKey) => <StatusBadge status={getKeyStatus(apiKey)} />],
            [t("Created", "创建时间"), (apiKey) => formatInstant(apiKey.createdAt)],
            [expiresLabel, ({ expiresAt }) => (expiresAt ? formatInstant(expiresAt) : t("Never", "永不"))],
          ]}
          actions={(apiKey) => [
            !apiKey.revokedAt && {
              label: revokeLabel,
              danger: true,
              requires: RevokeApiKeyDocument,
              run: () => confirmRevoke(apiKey),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

function openCreateForm() {
  openForm({
    title: newKeyLabel,
    initialValues: { name: "", scopes: [] as ApiKeyScope[], expiresAt: "" },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput
          required
          data-autofocus
          {...getFieldProps("name", commonLabels.name, t("Who or what will hold it.", "由谁或哪个系统持有。"))}
        />
        <EnumCheckboxes required labels={scopeLabels} {...getFieldProps("scopes", scopesLabel)} />
        <TextInput
          type="datetime-local"
          {...getFieldProps("expiresAt", expiresLabel, t("Leave it empty for never.", "留空则永不过期。"))}
        />
      </>
    ),
    submitLabel: t("Create", "创建"),
    onSubmit: async (values, idempotencyKey) => {
      const { secret } = await mutateAndRefetch(CreateApiKeyDocument, {
        ...values,
        expiresAt: toInstant(values.expiresAt),
        idempotencyKey,
      });
      showSecret(values.name, secret);
    },
  });
}

function confirmRevoke({ id, name }: ApiKeyFragment) {
  openConfirmation({
    title: t(`Revoke ${name}?`, `撤销“${name}”？`),
    text: t("Whatever uses it is cut off at once. This can't be undone.", "使用它的连接会立即断开。此操作无法撤销。"),
    submitLabel: revokeLabel,
    onSubmit: () => mutateAndRefetch(RevokeApiKeyDocument, { apiKeyId: id }),
  });
}
