export { DrawSeries } from "./DrawSeries";
export type { SeriesProgressFragment as DrawSeriesProgress } from "./generated";
export { useDrawSeries } from "./useDrawSeries";
