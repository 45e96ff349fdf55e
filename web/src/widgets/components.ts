/** Maps each tag name to the function that imports its component. */
export const componentLoaders = {
  "luckyday-check-in": async () => (await import("@luckyday/react/check-in")).CheckIn,
  "luckyday-shop": async () => (await import("@luckyday/react/shop")).Shop,
  "luckyday-wheel": async () => (await import("@luckyday/react/wheel")).Wheel,
  "luckyday-leaderboard": async () => (await import("@luckyday/react/leaderboard")).Leaderboard,
  "luckyday-draw-series": async () => (await import("@luckyday/react/draw-series")).DrawSeries,
  "luckyday-rewards": async () => (await import("@luckyday/react/rewards")).Rewards,
};
