import { createTheme } from "@mantine/core";

/** The design tokens of every page. Text and filled buttons have a contrast ratio of at least 4.5:1. */
export const theme = createTheme({
  primaryColor: "brand",
  primaryShade: 6,
  colors: {
    // prettier-ignore
    brand: ["#f4f0ff", "#e6ddff", "#cdbbfb", "#b197f5", "#9674ee", "#7a52e4", "#5b34d6", "#4c28b9", "#3d1f97", "#2a156c"],
  },
  black: "#1d1733",
  defaultRadius: "md",
  // System fonts only: a Chinese web font would be larger than the whole app.
  fontFamily: 'system-ui, "Segoe UI", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif',
  headings: { fontWeight: "750" },
  respectReducedMotion: true,
});
