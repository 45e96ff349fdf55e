import { formatDate, formatInstant, formatNumber, selectCatalog } from "./i18n";

/** The part of a UserError, or of a top-level error's extensions, that a page words. */
export interface ErrorReason {
  reason: string;
  parameters?: { name: string; value: string }[] | null;
}

type Wordings = Record<string, Record<"en" | "zh", string>>;

const wordings: Wordings = {};

/** Makes the reasons in files, the result of an eager import.meta.glob, available to formatUserError. */
export const addWordings = (files: Record<string, unknown>) => void Object.assign(wordings, ...Object.values(files));

// A Go test in apperror checks that the files in ./messages cover every reason that the server sends.
// To keep the phone pages small, each other file is added by the pages and sections that can receive its reasons.
addWordings(import.meta.glob("./messages/{commands,common,suspension}.json", { eager: true, import: "default" }));

// A page that stays open across an upgrade may receive a reason that it has no wording for.
const fallbackWording = {
  en: "That didn't work. Reload the page and try again.",
  zh: "操作未成功，请刷新页面后重试。",
};

/** The parameters that are quantities. Others, such as an id or a year, may be digits but get no separators. */
const quantityNamePattern = /^(min|max|length|required|balance|remaining)$|count$|price$/i;

function formatParameter(name: string, value: string) {
  if (quantityNamePattern.test(name)) return formatNumber(Number(value));
  if (/^(date|today|earliest|latest)$/.test(name)) return formatDate(value);
  return name.endsWith("At") ? formatInstant(value) : value;
}

/** Replaces each {name} in template with its formatted value. */
export const fillTemplate = (template: string, getValue: (name: string) => string | undefined) =>
  template.replace(/\{(\w+)\}/g, (_, name: string) => formatParameter(name, getValue(name) ?? ""));

/** Returns the text of a user error in the page's language. */
export function formatUserError({ reason, parameters }: ErrorReason) {
  const { en, zh } = wordings[reason] ?? fallbackWording;
  return fillTemplate(selectCatalog(en, zh), (name) => parameters?.find((parameter) => parameter.name === name)?.value);
}
