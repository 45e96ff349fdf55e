import { theme } from "../shared/theme";

/** A size in pixels. */
export interface Size {
  width: number;
  height: number;
}

/** What a card must have room for. */
export interface CardContent {
  name: string;
  note?: string;
  photoPath?: string | null;
}

/** The measurements of one page of cards, in pixels. */
export interface GridLayout {
  gap: number;
  height: number;
  cards: { width: number; fontSize: number; noteSize: number }[];
}

const lineHeight = 1.15;
/** The smallest note, relative to the smallest name. */
const minNoteRatio = 0.72;
const maxColumnCount = 16;
const maxPageSize = 300;

const canvasContext = document.createElement("canvas").getContext("2d");
if (canvasContext) canvasContext.font = `750 100px ${theme.fontFamily ?? ""}`;
const widthCache = new Map<string, number>();

/** Returns the width of text in the cards' font. */
export function measureWidthInEms(text: string) {
  const width = widthCache.get(text) ?? (canvasContext?.measureText(text).width ?? 100 * text.length) / 100;
  if (widthCache.size > 50_000) widthCache.clear();
  widthCache.set(text, width);
  return width;
}

/** Returns the number of lines that segmentWidths occupy at lineWidth, using greedy wrapping as browsers do. */
function countLines(segmentWidths: number[], lineWidth: number) {
  let [lineCount, usedWidth] = [1, 0];
  for (const segmentWidth of segmentWidths) {
    if (usedWidth > 0 && usedWidth + segmentWidth > lineWidth) [lineCount, usedWidth] = [lineCount + 1, 0];
    usedWidth += segmentWidth;
  }
  return lineCount;
}

/** Returns the largest font size at which text fits width and height, on up to four lines. */
function computeFontSize(text: string, { width, height }: Size, minSize: number) {
  const textWidth = measureWidthInEms(text);
  const singleLineSize = Math.min(height / lineHeight, width / textWidth);
  if (singleLineSize >= height / 2 / lineHeight) return singleLineSize;
  // A line can break before any Han character.
  const segmentWidths = text.split(/(?<=[\s-])|(?=\p{Script=Han})/u).map(measureWidthInEms);
  const getSizeForLineCount = (lineCount: number) => {
    let lineWidth = Math.max(textWidth / lineCount, ...segmentWidths);
    while (lineWidth < textWidth && countLines(segmentWidths, lineWidth) > lineCount) lineWidth += 0.25;
    return Math.min(height / lineCount / lineHeight, width / lineWidth);
  };
  // Use an additional line only if it increases the font size by more than 15%, or reaches minSize.
  return [2, 3, 4]
    .map(getSizeForLineCount)
    .reduce(
      (bestSize, size) => (size > 1.15 * bestSize || (bestSize < minSize && size >= minSize) ? size : bestSize),
      singleLineSize,
    );
}

/** Returns the largest sizes of a card's texts. The ratios must match NameCards.module.css. */
function fitCard({ name, note, photoPath }: CardContent, { width, height }: Size, minFontSize: number) {
  const textWidth = width * 0.98 - height * (photoPath ? 1.2 : 0.3);
  return {
    fontSize: computeFontSize(name, { width: textWidth, height: height * (note ? 0.54 : 0.88) }, minFontSize),
    noteSize: note
      ? computeFontSize(note, { width: textWidth, height: height * 0.38 }, minFontSize * minNoteRatio)
      : Infinity,
  };
}

/** Returns spans, with the last card of a row widened over the columns that the next card is too wide for. */
function fillRows(spans: number[], columnCount: number) {
  let usedCount = 0;
  return spans.map((span, index) => {
    const freeCount = columnCount - (usedCount % columnCount) - span;
    const filledSpan = (spans[index + 1] ?? 0) > freeCount ? span + freeCount : span;
    usedCount += filledSpan;
    return filledSpan;
  });
}

/** Lays out cards on columnCount columns. A card whose texts would be too small spans several columns. */
function layOutColumns(cards: CardContent[], columnCount: number, area: Size, minFontSize: number) {
  const isDense = cards.length > 24;
  const gap = area.height * (isDense ? 0.01 : 0.025);
  const columnWidth = Math.floor((area.width - gap * (columnCount - 1)) / columnCount) - 1;
  const getWidth = (span: number) => (columnWidth + gap) * span - gap;
  const getHeight = (spans: number[]) => {
    const rowCount = countLines(spans, columnCount);
    return Math.min((area.height - gap * (rowCount - 1)) / rowCount, columnWidth * 0.42, area.height * 0.8);
  };
  const isLegible = ({ fontSize, noteSize }: ReturnType<typeof fitCard>) =>
    fontSize >= minFontSize && noteSize >= minFontSize * minNoteRatio;

  // Wider cards add rows, and lower rows need wider cards.
  let spans = cards.map(() => 1);
  let height = Infinity;
  while (getHeight(spans) < height) {
    height = getHeight(spans);
    if (height < minFontSize) return { score: 0 };
    spans = cards.map((card, index) => {
      let span = spans[index] ?? 1;
      while (span < columnCount && !isLegible(fitCard(card, { width: getWidth(span), height }, minFontSize))) span++;
      return span;
    });
  }
  const filledSpans = fillRows(spans, columnCount);
  const fitted = cards.map((card, index) => {
    const width = getWidth(filledSpans[index] ?? 1);
    return { width, ...fitCard(card, { width, height }, minFontSize) };
  });
  // A page on which many cards span columns looks ragged, so more pages are better.
  const spannedCount = spans.filter((span) => span > 1).length;
  if (spannedCount > Math.max(2, cards.length / 8) || !fitted.every(isLegible)) return { score: 0 };

  // Most cards share one font size. Only the fifth with the longest names is smaller.
  const sizes = fitted.map(({ fontSize }) => fontSize).sort((a, b) => a - b);
  const commonSize = Math.max(Math.min(sizes[Math.floor(sizes.length / 5)] ?? 0, height * 0.5), minFontSize);
  const maxNoteSize = Math.max(Math.min(commonSize * 0.55, area.height * 0.06), minFontSize * minNoteRatio);
  const layout: GridLayout = {
    gap,
    height,
    cards: fitted.map(({ width, fontSize, noteSize }) => ({
      width,
      fontSize: Math.min(fontSize, commonSize),
      noteSize: Math.min(noteSize, maxNoteSize),
    })),
  };
  // Prefer cards of equal width, and full rows.
  const spannedRatio = spannedCount / cards.length;
  return { layout, score: commonSize * (1 - spannedRatio / 2) * (cards.length % columnCount === 0 ? 1.08 : 1) };
}

/** Returns the layout with the largest names, or undefined if none keeps every name at minFontSize or larger. */
export function computeGridLayout(cards: CardContent[], area: Size, minFontSize: number) {
  const candidates = Array.from({ length: Math.min(cards.length, maxColumnCount) }, (_, index) =>
    layOutColumns(cards, index + 1, area, minFontSize),
  );
  return candidates.sort((a, b) => b.score - a.score)[0]?.layout;
}

/** Returns how many of cards to put on the first page, so that the pages are few, legible and about equally full. */
function findPageSize(cards: CardContent[], area: Size, minFontSize: number) {
  const fitsOnPage = (count: number) => computeGridLayout(cards.slice(0, count), area, minFontSize) !== undefined;
  if (cards.length <= maxPageSize && fitsOnPage(cards.length)) return cards.length;
  let [capacity, tooMany] = [1, Math.min(cards.length, maxPageSize)];
  while (tooMany - capacity > 1) {
    const middle = Math.floor((capacity + tooMany) / 2);
    if (fitsOnPage(middle)) capacity = middle;
    else tooMany = middle;
  }
  const evenSize = Math.ceil(cards.length / Math.ceil(cards.length / capacity));
  return fitsOnPage(evenSize) ? evenSize : capacity;
}

/** Returns the page of cards that begins at startIndex. Only one page is computed, as a draw may have hundreds. */
export function computePage(cards: CardContent[], startIndex: number, area: Size, minFontSize: number) {
  const remaining = cards.slice(startIndex);
  const pageCards = remaining.slice(0, findPageSize(remaining, area, minFontSize));
  // A name that is too long for a whole page is shown as large as it can be.
  const layout = computeGridLayout(pageCards, area, minFontSize) ?? computeGridLayout(pageCards, area, 0);
  return { endIndex: startIndex + pageCards.length, layout };
}
