// The strip under the workspace, which describes what is in focus.

/** What the actors that have no op in the source are for. */
const PURPOSES = {
  stream: "counts a loop",
  iterate: "runs a loop while its test holds",
  carry: "takes a value from one iteration to the next",
  accumulate: "keeps a running sum",
  repeat: "gives an outer value to each iteration",
  await: "waits for all iterations",
  sync: "waits for all of its operands",
  mux: "joins two branches",
  demux: "steers a value into a branch",
};

function inspectorView(fabric, graph, focus) {
  const part = (cycles) => percent(cycles / Math.max(1, graph.cycles));
  const fact = (...children) => html("span", {}, children);
  const stalls = (tasks) => {
    const causes = { outputFull: "a full output", memory: "memory", busy: "a busy unit" };
    const waits = Object.entries(causes).map(([cause, words]) => [most(tasks, (task) => task.stalls[cause]), words]);
    const told = waits.filter(([cycles]) => cycles > 0).map(([cycles, words]) => `${part(cycles)} for ${words}`);
    return graph.isMeasured && fact(told.length ? `stalls ${tasks.length > 1 ? "up to " : ""}${told.join(", ")}` : "no stalls");
  };
  const describeTask = (task) => {
    const { kind, tile } = fabric.units[task.unit];
    const operands = task.operands.map((text, input) => text ?? task.inputs.find((edge) => edge.input === input).from.label);
    return [
      html("b", {}, html("code", {}, `${task.op}(${operands.join(", ")})${task.type ? `: ${task.type}` : ""}`)),
      task.op.startsWith("dataflow.") && PURPOSES[task.label] && fact(PURPOSES[task.label]),
      task.place && fact(task.place),
      fact(`${kind.name} unit of ${tile.name}, latency ${task.latency}`),
      fact(`${marked(graph, count(task.firings, "firing"))}, in ${part(task.firings)} of the cycles`),
      stalls([task]),
    ];
  };
  const describeLine = ({ place, tasks, firings }) => [
    html("b", {}, place ?? "No source location"),
    fact([...Map.groupBy(tasks, (task) => task.label)].map(([label, own]) => `${own.length} ${label}`).join(", ")),
    fact(marked(graph, count(firings, "firing"))),
    stalls(tasks),
  ];
  const describe = (subject) => {
    if (subject.isLoop) return fact(sentence(subject.words), subject.advice && [" What may help: ", prose(`${subject.advice}.`)]);
    return subject.isTask ? describeTask(subject) : describeLine(subject);
  };
  const hint =
    "Point at a line, an actor or a unit to see it in all three views. Click to keep it; arrow keys move on, " +
    "and Esc lets go. Drag to pan, and Ctrl + wheel to zoom.";
  const element = html("div", { id: "inspector", role: "status" });
  focus.watch((subject) => {
    element.classList.toggle("active", subject !== null);
    element.replaceChildren();
    fill(element, {}, [subject ? describe(subject) : hint]);
  });
  return element;
}
