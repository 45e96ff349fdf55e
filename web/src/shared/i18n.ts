import { localStore } from "./storage";

const storageKey = "luckyday.language";

const matchLanguage = (tag: string) => (/^zh\b/i.test(tag) ? "zh-CN" : "en");

/** The page's language. It starts as the stored preference if there is one, otherwise as the browser's. */
export let language: "en" | "zh-CN" = matchLanguage(
  typeof window === "undefined" ? "en" : (localStore.getItem(storageKey) ?? navigator.language),
);

/** Sets language to the closest match of the BCP 47 tag. It renders nothing. */
export function setLanguage(tag: string) {
  language = matchLanguage(tag);
}

/**
 * Returns the catalog for the page's language. The properties of an object follow setLanguage. chinese must have the
 * type of english, so a missing key does not compile.
 */
export function selectCatalog<Texts>(english: Texts, chinese: NoInfer<Texts>): Texts {
  const getCatalog = () => (language === "en" ? english : chinese);
  if (typeof english !== "object" || english === null) return getCatalog();
  return new Proxy(english, { get: (_, key) => getCatalog()[key as keyof Texts] });
}

/** Stores the other language as the preference for all pages of this origin, and reloads. */
export function switchLanguage() {
  localStore.setItem(storageKey, language === "en" ? "zh-CN" : "en");
  location.reload();
}

/** Formats value with the language's separators. */
export const formatNumber = (value: number) => value.toLocaleString(language);

/** Formats instant in the browser's time zone. */
export const formatInstant = (instant: string) =>
  new Date(instant).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

/** Formats a Date or Month scalar. They have no time zone, so UTC is used to avoid shifting the day. */
export const formatDate = (date: string, options: Intl.DateTimeFormatOptions = { dateStyle: "medium" }) =>
  new Date(date).toLocaleDateString(language, { ...options, timeZone: "UTC" });

/** Formats count with an English noun: "1 seat", "3 seats". */
export const formatCount = (count: number, singular: string, plural = `${singular}s`) =>
  `${formatNumber(count)} ${count === 1 ? singular : plural}`;
