export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** In points. */
const TILE = 16;
const MOST_TILES = 256;

/** Where a page has pictures and drawings. A chart can have thousands of strokes, so only a coarse grid is kept. */
export class Illustrations {
  private readonly tiles = new Set<number>();

  add(box: Box): void {
    for (const tile of tilesOf(box)) this.tiles.add(tile);
  }

  /** Whether there is one within `reach` points of a place. */
  near(x: number, y: number, reach: number): boolean {
    const box = { left: x - reach, top: y - reach, width: 2 * reach, height: 2 * reach };
    return tilesOf(box).some((tile) => this.tiles.has(tile));
  }
}

function tilesOf({ left, top, width, height }: Box): number[] {
  const tileAt = (place: number): number => Math.min(MOST_TILES - 1, Math.max(0, Math.floor(place / TILE)));
  const tiles: number[] = [];
  for (let row = tileAt(top); row <= tileAt(top + height); row++) {
    for (let column = tileAt(left); column <= tileAt(left + width); column++) tiles.push(row * MOST_TILES + column);
  }
  return tiles;
}
