import { FerrisWheel, Gift, ShoppingBag, Trophy, Ticket, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { selectCatalog } from "../shared/i18n";
import { createLazySection } from "../shared/lazySection";
import type { SectionUsageQuery } from "./generated";

/** A component of @luckyday/react that the member page loads when it is opened, at /me?section=ID. */
export interface Section {
  id: string;
  label: string;
  icon: LucideIcon;
  /** Whether the navigation lists the section. Add the fields that it reads to sections.graphql. */
  isUsed: (usage: SectionUsageQuery) => boolean;
  /** Whether the section has two columns on a large viewport. */
  isWide?: boolean;
  Component: ComponentType;
}

export const sections: Section[] = [
  {
    id: "wheel",
    label: selectCatalog<string>("Wheel", "转盘"),
    icon: FerrisWheel,
    isUsed: ({ me }) => me.wheels.length > 0 || me.lastSpin.nodes.length > 0,
    isWide: true,
    Component: createLazySection(async () => ({ default: (await import("@luckyday/react/wheel")).Wheel })),
  },
  {
    id: "shop",
    label: selectCatalog<string>("Shop", "兑换"),
    icon: ShoppingBag,
    isUsed: ({ rules, entryOffers, shopOffers }) =>
      rules.freezePrice > 0 || entryOffers.nodes.length > 0 || shopOffers.nodes.length > 0,
    Component: createLazySection(async () => ({ default: (await import("@luckyday/react/shop")).Shop })),
  },
  {
    id: "leaderboard",
    label: selectCatalog<string>("Ranking", "排行"),
    icon: Trophy,
    isUsed: () => true,
    Component: createLazySection(async () => ({ default: (await import("@luckyday/react/leaderboard")).Leaderboard })),
  },
  {
    id: "draws",
    label: selectCatalog<string>("Draws", "抽奖"),
    icon: Ticket,
    isUsed: ({ hasDrawSeries }) => hasDrawSeries,
    Component: createLazySection(async () => ({ default: (await import("@luckyday/react/draw-series")).DrawSeries })),
  },
  {
    id: "rewards",
    label: selectCatalog<string>("Rewards", "奖励"),
    icon: Gift,
    isUsed: ({ me }) => me.awards.nodes.length > 0,
    Component: createLazySection(async () => ({ default: (await import("@luckyday/react/rewards")).Rewards })),
  },
];
