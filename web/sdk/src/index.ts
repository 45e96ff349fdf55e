export * from "./board";
export * from "./check-in";
export * from "./core";
export * from "./draw-series";
export * from "./leaderboard";
export * from "./rewards";
export * from "./shop";
export * from "./wheel";
