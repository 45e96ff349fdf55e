import type { Size } from "../cardLayout";

/** A rectangle in pixels, relative to the canvas. */
export interface Rect extends Size {
  x: number;
  y: number;
}

/** A tile's width divided by its height. */
export const tileAspect = 2.5;

const minRowCount = 12;
const maxRowCount = 120;
const gapRatio = 0.12;

const overlaps = (a: Rect, b: Rect) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function createGrid(rowCount: number, area: Size, cutouts: Rect[]) {
  const rowHeight = area.height / rowCount;
  const columnCount = Math.max(Math.round(area.width / (rowHeight * tileAspect)), 1);
  const columnWidth = area.width / columnCount;
  const gap = Math.max(rowHeight * gapRatio, 2);
  return Array.from({ length: rowCount * columnCount }, (_, index) => ({
    x: Math.round((index % columnCount) * columnWidth + gap / 2),
    y: Math.round(Math.floor(index / columnCount) * rowHeight + gap / 2),
    width: Math.round(columnWidth - gap),
    height: Math.round(rowHeight - gap),
  })).filter((cell) => !cutouts.some((cutout) => overlaps(cell, cutout)));
}

/** Returns the coarsest grid with at least count cells outside cutouts, ordered from the centre outwards. */
export function computeWallCells(count: number, area: Size, cutouts: Rect[]): Rect[] {
  let cells: Rect[] = [];
  for (let rowCount = minRowCount; rowCount <= maxRowCount && cells.length < Math.max(count, 1); rowCount++) {
    cells = createGrid(rowCount, area, cutouts);
  }
  const getDistance = ({ x, y, width, height }: Rect) =>
    Math.hypot((x + width / 2) / area.width - 0.5, (y + height / 2) / area.height - 0.5);
  return cells.sort((a, b) => getDistance(a) - getDistance(b));
}
