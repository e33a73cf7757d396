// The page's data, with each index replaced by what it stands for.

const ROLES = ["arithmetic", "memory", "control"];

function readReport() {
  const report = JSON.parse(document.getElementById("report-data").textContent);
  const { fabric, files } = report;
  fabric.units = fabric.tiles.flatMap((tile) => tile.units.map((kind) => ({ tile, kind: fabric.kinds[kind] })));
  report.kernels.forEach((kernel) => {
    kernel.decisions.forEach((decision) => locate(decision, files));
    kernel.graphs.forEach((graph) => connect(graph, kernel, files));
  });
  return report;
}

/** Gives `item` its `file`, `line` and `place`, which are null where the input has no location. */
function locate(item, files) {
  [item.file, item.line] = item.at ? [files[item.at[0]], item.at[1]] : [null, null];
  item.place = item.at && `${item.file.name.split("/").at(-1)}:${item.line}`;
}

function connect(graph, kernel, files) {
  const { tasks, edges, loops } = graph;
  graph.kernel = kernel;
  locate(graph, files);
  tasks.forEach((task, id) => {
    locate(task, files);
    const stalls = task.stalls ?? { outputFull: 0, memory: 0, busy: 0 };
    const stalled = stalls.outputFull + stalls.memory + stalls.busy;
    const loop = loops[task.loop] ?? null;
    Object.assign(task, { id, isTask: true, tasks: [task], inputs: [], outputs: [], stalls, stalled, loop });
  });
  for (const edge of edges) {
    [edge.from, edge.to] = [tasks[edge.from], tasks[edge.to]];
    edge.from.outputs.push(edge);
    edge.to.inputs.push(edge);
  }
  loops.forEach((loop, id) => {
    locate(loop, files);
    const parent = loops[loop.parent] ?? null;
    const culprits = loop.culprits.map((task) => tasks[task]);
    const label = loop.line ? `loop at line ${loop.line}` : `loop ${id + 1}`;
    const trips = loop.iterations / Math.max(1, parent?.iterations ?? graph.launches);
    Object.assign(loop, { id, isLoop: true, parent, depth: parent ? parent.depth + 1 : 0, culprits, label, trips });
    loop.share = Math.min(1, loop.cycles / Math.max(1, graph.cycles));
  });
  const isWithin = (inner, loop) => inner !== null && (inner === loop || isWithin(inner.parent, loop));
  loops.forEach((loop) => (loop.tasks = tasks.filter((task) => isWithin(task.loop, loop))));
  loops.forEach((loop) => (loop.critical = follow(loop.steps, tasks, true)));
  graph.costliest = loops[graph.costliest] ?? null;
  graph.bottleneck = graph.costliest;
  // Lists show one of a loop's copies: the one with the bottleneck in it, or else the costliest.
  const weight = (loop) => (isWithin(graph.costliest, loop) ? Infinity : loop.cycles);
  for (const copies of Map.groupBy(loops, (loop) => loop.original).values()) {
    const [speaker] = copies.toSorted((one, other) => weight(other) - weight(one));
    copies.forEach((loop) => Object.assign(loop, { speaker, copies: copies.length }));
  }
  if (graph.chain) {
    const critical = follow(graph.chain, tasks, false);
    graph.bottleneck = { steps: graph.chain, culprits: graph.chain.map((step) => step.from), critical };
  }
}

/** Gives each step of a chain its `subject` and the task that it leaves `from`, and returns the chain's edges. */
function follow(steps, tasks, isCycle) {
  for (const step of steps) {
    step.subject = tasks[step.task] ?? tasks[step.header].loop;
    step.from = tasks[step.task ?? step.exit];
  }
  return steps.slice(0, isCycle ? steps.length : -1).flatMap(({ from, output }, index) => {
    const next = steps[(index + 1) % steps.length].subject;
    return from.outputs.filter((edge) => edge.output === (output ?? edge.output) && next.tasks.includes(edge.to));
  });
}

function edgesOf(task) {
  return [...task.inputs, ...task.outputs];
}

/** The limit that is drawn: that of the loop in focus, or else the bottleneck. */
function limitInView(graph, subject) {
  return subject?.isLoop ? subject : graph.bottleneck;
}

/** Where a drawing that is too large to read opens. */
function limitingTasks({ bottleneck }) {
  return bottleneck.culprits.length ? bottleneck.culprits : (bottleneck.tasks ?? []);
}

function edgeIsLit(edge, subject, tasks) {
  if (subject?.isTask) return edge.from === subject || edge.to === subject;
  return tasks.has(edge.from) && tasks.has(edge.to) && !subject.isLoop;
}

/** A count that rests on assumed trips is marked. */
function marked(graph, text) {
  return graph.isMeasured ? text : `≈${text}`;
}
