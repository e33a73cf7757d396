// The first half of the graph's layout: a rank for each task, and an order within each rank.
//
// Each loop is a group, whose members stay together in every rank. An edge that spans ranks passes through
// a bend in each. The users of one output share their bends, which keeps a loop's phase from hiding the rest.

const SWEEPS = 12;

/** Gives `nodes` by task, `paths` of nodes by edge, `groups` by loop, and `rows`: nodes and the borders of groups. */
function layer(graph) {
  const newGroup = (loop, parent) => ({ loop, parent, children: [], first: Infinity, last: -1, start: {}, end: {} });
  const [root, groups] = [newGroup(null, null), new Map()];
  const groupOf = (loop) => (loop ? groups.get(loop) : root);
  for (const loop of graph.loops) {
    groups.set(loop, newGroup(loop, groupOf(loop.parent)));
    groupOf(loop.parent).children.push(groups.get(loop));
  }

  const all = [];
  const newNode = (rank, group, task) => {
    all.push({ rank, group, task, before: [], after: [], beside: [] });
    return all.at(-1);
  };
  const nodes = ranksOf(graph).map((rank, id) => newNode(rank, groupOf(graph.tasks[id].loop), graph.tasks[id]));
  for (const { rank, group } of nodes) {
    for (const own of lineage(group)) [own.first, own.last] = [Math.min(own.first, rank), Math.max(own.last, rank)];
  }

  const bends = new Map();
  const paths = graph.edges.map((edge) => {
    const [from, to] = [nodes[edge.from.id], nodes[edge.to.id]];
    const bend = (rank) => {
      const holder = (node) => lineage(node.group).find((own) => own.first <= rank && rank <= own.last);
      const [source, sink] = [holder(from), holder(to)];
      const group = lineage(source).includes(sink) ? source : sink;
      const key = [edge.from.id, edge.output, edge.isCarried, rank, group.loop?.id].join();
      if (!bends.has(key)) bends.set(key, newNode(rank, group, null));
      return bends.get(key);
    };
    // A back edge turns round after its producer, and passes every rank up to that of its user.
    const ranks =
      from.rank < to.rank
        ? range(to.rank - from.rank - 1).map((step) => from.rank + 1 + step)
        : range(from.rank - to.rank + 1).map((step) => from.rank - step);
    const path = [from, ...ranks.map(bend), to];
    path.slice(1).forEach((node, index) => join(path[index], node));
    return path;
  });
  return { nodes, paths, groups, rows: order(all, root) };
}

/** A group, and those around it. */
function lineage(group) {
  return (group.lineage ??= group.parent ? [group, ...lineage(group.parent)] : [group]);
}

function join(one, other) {
  const [upper, lower] = one.rank <= other.rank ? [one, other] : [other, one];
  const [down, up] = upper.rank === lower.rank ? ["beside", "beside"] : ["after", "before"];
  if (upper[down].includes(lower)) return;
  upper[down].push(lower);
  lower[up].push(upper);
}

/** As early as possible; then a task moves toward its users if that shortens more edges than it lengthens. */
function ranksOf({ tasks }) {
  const isForward = (edge) => edge.from.id < edge.to.id;
  const ranks = [];
  for (const task of tasks) {
    ranks.push(Math.max(0, most(task.inputs.filter(isForward), (edge) => ranks[edge.from.id] + 1)));
  }
  for (const task of tasks.toReversed()) {
    const [inputs, outputs] = [task.inputs.filter(isForward), task.outputs.filter(isForward)];
    // An output that has other users runs past this task anyway.
    const own = inputs.filter((edge) => edge.from.outputs.length === 1);
    if (outputs.length && own.length <= 1) ranks[task.id] = least(outputs, (edge) => ranks[edge.to.id] - 1);
  }
  const used = [...new Set(ranks)].sort((one, other) => one - other);
  return ranks.map((rank) => used.indexOf(rank));
}

/** Sweeps down and up, each node going to the mean place of its neighbours, and keeps the fewest crossings. */
function order(all, root) {
  const ranks = range(root.last + 1).map(() => []);
  all.forEach((node) => ranks[node.rank].push(node));
  const mean = (nodes) => sum(nodes, (node) => node.place) / nodes.length;
  const members = Map.groupBy(
    all.flatMap((node) => lineage(node.group).map((group) => ({ group, node }))),
    (it) => it.group,
  );
  const sortRank = (rank) => {
    const row = arrange(root, ranks[rank], rank);
    const nodes = row.filter((item) => item.group);
    nodes.forEach((node, index) => (node.place = (index + 0.5) / nodes.length));
    return row;
  };
  ranks.forEach((nodes) => nodes.forEach((node, index) => (node.place = (index + 0.5) / nodes.length)));

  let best = { crossings: Infinity };
  for (let sweep = 0; sweep < SWEEPS && best.crossings > 0; sweep++) {
    for (const group of members.keys()) {
      const place = (child) => mean(members.get(child).map((it) => it.node));
      group.children.sort((one, other) => place(one) - place(other));
    }
    const [side, rows] = [sweep % 2 ? "after" : "before", []];
    for (const rank of sweep % 2 ? range(ranks.length).reverse() : range(ranks.length)) {
      for (const node of ranks[rank]) node.wish = node[side].length ? mean(node[side]) : node.place;
      for (const node of ranks[rank]) {
        if (!node.task && node.beside.length) node.wish = node.beside[0].wish + 1e-6;
      }
      rows[rank] = sortRank(rank);
    }
    const crossings = sum(ranks, crossingsAfter);
    if (crossings < best.crossings) best = { crossings, rows };
  }
  return best.rows;
}

/** One rank of one group, by wish. Inner groups keep their order in all ranks, so that each can be a rectangle. */
function arrange(group, nodes, rank) {
  const own = nodes.filter((node) => node.group === group).map((node) => ({ wish: node.wish, items: [node] }));
  const inner = group.children.filter((child) => child.first <= rank && rank <= child.last);
  const blocks = inner.map((child) => {
    const within = nodes.filter((node) => lineage(node.group).includes(child));
    const wish = within.length ? sum(within, (node) => node.wish) / within.length : 0.5;
    return { wish, items: [child.start, ...arrange(child, within, rank), child.end] };
  });
  const wishes = blocks.map((block) => block.wish).sort((one, other) => one - other);
  blocks.forEach((block, index) => (block.wish = wishes[index]));
  return [...blocks, ...own].sort((one, other) => one.wish - other.wish).flatMap((block) => block.items);
}

function crossingsAfter(nodes) {
  const links = nodes.flatMap((node) => node.after.map((next) => [node.place, next.place]));
  let crossings = 0;
  for (const [from, to] of links) {
    for (const [otherFrom, otherTo] of links) crossings += from < otherFrom && to > otherTo;
  }
  return crossings;
}
