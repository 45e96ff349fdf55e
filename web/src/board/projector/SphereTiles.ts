import type { PhotoLoader } from "./PhotoLoader";
import { slots } from "./sphere";
import { createContext, paintTile, selectTileStyle, type Person } from "./tiles";
import type { WallContent } from "./Wall";
import { tileAspect } from "./wallLayout";

const highlightInterval = 11;

/**
 * The sprite of each of the sphere's slots. A slot takes the next person whenever it passes behind the sphere, so
 * that everybody appears during a roll.
 */
export class SphereTiles {
  private readonly tiles;
  private people;
  private nextPersonIndex = 0;

  constructor(
    private readonly content: WallContent,
    private readonly photos: PhotoLoader,
  ) {
    this.people = content.people;
    const height = Math.ceil(content.size.height / 14);
    this.tiles = slots.map(() => {
      const sprite = Object.assign(document.createElement("canvas"), { width: height * tileAspect, height });
      return { sprite, isBehind: true, isOutdated: false };
    });
    for (const [index, { sprite }] of this.tiles.entries()) this.paintNextPerson(sprite, index);
  }

  /** Reports whether each slot still shows the person who has the same index on the wall. */
  get matchesWall() {
    return this.nextPersonIndex === slots.length && this.people === this.content.people;
  }

  /** Replaces the people. Each slot changes when it next passes behind the sphere. */
  setPeople(people: Person[]) {
    this.people = people;
    for (const tile of this.tiles) tile.isOutdated = true;
  }

  /** Draws each sprite to context, because a browser defers painting a canvas until it is first used. */
  rasterizeSprites(context: CanvasRenderingContext2D) {
    for (const { sprite } of this.tiles) context.drawImage(sprite, 0, 0, 1, 1);
  }

  /** Returns the sprite of the slot at index, which is now at depth. */
  updateSprite(index: number, depth: number) {
    const tile = this.tiles[index];
    if (!tile) throw new RangeError(`slot index ${index} is out of range`);
    const isBehind = depth < 0;
    if (isBehind && !tile.isBehind && (tile.isOutdated || this.people.length > slots.length)) {
      tile.isOutdated = false;
      this.paintNextPerson(tile.sprite, index);
    }
    tile.isBehind = isBehind;
    return tile.sprite;
  }

  private paintNextPerson(sprite: HTMLCanvasElement, index: number) {
    const { people } = this;
    const { palette } = this.content;
    const person = people[this.nextPersonIndex++ % people.length];
    const regularStyle = selectTileStyle(palette, index);
    const style =
      index % highlightInterval === 0
        ? palette.highlight
        : { ...regularStyle, fillOpacity: Math.min(regularStyle.fillOpacity + 0.4, 1) };
    const context = createContext(sprite);
    context.clearRect(0, 0, sprite.width, sprite.height);
    // The transparent margin smooths the edges of a rotated sprite.
    const rect = { x: 1, y: 1, width: sprite.width - 2, height: sprite.height - 2 };
    paintTile(context, rect, style, person?.name ?? "?", this.photos.getBitmap(person?.photoPath ?? null));
  }
}
