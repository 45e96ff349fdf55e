import { formatCount, formatNumber, selectCatalog } from "../../../src/shared/i18n";

export const t = selectCatalog(
  {
    title: "Leaderboard",
    ownRank: (rank: number, total: number) => `You are number ${formatNumber(rank)} of ${formatNumber(total)}.`,
    unranked: "You aren't ranked yet. Sign in to get started.",
    empty: "Nobody is ranked yet.",
    anonymous: "Anonymous",
    you: "You",
    dayCount: (count: number) => formatCount(count, "day"),
    pointCount: (count: number) => formatCount(count, "point"),
    nameTitle: "Your name",
    nameLabel: "Display name",
    nameHint: "Other members see it on leaderboards and in draws. Leave it empty to stay anonymous.",
    maskedNameHint: (name: string) =>
      `On leaderboards, other members see you as “${name}”. Save a name to show it in full, or an empty one to be anonymous.`,
    save: "Save",
    saved: "Saved.",
  },
  {
    title: "排行榜",
    ownRank: (rank, total) => `你排在第 ${formatNumber(rank)} 名，共 ${formatNumber(total)} 人上榜。`,
    unranked: "你还没有上榜，先去签到吧。",
    empty: "还没有人上榜。",
    anonymous: "匿名会员",
    you: "我",
    dayCount: (count) => `${formatNumber(count)} 天`,
    pointCount: (count) => `${formatNumber(count)} 积分`,
    nameTitle: "我的昵称",
    nameLabel: "昵称",
    nameHint: "其他会员会在排行榜和抽奖中看到它。留空即可匿名。",
    maskedNameHint: (name) => `其他会员在排行榜上看到的是“${name}”。保存昵称后将完整显示，留空保存即可匿名。`,
    save: "保存",
    saved: "已保存。",
  },
);
