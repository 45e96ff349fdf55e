import { memo, type ReactNode, type Ref } from "react";
import { buildSlicePath, facePath, faceRadius, outerRadius, viewBox } from "./geometry";
import { labelFontFamily, labelFontWeight, layOutLabel } from "./labelLayout";
import { getSliceColors } from "./sliceColors";
import css from "./WheelDrawing.module.css";

export interface DrawnSlice {
  label: string;
  isUnavailable?: boolean;
}

interface WheelDrawingProps {
  slices: DrawnSlice[];
  /** The image's accessible name. */
  label: string;
  isSpinning?: boolean;
  resultIndex?: number;
  /** From useRotor. */
  ref?: Ref<HTMLDivElement>;
  /** The content of the hub, which does not rotate. */
  children?: ReactNode;
}

const bulbCount = 24;

/** Draws a wheel. Slices have equal angles whatever their weights, so that a rare one has room for its label. */
export function WheelDrawing({ slices, label, isSpinning, resultIndex, ref, children }: WheelDrawingProps) {
  const sliceCount = slices.length;
  const slicePath = buildSlicePath(sliceCount);
  const rotateToSlice = (index: number) => `rotate(${(360 * index) / sliceCount})`;
  return (
    <div ref={ref} className={css.wheel} data-spinning={isSpinning || undefined}>
      <div className={css.rim} />
      {[0, 1].map((parity) => (
        <svg key={parity} className={css.bulbs} viewBox={viewBox} aria-hidden>
          {Array.from({ length: bulbCount / 2 }, (_, index) => (
            <circle
              key={index}
              r={3.2}
              cy={-(outerRadius + faceRadius) / 2}
              transform={`rotate(${(360 * (2 * index + parity + 0.5)) / bulbCount})`}
            />
          ))}
        </svg>
      ))}
      <div className={css.clip}>
        <div className={css.face} data-part="face">
          <svg
            viewBox={viewBox}
            role="img"
            aria-label={label}
            fontFamily={labelFontFamily}
            fontWeight={labelFontWeight}
          >
            {slices.map((slice, index) => {
              const colors = getSliceColors(index, sliceCount, slice.isUnavailable && index !== resultIndex);
              return (
                <g key={index} transform={rotateToSlice(index)}>
                  <path className={css.slice} d={slicePath} fill={colors.fill} data-slice={slice.label} />
                  <SliceLabel label={slice.label} sliceCount={sliceCount} color={colors.text} />
                </g>
              );
            })}
            {slices.map((_, index) => (
              <circle
                key={index}
                className={css.peg}
                r={2.6}
                cy={5 - faceRadius}
                transform={rotateToSlice(index + 0.5)}
              />
            ))}
            {resultIndex !== undefined && (
              <g className={css.highlight} transform={rotateToSlice(resultIndex)}>
                <path d={`${facePath}${slicePath}`} fillRule="evenodd" />
                <path d={slicePath} />
              </g>
            )}
          </svg>
        </div>
      </div>
      <div className={css.gloss} />
      <div className={css.hub}>{children}</div>
      <svg className={css.pointer} data-part="pointer" viewBox="-16 -16 32 46" aria-hidden>
        <path d="M0 28C-4 19-13 10-13 0A13 13 0 0 1 13 0C13 10 4 19 0 28Z" />
        <circle r={4.5} />
      </svg>
    </div>
  );
}

// Memoized because a layout measures its text many times.
const SliceLabel = memo(function SliceLabel(props: { label: string; sliceCount: number; color: string }) {
  const { fontSize, isRadial, lines } = layOutLabel(props.label, props.sliceCount);
  return lines.map(({ text, x, y }, index) => (
    <text
      key={index}
      transform={isRadial ? "rotate(90)" : undefined}
      textAnchor={isRadial ? "start" : "middle"}
      {...{ x, y, fontSize }}
      fill={props.color}
    >
      {text}
    </text>
  ));
});
