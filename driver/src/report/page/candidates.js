// The candidates: cycles against area, and why each other one was dropped. The data is that of explore.json.

const PLOT = { width: 520, height: 340, left: 58, right: 16, top: 14, bottom: 42 };

/** An axis over `values`, from pixel `from` to `to`. It is logarithmic where they lie far apart. */
function axis(values, from, to) {
  const [low, high] = [Math.max(1, least(values, (it) => it)), Math.max(1, most(values, (it) => it))];
  if (high / low > 12) {
    const [start, end] = [Math.log10(low / 1.3), Math.log10(high * 1.3)];
    const steps = end - start > 3 ? [1] : [1, 2, 5];
    const ticks = range(20).flatMap((power) => steps.map((step) => step * 10 ** power));
    const at = (value) => from + ((Math.log10(Math.max(1, value)) - start) / (end - start)) * (to - from);
    return { at, ticks: ticks.filter((tick) => tick >= low / 1.3 && tick <= high * 1.3), note: " (log scale)" };
  }
  const power = 10 ** Math.max(0, Math.floor(Math.log10(high / 5)));
  const step = [1, 2, 5, 10].map((it) => it * power).find((it) => high / it <= 6);
  const ticks = range(Math.ceil((high * 1.03) / step) + 1).map((index) => index * step);
  return { at: (value) => from + (value / ticks.at(-1)) * (to - from), ticks, note: "" };
}

function candidatesView({ survey, candidate: own }) {
  const { candidates, fabrics, area_in: areaUnit } = survey;
  const isMeasured = candidates.some((it) => it.measured_cycles != null);
  const cyclesOf = (it) => (isMeasured ? it.measured_cycles : (it.cost ?? it.bound));
  const focus = new Focus();
  const linked = (candidate, element) => {
    focus.watch((subject) => element.classList.toggle("lit", subject === candidate));
    return element;
  };

  // Only what tells candidates apart is listed for each.
  const kernels = new Set(candidates.flatMap((it) => it.decisions.map((step) => step.kernel)).filter(Boolean));
  const word = ({ text, kernel }) => (kernel && kernels.size > 1 ? `${text}@${kernel}` : text);
  const bounded = candidates.filter((it) => it.bound != null).map((it) => it.decisions.map(word));
  const common = bounded.reduce((shared, words) => shared.filter((it) => words.includes(it)));
  const chips = (words) => words.map((text) => [html("span", { class: "chip decision" }, text), " "]);
  const decisionsOf = (candidate) => candidate.decisions.map(word).filter((it) => !common.includes(it));
  const why = ({ text, source }) => html("div", {}, source && html("span", { class: "aside" }, `${source.split("/").at(-1)} `), prose(text));

  const row = (candidate) => {
    const { number, fabric, pareto, outcome, causes, area } = candidate;
    const [words, isOwn] = [decisionsOf(candidate), number === own];
    const verdict = [html("b", {}, outcome), isOwn && outcome !== "selected" && html("b", {}, ", shown above")];
    const element = html(
      "tr",
      { class: isOwn && "own", "data-candidate": number, ...focus.on(candidate) },
      html("td", { class: "number" }, pareto && html("i", { class: "swatch dot front", title: "On the Pareto front" }), number),
      html("td", {}, fabrics.length > 1 && `${fabric}: `, words.length ? chips(words) : html("span", { class: "aside" }, "no further decision")),
      html("td", { class: "number" }, figure(cyclesOf(candidate) ?? candidate.cost ?? candidate.bound)),
      html("td", { class: "number" }, area != null && COMPACT.format(area)),
      html("td", { class: "why" }, candidate.cost != null && verdict, causes.slice(0, 3).map(why)),
    );
    return linked(candidate, element);
  };
  const list = (rows, cycles) => table("candidates", [">#", "Decisions", `>${cycles}`, ">Area", "Outcome"], rows.map(row));
  const unmapped = Map.groupBy(candidates.filter((it) => it.cost == null), (it) => it.outcome);
  const folded = [...unmapped].map(([outcome, rows]) =>
    html("details", {}, html("summary", {}, `Not mapped, ${outcome}: ${count(rows.length, "candidate")}`), list(rows, "Bound")),
  );
  const lists = html("div", { class: "lists" }, list(candidates.filter((it) => it.cost != null), isMeasured ? "Measured" : "Cycles"), folded);
  focus.watch((subject, _, isNew) => {
    const element = isNew && lists.querySelector(`[data-candidate="${subject.number}"]`);
    if (!element) return;
    element.closest("details")?.setAttribute("open", "");
    element.scrollIntoView({ block: "nearest" });
  });

  const points = candidates.filter((it) => cyclesOf(it) != null && it.area != null);
  const x = axis(points.map((it) => it.area), PLOT.left, PLOT.width - PLOT.right);
  const y = axis(points.map(cyclesOf), PLOT.height - PLOT.bottom, PLOT.top);
  // Of points that lie together, only the first has its number.
  const numbered = [];
  for (const candidate of points.filter((it) => it.pareto || it.number === own).sort((one, other) => (other.number === own) - (one.number === own))) {
    const isNear = (it) => Math.hypot(x.at(it.area) - x.at(candidate.area), y.at(cyclesOf(it)) - y.at(cyclesOf(candidate))) < 16;
    if (!numbered.some(isNear)) numbered.push(candidate);
  }
  const dot = (candidate) => {
    const { number, pareto, cost, area } = candidate;
    const kind = number === own ? "own" : pareto ? "front" : cost != null ? "mapped" : "bounded";
    const title = `#${number}: ${count(cyclesOf(candidate), "cycle")}, ${figure(area)} ${areaUnit}\n${decisionsOf(candidate).join("\n")}`;
    const element = svg(
      "g",
      { class: `point ${kind}`, transform: `translate(${x.at(area)} ${y.at(cyclesOf(candidate))})`, ...focus.on(candidate) },
      svg("circle", { r: { own: 7, bounded: 3.5 }[kind] ?? 5 }),
      numbered.includes(candidate) && svg("text", { x: 8, y: -8 }, number),
      svg("title", {}, title),
    );
    return linked(candidate, element);
  };
  const front = points.filter((it) => it.pareto).sort((one, other) => one.area - other.area);
  const stairs = front.map((it, index) => `${index ? "H" : "M"}${x.at(it.area)}${index ? "V" : " "}${y.at(cyclesOf(it))}`);
  const inOrder = points.toReversed().sort((one, other) => (one.number === own) - (other.number === own));
  const plot = plotFrame(x, y, `area in ${areaUnit}`, `${isMeasured ? "measured" : "estimated"} cycles`);
  fill(plot, {}, [svg("path", { class: "front", d: stairs.join("") }), inOrder.map(dot)]);

  const legend = html(
    "div",
    { class: "legend" },
    swatch("dot own", "this report"),
    swatch("dot front", "Pareto front of the mapped"),
    swatch("dot mapped", "mapped"),
    !isMeasured && swatch("dot bounded", "not mapped: its bound"),
  );
  const basis = isMeasured
    ? "Cycles are measured, over all launches of the program."
    : "Cycles are the search's estimate for one launch of each kernel, a mean over several assumed trip counts.";
  return html(
    "section",
    { id: "candidates", class: "card" },
    html("header", {}, html("h2", {}, count(candidates.length, "candidate")), html("span", { class: "aside" }, basis)),
    common.length > 0 && html("p", { class: "common" }, html("span", { class: "aside" }, "All have "), chips(common)),
    html("div", { class: "compare" }, html("div", {}, plot, legend), lists),
  );
}

function plotFrame(x, y, xTitle, yTitle) {
  const { width, height, left, right, top, bottom } = PLOT;
  const base = height - bottom;
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${yTitle} against ${xTitle}` },
    x.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${x.at(tick)} ${top}V${base}` }),
      svg("text", { x: x.at(tick), y: base + 16, "text-anchor": "middle" }, COMPACT.format(tick)),
    ]),
    y.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${left} ${y.at(tick)}H${width - right}` }),
      svg("text", { x: left - 7, y: y.at(tick) + 4, "text-anchor": "end" }, COMPACT.format(tick)),
    ]),
    svg("text", { x: (left + width - right) / 2, y: height - 6, "text-anchor": "middle" }, xTitle + x.note),
    svg("text", { transform: `translate(13 ${(top + base) / 2}) rotate(-90)`, "text-anchor": "middle" }, yTitle + y.note),
  );
}
