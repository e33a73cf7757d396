// Where to draw a Fabric's tiles, units and links. A Fabric is any graph, and need not say where its tiles are.

const TILE = 44;
const PITCH = 60;
/** Leaves room for the links that wrap round a torus. */
const PLAN_MARGIN = 18;

/** Gives the drawing's size, the centre of each tile and unit, and SVG path data for each link. */
function floorplan(fabric) {
  const cells = freeCells(fabric.tiles.every((tile) => tile.at) ? fabric.tiles.map((it) => it.at) : embed(fabric));
  // Rows and columns with no tile are left out.
  const [columns, rows] = [0, 1].map((axis) => [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b));
  const centre = (index) => PLAN_MARGIN + TILE / 2 + index * PITCH;
  const tiles = cells.map(([column, row]) => ({ x: centre(columns.indexOf(column)), y: centre(rows.indexOf(row)) }));

  const perRow = Math.max(2, Math.ceil(Math.sqrt(most(fabric.tiles, (tile) => tile.units.length))));
  const size = (TILE - 4) / perRow;
  const units = fabric.tiles.flatMap((tile, id) => {
    const [across, down] = [Math.min(perRow, tile.units.length), Math.ceil(tile.units.length / perRow)];
    return tile.units.map((_, index) => ({
      x: tiles[id].x + ((index % perRow) - (across - 1) / 2) * size,
      y: tiles[id].y + (Math.floor(index / perRow) - (down - 1) / 2) * size,
    }));
  });

  // A link keeps to the right, so the two directions lie side by side. A long one bows out, past the tiles between.
  const links = fabric.links.map((link) => {
    const [from, to] = [tiles[link.from], tiles[link.to]];
    const distance = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const [right, down] = [(from.y - to.y) / distance, (to.x - from.x) / distance];
    const beside = (part, by) => ({
      x: from.x + (to.x - from.x) * part + right * by,
      y: from.y + (to.y - from.y) * part + down * by,
    });
    if (distance < 1.5 * PITCH) return [beside(0, 5), beside(1, 5)];
    const [turn, lane] = [(0.45 * PITCH) / distance, PITCH / 2 - 3];
    return [beside(0, 5), beside(turn, lane), beside(1 - turn, lane), beside(1, 5)];
  });
  const extent = (lines) => centre(lines.length - 1) + TILE / 2 + PLAN_MARGIN;
  return { width: extent(columns), height: extent(rows), tiles, units, unitSize: size - 2, links };
}

/** Each tile takes the nearest cell to its wish that no earlier tile has. */
function freeCells(wishes) {
  const taken = new Set();
  return wishes.map(([x, y]) => {
    for (let radius = 0; ; radius++) {
      const steps = range(2 * radius + 1).map((step) => step - radius);
      const around = steps.flatMap((dy) => steps.map((dx) => [Math.round(x) + dx, Math.round(y) + dy]));
      const distance = (cell) => Math.hypot(cell[0] - x, cell[1] - y);
      const [cell] = around.filter((it) => !taken.has(it.join())).sort((a, b) => distance(a) - distance(b));
      if (cell && taken.add(cell.join())) return cell;
    }
  });
}

/** Positions from the links alone: a tile's place on each axis is how much nearer it is to one far end than to the other. */
function embed({ tiles, links }) {
  const neighbours = tiles.map(() => []);
  for (const { from, to } of links) {
    neighbours[from].push(to);
    neighbours[to].push(from);
  }
  const hopsFrom = (start) => {
    const hops = new Map([[start, 0]]);
    for (const [tile, far] of hops) {
      for (const next of neighbours[tile]) if (!hops.has(next)) hops.set(next, far + 1);
    }
    return tiles.map((_, tile) => hops.get(tile) ?? 0);
  };
  const farthest = (score) => range(tiles.length).reduce((best, tile) => (score(tile) > score(best) ? tile : best));
  const first = hopsFrom(0);
  const a = hopsFrom(farthest((tile) => first[tile]));
  const b = hopsFrom(farthest((tile) => a[tile]));
  const offAxis = (tile) => Math.min(a[tile], b[tile]) * tiles.length - neighbours[tile].length;
  const c = hopsFrom(farthest(offAxis));
  const d = hopsFrom(farthest((tile) => offAxis(tile) + c[tile] * tiles.length));
  // In a mesh the four ends are its corners, so the axes are its diagonals.
  const wishes = tiles.map((_, tile) => {
    const [u, v] = [a[tile] - b[tile], c[tile] - d[tile]];
    return [(u + v) / 4, (u - v) / 4];
  });
  const [left, top] = [0, 1].map((axis) => least(wishes, (wish) => wish[axis]));
  return wishes.map(([x, y]) => [x - left, y - top]);
}
