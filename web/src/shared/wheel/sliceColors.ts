// Each text colour has a contrast ratio of at least 4.5:1 with its fill.
const colorCycle = [
  { fill: "var(--mantine-color-brand-6)", text: "#fff" },
  { fill: "#fff6e0", text: "#2a156c" },
  { fill: "#cf2f7d", text: "#fff" },
  { fill: "#ffd166", text: "#3a2100" },
];
const oddSliceColors = { fill: "#0d7f86", text: "#fff" };
const unavailableColors = { fill: "#dcd8e6", text: "#57516e" };

export function getSliceColors(index: number, sliceCount: number, isUnavailable = false) {
  if (isUnavailable) return unavailableColors;
  // The last slice of an odd count is adjacent to the first, and would otherwise be too similar to it.
  if (sliceCount % 2 === 1 && index === sliceCount - 1) return oddSliceColors;
  return colorCycle[index % colorCycle.length] ?? oddSliceColors;
}
