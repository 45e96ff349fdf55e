import { selectCatalog } from "../shared/i18n";

export const t = selectCatalog(
  {
    title: "Daily check-in",
    home: "Check in",
    greeting: (name: string) => `Hello, ${name}`,
    dateInZone: (date: string, timeZone: string) => `${date} (${timeZone} time)`,
  },
  {
    title: "每日签到",
    home: "签到",
    greeting: (name) => `你好，${name}`,
    dateInZone: (date, timeZone) => `${date}（${timeZone} 时区）`,
  },
);
