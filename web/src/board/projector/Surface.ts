import type { QualityLevel } from "./qualityLevels";
import type { Transform } from "./sphere";
import { createContext } from "./tiles";
import type { Rect } from "./wallLayout";

/**
 * A canvas that covers only part of its parent. Without a GPU, each of its pixels is cleared, copied and composited in
 * every frame, whether or not anything is drawn there.
 */
export class Surface {
  readonly context;
  private origin = { x: 0, y: 0 };
  private resolution = 1;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.context = createContext(canvas);
  }

  /**
   * Clears the canvas and places it over bounds. There are pixelRatio drawing units to a CSS pixel.
   */
  startFrame(bounds: Rect, pixelRatio: number, { resolution, isFiltered }: QualityLevel) {
    const { canvas, context } = this;
    const [width, height] = [Math.round(bounds.width * resolution), Math.round(bounds.height * resolution)];
    if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
    else {
      context.resetTransform();
      context.clearRect(0, 0, width, height);
    }
    // A size in percent could differ from the canvas's by a pixel, which would resample and blur all of it.
    Object.assign(canvas.style, {
      left: `${bounds.x / pixelRatio}px`,
      top: `${bounds.y / pixelRatio}px`,
      width: `${bounds.width / pixelRatio}px`,
      height: `${bounds.height / pixelRatio}px`,
      imageRendering: isFiltered ? "auto" : "pixelated",
    });
    context.imageSmoothingEnabled = isFiltered;
    [this.origin, this.resolution] = [bounds, resolution];
    this.setTransform();
  }

  /** Sets the context's transform, relative to the parent's top left corner. */
  setTransform([a, b, c, d, x, y]: Transform = [1, 0, 0, 1, 0, 0]) {
    const { origin, resolution: scale } = this;
    this.context.setTransform(
      a * scale,
      b * scale,
      c * scale,
      d * scale,
      (x - origin.x) * scale,
      (y - origin.y) * scale,
    );
  }
}
