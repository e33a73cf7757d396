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
  const total = (key, one, many = `${one}s`) =>
    counts[key] != null && html("div", {}, html("dt", {}, counts[key] === 1 ? one : many), html("dd", { "data-count": key }, figure(counts[key])));
  return html(
    "dl",
    { id: "totals" },
    total("cycles", "cycle"),
    total("launches", "launch", "launches"),
    counts.fallback_launches > 0 && total("fallback_launches", "ordered launch", "ordered launches"),
    total("firings", "firing"),
    total("actors", "actor"),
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

function limitName({ limit, iterations }) {
  return !iterations ? "not run" : limit === "nothing" ? "full rate" : limit;
}

function limitTag(loop) {
  return html("span", { class: `limit ${["nothing", "inner loop"].includes(loop.limit) ? "" : "binding"}` }, limitName(loop));
}

function loopsView(graph, focus) {
  const listed = graph.loops.filter((loop) => loop.speaker === loop);
  const nested = (parent) => listed.filter((loop) => (loop.parent?.speaker ?? null) === parent).flatMap((loop) => [loop, ...nested(loop)]);
  const hasGroups = listed.some((loop) => loop.width > 1);
  const row = (loop) => {
    const bar = html("i", { class: "bar", style: `--part:${loop.share}` });
    const copies = loop.copies > 1 && html("small", {}, `one of ${loop.copies} copies`);
    const element = html(
      "tr",
      { class: loop === graph.bottleneck && "costliest", ...focus.on(loop) },
      html("th", { scope: "row", style: `--depth:${loop.depth}` }, html("button", { class: "link" }, loop.place ?? loop.label), copies),
      html("td", { class: "share" }, bar, percent(loop.share)),
      html("td", { class: "number" }, figure(loop.interval)),
      hasGroups && html("td", { class: "number" }, figure(loop.width)),
      html("td", { class: "number" }, marked(graph, figure(loop.iterations))),
      html("td", { class: "number" }, marked(graph, figure(loop.trips))),
      html("td", { class: "why" }, limitTag(loop), " ", sentence(loop.reason)),
    );
    focus.watch((subject) => element.classList.toggle("lit", subject?.speaker === loop));
    return element;
  };
  const pace = hasGroups ? [">Cycles a group", ">Iterations in one", ">Groups"] : [">Cycles an iteration", ">Iterations"];
  const head = ["Loop", "Its own cycles", ...pace, ">Trips", "Limited by"];
  return table("loops", head, nested(null).map(row));
}
