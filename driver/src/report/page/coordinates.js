// The second half of the graph's layout: where each node, edge and loop goes. Ranks follow each other *along*
// the flow, which runs down or to the right, and the nodes of one rank lie *across* it.

const NODE_HEIGHT = 22;
const CHARACTER_WIDTH = 6.7;
const GROUP_PADDING = 9;
const GROUP_TITLE = 24;
const DRAWING_MARGIN = 26;
const RELAXATIONS = 60;

function nodeWidth(task) {
  return task.label.length * CHARACTER_WIDTH + 14;
}

/** Gives the drawing's size, a box for each task and each loop, and SVG path data for each edge. */
function coordinates({ nodes, paths, groups, rows }, flowsDown) {
  const breadth = (node) => (!node.task ? 0 : flowsDown ? nodeWidth(node.task) : NODE_HEIGHT);
  const length = (node) => (flowsDown ? NODE_HEIGHT : nodeWidth(node.task));
  const across = spread(rows, [...groups.values()], breadth, flowsDown);

  // How far a group reaches beyond its first or last rank, with the groups in it that share that rank.
  const reach = (group, end) => {
    const flush = group.children.filter((child) => child[end] === group[end]);
    const own = end === "first" && flowsDown ? GROUP_TITLE : GROUP_PADDING;
    return own + Math.max(0, most(flush, (child) => reach(child, end)));
  };
  const room = (rank, end) =>
    Math.max(0, most([...groups.values()], (group) => (group[end] === rank ? reach(group, end) : 0)));
  let along = DRAWING_MARGIN;
  const bands = rows.map((row, rank) => {
    const start = along + room(rank, "first");
    const end = start + most(row, (item) => (item.task ? length(item) : 0));
    // Edges that go far across need more room to be told apart.
    const slant = most(row, (item) => most(item.after ?? [], (next) => Math.abs(across.get(next) - across.get(item))));
    along = end + room(rank, "last") + Math.min(70, 22 + Math.max(0, slant) / 12);
    return { start, end, middle: (start + end) / 2 };
  });

  const box = (along, across, length, breadth) =>
    flowsDown
      ? { x: across, y: along, width: breadth, height: length }
      : { x: along, y: across, width: length, height: breadth };
  const point = (along, across) => (flowsDown ? [across, along] : [along, across]).map((it) => it.toFixed(1)).join();
  const loops = [...groups.values()].map((group) => {
    const start = bands[group.first].start - reach(group, "first");
    const [end, side] = [bands[group.last].end + reach(group, "last"), across.get(group.start)];
    return box(start, side, end - start, across.get(group.end) - side);
  });

  // The edges into a node arrive side by side, in the order of where they come from.
  const lastBends = Map.groupBy(paths, (path) => path.at(-1));
  const entry = (path) => {
    const [node, origin] = [path.at(-1), (own) => across.get(own.at(-2))];
    const rivals = lastBends.get(node).toSorted((one, other) => origin(one) - origin(other));
    const step = Math.min(10, (breadth(node) - 4) / rivals.length);
    return across.get(node) + (rivals.indexOf(path) - (rivals.length - 1) / 2) * step;
  };
  const edges = paths.map((path) => {
    const [from, to] = [path[0], path.at(-1)];
    let side = across.get(from);
    let data = `M${point(bands[from.rank].middle + length(from) / 2, side)}L${point(bands[from.rank].end, side)}`;
    const isBack = from.rank >= to.rank;
    path.slice(1).forEach((node, index) => {
      const [previous, band, next] = [path[index], bands[node.rank], node === to ? entry(path) : across.get(node)];
      const [near, far] = isBack && node !== to ? [band.end, band.start] : [band.start, band.end];
      const isTurn = previous.rank === node.rank;
      const halfway = (near + bands[previous.rank][isBack ? "start" : "end"]) / 2;
      const control = isTurn ? near + (node === to ? -17 : 15) : halfway;
      data += `C${point(control, side)} ${point(control, next)} ${point(near, next)}`;
      data += `L${point(node === to ? band.middle - length(to) / 2 : far, next)}`;
      side = next;
    });
    return data;
  });

  const extent = bands.at(-1).end + room(rows.length - 1, "last") + DRAWING_MARGIN;
  const whole = most(rows.flat(), (item) => across.get(item) + breadth(item) / 2) + DRAWING_MARGIN;
  const tasks = nodes.map((node) => box(bands[node.rank].middle, across.get(node), length(node), breadth(node)));
  return { ...box(0, 0, extent, whole), tasks, loops, edges };
}

/** Places nodes and borders across the flow: each node near its neighbours, and all in the order of their rows. */
function spread(rows, groups, breadth, flowsDown) {
  const slots = new Map(rows.flat().map((item) => [item, { at: 0, lower: [], upper: [] }]));
  const separate = (one, other, gap) => {
    slots.get(one).upper.push([slots.get(other), gap]);
    slots.get(other).lower.push([slots.get(one), gap]);
  };
  const starts = new Set(groups.map((group) => group.start));
  for (const row of rows) {
    row.slice(1).forEach((item, index) => {
      const previous = row[index];
      const space = !flowsDown && starts.has(previous) ? GROUP_TITLE : previous.group && item.group ? 7 : GROUP_PADDING;
      separate(previous, item, space + (breadth(previous) + breadth(item)) / 2);
    });
  }
  if (flowsDown) groups.forEach(({ start, end, loop }) => separate(start, end, loop.label.length * 6 + 20));

  const sorted = [...slots.values()].filter((slot) => !(slot.waiting = slot.lower.length));
  for (const slot of sorted) {
    for (const [next] of slot.upper) if (--next.waiting === 0) sorted.push(next);
  }
  // Pushing every conflict up gives a legal placement, as does pushing down; so does their mean.
  const legalize = () => {
    for (const slot of sorted) slot.up = Math.max(slot.at, most(slot.lower, ([other, gap]) => other.up + gap));
    for (const slot of sorted.toReversed()) {
      slot.down = Math.min(slot.at, least(slot.upper, ([other, gap]) => other.down - gap));
      slot.at = (slot.up + slot.down) / 2;
    }
  };
  const nodes = rows.flat().filter((item) => item.group);
  const neighbours = nodes.map((node) => [...node.before, ...node.after, ...node.beside].map((it) => slots.get(it)));
  legalize();
  for (let round = 0; round < RELAXATIONS; round++) {
    for (const index of round % 2 ? range(nodes.length).reverse() : range(nodes.length)) {
      const others = neighbours[index];
      if (others.length) slots.get(nodes[index]).at = sum(others, (it) => it.at) / others.length;
    }
    for (const group of groups.toReversed()) {
      const [start, end] = [slots.get(group.start), slots.get(group.end)];
      const inside = (links, border) => links.filter(([other]) => other !== border);
      start.at = least(inside(start.upper, end), ([other, gap]) => other.at - gap);
      end.at = most(inside(end.lower, start), ([other, gap]) => other.at + gap);
    }
    legalize();
  }
  const origin = least([...slots], ([item, slot]) => slot.at - breadth(item) / 2) - DRAWING_MARGIN;
  return new Map([...slots].map(([item, slot]) => [item, slot.at - origin]));
}
