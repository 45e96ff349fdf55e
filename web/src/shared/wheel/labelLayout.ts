import { theme } from "../theme";
import { faceRadius, hubRadius } from "./geometry";

/** The lines of a label on a slice that is centred on the pointer. */
export interface LabelLayout {
  fontSize: number;
  /** Whether lines run from the rim to the hub. Their coordinates are then in a frame rotated by 90 degrees. */
  isRadial: boolean;
  lines: { text: string; x: number; y: number }[];
}

interface LineBox {
  x: number;
  y: number;
  maxLength: number;
}

export const labelFontWeight = 700;
export const labelFontFamily = theme.fontFamily ?? "";
const minFontSize = 12;
const lineHeight = 1.15;
const maxTangentialSliceCount = 8;
const maxTextRadius = faceRadius - 12;
const minTextRadius = hubRadius + 7;
const edgePadding = 2;

const graphemeSegmenter = new Intl.Segmenter();
const splitGraphemes = (text: string) => Array.from(graphemeSegmenter.segment(text), ({ segment }) => segment);

const wordSegmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** Splits text at the positions where a line may break. Punctuation and symbols stay with their word. */
function splitWords(text: string) {
  const words: string[] = [];
  for (const { segment } of wordSegmenter.segment(text)) {
    const previous = words.at(-1) ?? " ";
    const isHanBoundary = /\p{sc=Han}$|[，、：）]$/u.test(previous) || /^\p{sc=Han}/u.test(segment);
    const isWordStart = /^[\p{L}\p{N}\p{Ps}]/u.test(segment) && !/\p{Ps}$/u.test(previous);
    const canBreak = /[\s-]$/.test(previous) || (isHanBoundary && isWordStart);
    words.push(canBreak ? segment : `${words.pop() ?? ""}${segment}`);
  }
  return words;
}

// Server-side rendering has no document, and draws no wheel.
const canvasContext = typeof document === "undefined" ? null : document.createElement("canvas").getContext("2d");
const measuredFontSize = 100;
if (canvasContext) canvasContext.font = `${labelFontWeight} ${measuredFontSize}px ${labelFontFamily}`;

const measureText = (text: string, fontSize: number) =>
  ((canvasContext?.measureText(text.trim()).width ?? 0) * fontSize) / measuredFontSize;

/** Returns the boxes of lineCount lines that fit in one slice, in reading order. */
function computeLineBoxes(sliceCount: number, fontSize: number, lineCount: number): LineBox[] {
  const slope = Math.tan(Math.PI / sliceCount);
  const lineSpacing = fontSize * lineHeight;
  return Array.from({ length: lineCount }, (_, index) => {
    if (sliceCount > maxTangentialSliceCount) {
      const y = (index - (lineCount - 1) / 2) * lineSpacing;
      const innerRadius = Math.max(minTextRadius, (Math.abs(y) + fontSize / 2 + edgePadding / 2) / slope);
      return { x: -maxTextRadius, y, maxLength: maxTextRadius - innerRadius };
    }
    // Wide slices have their longest chords near the hub, and narrow ones near the rim.
    const middleRadius = sliceCount <= 3 ? 96 : 112;
    const firstRadius = Math.min(middleRadius + ((lineCount - 1) / 2) * lineSpacing, maxTextRadius - fontSize * 0.8);
    const radius = firstRadius - index * lineSpacing;
    const innerRadius = radius - fontSize / 2;
    const halfChord = Math.sqrt(maxTextRadius ** 2 - (radius + fontSize / 2) ** 2);
    const halfLength = Math.min(halfChord, innerRadius * slope - 2 * edgePadding);
    return { x: 0, y: -radius, maxLength: innerRadius < minTextRadius ? 0 : 2 * halfLength };
  });
}

/** Fills boxes greedily with tokens, and returns the lines and the number of tokens that did not fit. */
function wrapTokens(tokens: string[], boxes: LineBox[], fontSize: number) {
  const remainingTokens = [...tokens];
  const lines = boxes.map(({ x, y, maxLength }) => {
    let text = "";
    while (remainingTokens[0] && measureText(text + remainingTokens[0], fontSize) <= maxLength) {
      text += remainingTokens.shift() ?? "";
    }
    return { text: text.trim(), x, y };
  });
  return { lines, overflowCount: remainingTokens.length };
}

/** Returns the layout with the largest font, then the fewest lines, in which all of tokens fit. */
function fitTokens(tokens: string[], sliceCount: number, lineCounts: number[]) {
  const maxFontSize = Math.round(Math.max(14, Math.min(22, 10 + 60 / sliceCount)));
  for (let fontSize = maxFontSize; fontSize >= minFontSize; fontSize--) {
    for (const lineCount of lineCounts) {
      const { lines, overflowCount } = wrapTokens(tokens, computeLineBoxes(sliceCount, fontSize, lineCount), fontSize);
      if (overflowCount === 0 && lines.every(({ text }) => text)) return { fontSize, lines };
    }
  }
}

/** Returns the longest prefix of label that fits lineCount lines at minFontSize. It breaks words longer than a line. */
function truncateLabel(label: string, sliceCount: number, lineCount: number) {
  const boxes = computeLineBoxes(sliceCount, minFontSize, lineCount);
  const maxLength = Math.max(...boxes.map((box) => box.maxLength));
  const graphemes = splitGraphemes(label);
  for (let length = graphemes.length; length > 0; length--) {
    const text = graphemes.slice(0, length).join("").trimEnd() + (length < graphemes.length ? "…" : "");
    const tokens = splitWords(text).flatMap((word) =>
      measureText(word, minFontSize) > maxLength ? splitGraphemes(word) : word,
    );
    const { lines, overflowCount } = wrapTokens(tokens, boxes, minFontSize);
    if (overflowCount === 0) return { length, lines };
  }
  return { length: 0, lines: [] };
}

/** Fits label to a slice of sliceCount: it wraps, then shrinks to minFontSize, then truncates. */
export function layOutLabel(label: string, sliceCount: number): LabelLayout {
  const isRadial = sliceCount > maxTangentialSliceCount;
  const lineCounts = isRadial ? [1, 2, 3] : [1, 2, 3, 4];
  const fitted = fitTokens(splitWords(label.trim()), sliceCount, lineCounts);
  if (fitted) return { isRadial, ...fitted };

  // Lines near a narrow slice's edges are short, so more of them can hold less.
  const { lines } = lineCounts
    .map((lineCount) => truncateLabel(label.trim(), sliceCount, lineCount))
    .reduce((best, candidate) => (candidate.length > best.length + 1 ? candidate : best));
  return { isRadial, fontSize: minFontSize, lines };
}
