// The source, with the firings, loops and decisions of each line.

const KEYWORDS =
  "break|case|continue|default|do|else|end|for|function|goto|if|return|subroutine|switch|then|while|" +
  "auto|bool|char|const|double|float|int|integer|long|real|restrict|short|signed|static|struct|unsigned|void";

const CONTEXT = 2;
const FILE_HEADING = 22;
/** The pixels kept in view around a line. */
const MARGIN = 20;

/** One line at a time, as an excerpt may start anywhere. */
function highlighted(text, fileName) {
  const isFortran = /\.f(or|\d\d)?$/i.test(fileName);
  const comment = isFortran ? "!.*" : /\.ll$/i.test(fileName) ? ";.*" : "//.*|/\\*.*?(?:\\*/|$)";
  const tokens = new RegExp(`(${comment})|("(?:[^"\\\\]|\\\\.)*")|(?<![.%])\\b(${KEYWORDS})\\b`, isFortran ? "i" : "");
  const kinds = [null, "comment", "string", "keyword"];
  return text.split(tokens).map((part, index) => (part && index % 4 ? html("span", { class: kinds[index % 4] }, part) : part));
}

/** By file and then by line, a subject for each line that has a task, a loop or a decision. */
function linesOf(graph) {
  const files = new Map();
  const lineOf = ({ file, line, place }) => {
    const lines = files.get(file) ?? files.set(file, new Map()).get(file);
    return lines.get(line) ?? lines.set(line, { place, tasks: [], loops: [], decisions: [] }).get(line);
  };
  lineOf(graph);
  // A decision with no place of its own is about the whole kernel.
  graph.kernel.decisions.forEach((decision) => lineOf(decision.at ? decision : graph).decisions.push(decision));
  graph.tasks.slice(0, graph.actors).forEach((task) => lineOf(task).tasks.push(task));
  graph.loops.filter((loop) => loop.speaker === loop).forEach((loop) => lineOf(loop).loops.push(loop));
  for (const line of [...files.values()].flatMap((lines) => [...lines.values()])) {
    line.firings = sum(line.tasks, (task) => task.firings);
  }
  return files;
}

/** The numbers of the lines to show: `lines`, and what the excerpts have around them. Those serve all kernels. */
function listing(file, lines) {
  const texts = new Map();
  for (const { first, text } of file?.excerpts ?? []) {
    const own = [...lines.keys()].filter((number) => number >= first && number < first + text.length);
    const [from, to] = [least(own, (it) => it) - CONTEXT, most(own, (it) => it) + CONTEXT];
    text.forEach((line, index) => first + index >= from && first + index <= to && texts.set(first + index, line));
  }
  const numbers = [...new Set([...texts.keys(), ...lines.keys()])].sort((one, other) => one - other);
  return { numbers, texts };
}

function sourceView(graph, focus) {
  const files = linesOf(graph);
  const hottest = Math.max(1, most([...files.values()], (lines) => most([...lines.values()], (line) => line.firings)));
  const rows = new Map();

  const notes = ({ loops, decisions }) => {
    const per = ({ width }) => (width > 1 ? `for ${width} iterations` : "an iteration");
    const pace = (loop) => [loop.iterations > 0 && `${count(loop.interval, "cycle")} ${per(loop)} · `, limitName(loop)];
    const chips = [
      ...loops.map((loop) =>
        html("button", { class: `chip pace ${loop === graph.bottleneck ? "costliest" : ""}`, tabindex: -1, ...focus.on(loop) }, pace(loop)),
      ),
      ...decisions.map(({ text }) => html("span", { class: "chip decision" }, text)),
    ];
    return chips.length > 0 && html("div", { class: "notes" }, chips);
  };
  const row = (file, number, text, line) => {
    const isLive = line?.tasks.length > 0;
    const missing = () => html("span", { class: "comment" }, [...new Set(line.tasks.map((task) => task.label))].join(" "));
    const element = html(
      "div",
      { class: `line ${isLive ? "live" : ""}`, "data-line": number, ...(isLive && focus.on(line)) },
      html(
        "span",
        { class: "firings", "data-firings": line?.firings, style: `--part:${isLive ? line.firings / hottest : 0}` },
        isLive && marked(graph, line.firings < 1e6 ? figure(line.firings) : COMPACT.format(line.firings)),
      ),
      html("span", { class: "actors" }, isLive && line.tasks.length),
      html("span", { class: "lineno" }, number),
      html("div", { class: "text" }, html("code", {}, text == null ? missing() : highlighted(text, file.name)), line && notes(line)),
    );
    if (isLive) rows.set(line, element);
    return element;
  };
  const part = ([file, lines]) => {
    const { numbers, texts } = listing(file, lines);
    const name = !file ? "No source location: compile with -g to get one" : file.name + (texts.size ? "" : " (cannot be read)");
    const columns = ["firings", "actors", "line"].map((title) => html("span", {}, title));
    const gap = (index) => index > 0 && numbers[index - 1] + 1 < numbers[index] && html("div", { class: "gap" }, "⋯");
    const body = numbers.map((number, index) => [gap(index), row(file, number, texts.get(number), lines.get(number))]);
    return html("div", {}, html("div", { class: "line file" }, columns, html("span", { class: "text" }, name)), body);
  };
  const parts = [...files].map(part);
  const keydown = focus.arrows([...rows.keys()], (line) => ({ x: 0, y: rows.get(line).offsetTop }));
  const label = "The source. Arrow keys go from line to line.";
  const scroller = html("div", { class: "listing", tabindex: 0, role: "group", "aria-label": label, keydown }, parts);

  /** Scrolls as little as shows all of `elements`, or as many as fit from the first. */
  const reveal = (elements) => {
    if (!elements.length) return;
    const [top, bottom] = [least(elements, (it) => it.offsetTop), most(elements, (it) => it.offsetTop + it.offsetHeight)];
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, bottom + MARGIN - scroller.clientHeight), top - FILE_HEADING - MARGIN);
  };
  const rowsWith = (tasks) => [...rows].filter(([line]) => line.tasks.some((task) => tasks.has(task))).map(([, row]) => row);
  focus.watch((subject, tasks, isNew) => {
    const [lit, critical] = [rowsWith(tasks), rowsWith(new Set(limitInView(graph, subject).culprits))];
    for (const element of rows.values()) {
      element.classList.toggle("lit", lit.includes(element));
      element.classList.toggle("critical", critical.includes(element));
    }
    if (isNew) reveal(lit);
  });
  const showLimit = () => [graph.costliest?.tasks, limitingTasks(graph)].forEach((tasks) => reveal(rowsWith(new Set(tasks))));
  return { element: pane("source", "Source", null, scroller), showLimit };
}
