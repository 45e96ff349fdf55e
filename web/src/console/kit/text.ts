import { selectCatalog } from "../../shared/i18n";

/** Selects the English or the Chinese text. Both are arguments at the call site, so neither can be omitted. */
export const t = selectCatalog<string>;

/** Converts an enum's labels to the options of a select. */
export const toSelectOptions = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

/** Joins the non-empty parts with a middle dot. */
export const joinParts = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(" · ");

/** Labels shared by several pages. */
export const commonLabels = {
  name: t("Name", "名称"),
  personName: t("Name", "姓名"),
  title: t("Title", "标题"),
  description: t("Description", "说明"),
  email: t("Email", "邮箱"),
  phone: t("Phone", "电话"),
  contact: t("Contact", "联系方式"),
  status: t("Status", "状态"),
  reason: t("Reason", "原因"),
  time: t("When", "时间"),
  from: t("From", "开始日期"),
  to: t("To", "结束日期"),
  points: t("Points", "积分"),
  prize: t("Prize", "奖品"),
  tier: t("Tier", "奖项"),
  add: t("Add", "添加"),
  edit: t("Edit", "编辑"),
  delete: t("Delete", "删除"),
  remove: t("Remove", "移除"),
  details: t("Details", "详情"),
  irreversible: t("This can't be undone.", "此操作无法撤销。"),
};

/** The encodings offered for a text file, by WHATWG label. */
export const encodingLabels = {
  "": "UTF-8",
  gb18030: t("Simplified Chinese (GBK)", "简体中文（GBK）"),
  big5: t("Traditional Chinese (Big5)", "繁体中文（Big5）"),
  shift_jis: t("Japanese (Shift JIS)", "日文（Shift JIS）"),
  "euc-kr": t("Korean (EUC-KR)", "韩文（EUC-KR）"),
  "windows-1252": t("Western European", "西欧"),
  "windows-1250": t("Central European", "中欧"),
  "windows-1251": t("Cyrillic", "西里尔"),
};
