const maxConcurrentLoads = 4;
const bitmapSize = 72;

/** Loads the wall's photos in the background, and keeps them as small bitmaps. */
export class PhotoLoader {
  /** A path maps to undefined while it loads, and after it fails. */
  private bitmaps = new Map<string, ImageBitmap | undefined>();
  private queue: string[] = [];
  private activeCount = 0;

  constructor(private readonly onLoad: () => void) {}

  getBitmap(path: string | null) {
    return path ? this.bitmaps.get(path) : undefined;
  }

  /** Loads paths, and discards every other photo. */
  setPaths(paths: string[]) {
    this.bitmaps = new Map(paths.map((path) => [path, this.bitmaps.get(path)]));
    this.queue = paths.filter((path) => !this.bitmaps.get(path));
    while (this.activeCount < Math.min(maxConcurrentLoads, this.queue.length)) void this.drainQueue();
  }

  private async drainQueue() {
    this.activeCount++;
    for (let path = this.queue.shift(); path; path = this.queue.shift()) {
      try {
        const blob = await (await fetch(path, { priority: "low" })).blob();
        const bitmap = await createImageBitmap(blob, {
          resizeWidth: bitmapSize,
          resizeHeight: bitmapSize,
          resizeQuality: "medium",
        });
        if (this.bitmaps.has(path)) this.bitmaps.set(path, bitmap);
        this.onLoad();
      } catch {
        // The tile shows only the name, until the next setPaths retries.
      }
    }
    this.activeCount--;
  }
}
