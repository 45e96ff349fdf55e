import type { Size } from "../cardLayout";
import type { PhotoLoader } from "./PhotoLoader";
import { createContext, paintTile, selectTileStyle, type Palette, type Person } from "./tiles";
import { computeWallCells, type Rect } from "./wallLayout";

/** What a wall is painted from. Lengths are in canvas pixels. */
export interface WallContent {
  people: Person[];
  palette: Palette;
  size: Size;
  /** The number of canvas pixels to a CSS pixel. */
  pixelRatio: number;
  cutouts: Rect[];
}

/** The wall at rest. It is painted once into a bitmap, of which each frame copies all or part. */
export class Wall {
  readonly bitmap = document.createElement("canvas");
  /** The cell of each person, followed by the vacant cells. */
  readonly cells: Rect[];
  private highlightedIndexes: number[] = [];

  constructor(
    readonly content: WallContent,
    private readonly photos: PhotoLoader,
  ) {
    this.cells = computeWallCells(content.people.length, content.size, content.cutouts);
    this.paintBitmap();
    for (let count = 0; count < 3; count++) this.rotateHighlights();
  }

  paintBitmap() {
    const { people, palette, size } = this.content;
    // Setting the size also clears the bitmap.
    const context = createContext(Object.assign(this.bitmap, size));
    for (const [index, cell] of this.cells.entries()) {
      const [person, style] = [people[index], selectTileStyle(palette, index)];
      if (person) paintTile(context, cell, style, person.name, this.photos.getBitmap(person.photoPath));
      else paintTile(context, cell, { ...style, fillOpacity: style.fillOpacity * 0.22 });
    }
  }

  /** Replaces the oldest third of the highlighted tiles with random ones. */
  rotateHighlights() {
    const personCount = this.content.people.length;
    const count = Math.min(Math.floor(personCount / 20), 6);
    const newIndexes = Array.from({ length: count }, () => Math.floor(Math.random() * personCount));
    this.highlightedIndexes = [...newIndexes, ...this.highlightedIndexes].slice(0, 3 * count);
  }

  draw(context: CanvasRenderingContext2D, opacity: number) {
    context.globalAlpha = opacity;
    context.drawImage(this.bitmap, 0, 0);
    if (opacity < 1) return;
    const { people, palette } = this.content;
    for (const index of this.highlightedIndexes) {
      const [person, cell] = [people[index], this.cells[index]];
      if (person && cell) {
        paintTile(context, cell, palette.highlight, person.name, this.photos.getBitmap(person.photoPath));
      }
    }
  }
}
