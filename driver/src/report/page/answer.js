// The top of the page: what limits the kernel, its totals, and each of its loops.

/** A longer recurrence is cut short; the graph shows all of it. */
const LONGEST_CHAIN = 14;

function basisOf(report, graph) {
  if (graph?.isMeasured) return `over ${count(graph.launches, "launch", "launches")}, cycle by cycle`;
  const assumed = "for one launch, with assumed trip counts";
  if (!report.ranOn) return `${assumed}. \`weftc run --report FILE\` measures them`;
  if (graph?.wasWatched || graph?.kernel.counts.launches === 0) return `${assumed}, as the run never launched this graph`;
  return `${assumed}, as \`--on ${report.ranOn}\` does not count them. \`--on fabric\` does`;
}

function answerView(report, graph, focus) {
  const { kernel, headline, bottleneck, isMeasured } = graph;
  const badge = html("span", { class: `badge ${isMeasured ? "measured" : "estimated"}` }, isMeasured ? "Measured" : "Estimated");
  const lead = html(
    "div",
    { class: "lead" },
    html("p", { id: "basis" }, badge, " ", prose(`${basisOf(report, graph)}.`)),
    html("p", { id: "headline" }, sentence(headline)),
    graph.isFallback && html("p", { class: "aside" }, "This graph runs only where the test finds that arrays overlap."),
    chainView(bottleneck, focus),
    adviceView(bottleneck),
  );
  const top = html("div", { class: "top" }, lead, totalsView(kernel));
  return html("section", { id: "answer", class: "card" }, top, graph.loops.length > 0 && loopsView(graph, focus));
}

/** The kernel's entry in the stats file. */
function totalsView({ counts }) {
  const total = (key, label) =>
    counts[key] != null && html("div", {}, html("dt", {}, label), html("dd", { "data-count": key }, figure(counts[key])));
  return html(
    "dl",
    { id: "totals" },
    total("cycles", "cycles"),
    total("launches", "launches"),
    counts.fallback_launches > 0 && total("fallback_launches", "on the ordered graph"),
    total("firings", "firings"),
    total("actors", "actors"),
  );
}

/** A recurrence or the longest chain, step by step, with the cycles of each unit and each wire. */
function chainView({ steps, isLoop }, focus) {
  const step = ({ subject, cycles, bank, wire }) => {
    const delays = Object.entries({ bank, wire }).filter(([, more]) => more >= 0.05);
    const attributes = { class: `chip ${subject.role ?? "control"}`, title: subject.place, ...focus.on(subject) };
    return [
      html("button", attributes, subject.label, html("b", {}, figure(cycles))),
      html("span", { class: "wire" }, "→", delays.map(([name, more]) => ` ${name} ${figure(more)} →`)),
    ];
  };
  const rest = steps.length - LONGEST_CHAIN;
  const end = html("span", { class: "wire" }, rest > 0 && `${rest} more → `, isLoop ? "round again" : "done");
  const title = html("span", { class: "aside" }, isLoop ? "The recurrence, in cycles:" : "The longest chain, in cycles:");
  return steps.length > 0 && html("p", { id: "chain" }, title, steps.slice(0, LONGEST_CHAIN).map(step), end);
}

function adviceView({ advice }) {
  return advice && html("p", { class: "advice" }, html("b", {}, "What may help: "), prose(`${advice}.`));
}

function limitTag({ limit }) {
  return html("span", { class: `limit ${["nothing", "inner loop"].includes(limit) ? "" : "binding"}` }, limit);
}

function loopsView(graph, focus) {
  const nested = (parent) => graph.loops.filter((loop) => loop.parent === parent).flatMap((loop) => [loop, ...nested(loop)]);
  const row = (loop) => {
    const bar = html("i", { class: "bar", style: `--part:${loop.share}` });
    const element = html(
      "tr",
      { class: loop === graph.bottleneck && "costliest", ...focus.on(loop) },
      html("th", { scope: "row", style: `--depth:${loop.depth}` }, html("button", { class: "link" }, loop.place ?? loop.label)),
      html("td", { class: "share" }, bar, percent(loop.share)),
      html("td", { class: "number" }, figure(loop.interval)),
      html("td", { class: "number" }, marked(graph, figure(loop.iterations))),
      html("td", { class: "number" }, marked(graph, figure(loop.trips))),
      html("td", { class: "why" }, limitTag(loop), " ", sentence(loop.words), loop !== graph.bottleneck && adviceView(loop)),
    );
    focus.watch((subject) => element.classList.toggle("lit", subject === loop));
    return element;
  };
  const head = ["Loop", "Its own cycles", ">Cycles an iteration", ">Iterations", ">Trips", "Limited by"];
  return table("loops", head, nested(null).map(row));
}
