import { theme } from "../../shared/theme";
import { measureWidthInEms } from "../cardLayout";
import type { Rect } from "./wallLayout";

/** One person on the wall. */
export interface Person {
  name: string;
  photoPath: string | null;
}

/** The colours of a tile. */
export interface TileStyle {
  fill: string;
  fillOpacity: number;
  text: string;
}

/** The tile styles of a theme. */
export interface Palette {
  regular: TileStyle[];
  highlight: TileStyle;
}

/** Reads the palette from the theme variables that element inherits. */
export function readPalette(element: Element): Palette {
  const style = getComputedStyle(element);
  const readColor = (name: string) => style.getPropertyValue(name).trim();
  const text = readColor("--text-color");
  return {
    regular: [
      { fill: readColor("--tile-color"), fillOpacity: 0.8, text },
      { fill: readColor("--tile-color"), fillOpacity: 0.5, text },
      { fill: readColor("--second-tile-color"), fillOpacity: 0.62, text },
      { fill: readColor("--tile-color"), fillOpacity: 0.34, text },
      { fill: readColor("--second-tile-color"), fillOpacity: 0.36, text },
    ],
    highlight: { fill: readColor("--accent"), fillOpacity: 1, text: readColor("--card-text-color") },
  };
}

/** Returns a pseudorandom number in [0, 1) that depends only on index. */
export const hashIndex = (index: number) => Math.abs(Math.sin(index * 12.9898 + 1) * 43758.5453) % 1;

/** Returns the regular style of the tile at index. */
export const selectTileStyle = ({ regular, highlight }: Palette, index: number) =>
  regular[Math.floor(hashIndex(index) * regular.length)] ?? highlight;

/** Returns a new canvas's context. */
export function createContext(canvas = document.createElement("canvas")) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the canvas has no 2D context");
  return context;
}

/** Splits name into two lines at the separator nearest to its middle, or returns it whole if it has none. */
function splitName(name: string) {
  const getImbalance = (index: number) => Math.abs(index - name.length / 2);
  const [index] = Array.from(name.matchAll(/[\s·-](?=.)/gu), (match) => match.index + 1).sort(
    (a, b) => getImbalance(a) - getImbalance(b),
  );
  return index ? [name.slice(0, index).trim(), name.slice(index)] : [name];
}

/** Paints a tile into rect. Without a name, it paints only the background. */
export function paintTile(
  context: CanvasRenderingContext2D,
  { x, y, width, height }: Rect,
  style: TileStyle,
  name?: string,
  photo?: ImageBitmap,
) {
  const cornerRadius = height * 0.18;
  context.globalAlpha = style.fillOpacity;
  context.fillStyle = style.fill;
  context.beginPath();
  context.roundRect(x, y, width, height, cornerRadius);
  context.fill();
  context.globalAlpha = 1;
  if (!name) return;

  const photoWidth = photo ? height * 0.86 : 0;
  if (photo) {
    const [margin, size] = [height * 0.1, height * 0.8];
    context.save();
    context.beginPath();
    context.roundRect(x + margin, y + margin, size, size, size / 2);
    context.clip();
    context.drawImage(photo, x + margin, y + margin, size, size);
    context.restore();
  }

  const textWidth = (width - photoWidth) * 0.9;
  const fitLines = (lines: string[]) => ({
    lines,
    size: Math.min(height * (lines.length > 1 ? 0.37 : 0.5), textWidth / Math.max(...lines.map(measureWidthInEms))),
  });
  const [oneLine, twoLines] = [fitLines([name]), fitLines(splitName(name))];
  const { lines, size } = twoLines.size > oneLine.size ? twoLines : oneLine;
  // Below this size, fillText condenses the name instead.
  const fontSize = Math.round(Math.max(size, height * 0.24));
  context.font = `600 ${fontSize}px ${theme.fontFamily ?? ""}`;
  context.fillStyle = style.text;
  context.textAlign = "center";
  context.textBaseline = "middle";
  for (const [index, line] of lines.entries()) {
    const offset = (index - (lines.length - 1) / 2) * fontSize * 1.12 + fontSize * 0.05;
    context.fillText(line, x + (width + photoWidth) / 2, y + height / 2 + offset, textWidth);
  }
}
