import {
  CalendarSync,
  ChartColumn,
  ChartLine,
  Contact,
  FerrisWheel,
  Gift,
  KeyRound,
  ListChecks,
  Mail,
  MailWarning,
  Megaphone,
  PackageCheck,
  Palette,
  PartyPopper,
  ScrollText,
  ShieldCheck,
  ShoppingBag,
  SlidersHorizontal,
  TrendingUp,
  Users,
  UsersRound,
  Webhook,
  type LucideIcon,
} from "lucide-react";
import { lazy, type ComponentType } from "react";
import {
  ActivitiesDocument,
  ApiKeysDocument,
  AuditLogDocument,
  CampaignsDocument,
  CohortCountDocument,
  DeadLettersDocument,
  HandOversDocument,
  HeadCountsDocument,
  MembersDocument,
  MultipliersDocument,
  NotificationsDocument,
  PeopleDocument,
  PersonalDataDocument,
  PointsReportDocument,
  PrizesDocument,
  RulesDocument,
  SeriesListDocument,
  ShopItemsDocument,
  TasksDocument,
  UpdateBrandingDocument,
  WebhooksDocument,
  WheelsDocument,
} from "./generated";
import { t, type Requirement } from "./kit";

/** Each page is a separate bundle, loaded on first use. */
export const routes: [path: string, page: ComponentType][] = [
  ["/activities", lazy(() => import("./draws/Activities"))],
  ["/activities/:id/:tab?", lazy(() => import("./draws/Activity"))],
  ["/series", lazy(() => import("./series/SeriesList"))],
  ["/series/:id", lazy(() => import("./series/Series"))],
  ["/prizes", lazy(() => import("./draws/Prizes"))],
  ["/hand-over", lazy(() => import("./gifts/HandOvers"))],
  ["/people", lazy(() => import("./draws/People"))],
  ["/insights", lazy(() => import("./checkins/Insights"))],
  ["/reports/:tab?", lazy(() => import("./reports/Reports"))],
  ["/members", lazy(() => import("./checkins/Members"))],
  ["/members/view", lazy(() => import("./checkins/Member"))],
  ["/rules", lazy(() => import("./checkins/Rules"))],
  ["/tasks", lazy(() => import("./checkins/Tasks"))],
  ["/multipliers", lazy(() => import("./checkins/Multipliers"))],
  ["/campaigns", lazy(() => import("./checkins/Campaigns"))],
  ["/wheels", lazy(() => import("./wheels/Wheels"))],
  ["/wheels/:id/:tab?", lazy(() => import("./wheels/Wheel"))],
  ["/shop", lazy(() => import("./shop/Shop"))],
  ["/cohorts", lazy(() => import("./checkins/Cohorts"))],
  ["/branding", lazy(() => import("./system/Branding"))],
  ["/notifications", lazy(() => import("./system/Notifications"))],
  ["/webhooks", lazy(() => import("./system/Webhooks"))],
  ["/dead-letters", lazy(() => import("./system/DeadLetters"))],
  ["/keys", lazy(() => import("./system/ApiKeys"))],
  ["/audit", lazy(() => import("./system/AuditLog"))],
  ["/privacy", lazy(() => import("./privacy/Privacy"))],
];

interface MenuLink {
  path: string;
  icon: LucideIcon;
  label: string;
  /** The page's query. A viewer who may not run it gets neither the link nor the route. */
  requires: Requirement;
}

export const menu: { heading: string; links: MenuLink[] }[] = [
  {
    heading: t("Draws", "抽奖"),
    links: [
      { path: "/activities", icon: PartyPopper, label: t("Activities", "抽奖活动"), requires: ActivitiesDocument },
      { path: "/series", icon: CalendarSync, label: t("Draw series", "定期抽奖"), requires: SeriesListDocument },
      { path: "/prizes", icon: Gift, label: t("Prizes", "奖品"), requires: PrizesDocument },
      { path: "/hand-over", icon: PackageCheck, label: t("Hand-over", "奖品发放"), requires: HandOversDocument },
      { path: "/people", icon: Contact, label: t("People", "通讯录"), requires: PeopleDocument },
    ],
  },
  {
    heading: t("Check-ins", "签到"),
    links: [
      { path: "/insights", icon: ChartColumn, label: t("Insights", "数据"), requires: HeadCountsDocument },
      { path: "/reports", icon: ChartLine, label: t("Reports", "报表"), requires: PointsReportDocument },
      { path: "/members", icon: Users, label: t("Members", "会员"), requires: MembersDocument },
      { path: "/rules", icon: SlidersHorizontal, label: t("Rules", "规则"), requires: RulesDocument },
      { path: "/tasks", icon: ListChecks, label: t("Tasks", "任务"), requires: TasksDocument },
      { path: "/multipliers", icon: TrendingUp, label: t("Multipliers", "积分加倍"), requires: MultipliersDocument },
      { path: "/campaigns", icon: Megaphone, label: t("Campaigns", "签到活动"), requires: CampaignsDocument },
      { path: "/wheels", icon: FerrisWheel, label: t("Wheels", "转盘"), requires: WheelsDocument },
      { path: "/shop", icon: ShoppingBag, label: t("Shop", "积分商城"), requires: ShopItemsDocument },
      { path: "/cohorts", icon: UsersRound, label: t("Cohorts", "人群"), requires: CohortCountDocument },
    ],
  },
  {
    heading: t("System", "系统"),
    links: [
      { path: "/branding", icon: Palette, label: t("Branding", "品牌"), requires: UpdateBrandingDocument },
      { path: "/notifications", icon: Mail, label: t("Notifications", "通知"), requires: NotificationsDocument },
      { path: "/webhooks", icon: Webhook, label: t("Webhooks", "Webhook"), requires: WebhooksDocument },
      { path: "/dead-letters", icon: MailWarning, label: t("Dead letters", "死信"), requires: DeadLettersDocument },
      { path: "/keys", icon: KeyRound, label: t("API keys", "API 密钥"), requires: ApiKeysDocument },
      { path: "/audit", icon: ScrollText, label: t("Audit log", "审计日志"), requires: AuditLogDocument },
      { path: "/privacy", icon: ShieldCheck, label: t("Privacy", "隐私"), requires: PersonalDataDocument },
    ],
  },
];
