// Puts the page together.

function showGraph(report, graph, main) {
  const focus = new Focus();
  const [source, dataflow, fabric] = [sourceView(graph, focus), graphView(graph, focus), fabricView(report.fabric, graph, focus)];
  const panes = html("div", { id: "workspace" }, source.element, dataflow.element, fabric.element);
  main.replaceChildren(answerView(report, graph, focus), html("div", {}, panes, inspectorView(report.fabric, graph, focus)));
  [source, dataflow, fabric].forEach((view) => view.showLimit());
  document.onkeydown = ({ key }) => key === "Escape" && focus.choose(null);
}

/** One button for each graph. The one that took the most cycles, or would, is shown first. */
function graphSwitcher(report, graphs, main) {
  const option = (graph) => {
    const { kernel, isFallback, isMeasured, cycles } = graph;
    const cost = isMeasured ? count(cycles, "cycle") : graph.wasWatched && "never launched";
    return { graph, label: [kernel.name, isFallback && " (ordered)", cost && html("small", {}, cost)] };
  };
  const hasRun = graphs.some((graph) => graph.isMeasured);
  const weights = graphs.map((graph) => ((hasRun ? graph.isMeasured : !graph.isFallback) ? graph.cycles : -1));
  const first = weights.indexOf(most(weights, (it) => it));
  return switcher("Kernel", graphs.map(option), first, ({ graph }) => showGraph(report, graph, main));
}

function nothingMapped({ kernels }) {
  const kernel = (it) => html("div", { class: "top" }, html("p", { class: "lead" }, html("code", {}, it.name)), totalsView(it));
  const lead = html("div", { class: "top" }, html("p", { id: "headline" }, "Nothing runs on the Fabric."));
  return html("section", { id: "answer", class: "card" }, lead, kernels.map(kernel));
}

function start() {
  const report = readReport();
  const graphs = report.kernels.flatMap((kernel) => kernel.graphs);
  const toggleTheme = () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  const [tabs, main] = [html("nav"), html("main")];
  const title = html("h1", {}, html("span", { class: "brand" }, "Weft"), report.title);
  const theme = html("button", { id: "theme", click: toggleTheme }, "Light / dark");
  const remarks = html("ul", {}, report.remarks.map((remark) => html("li", {}, prose(remark))));
  fill(document.body, {}, [
    html("header", {}, title, tabs, theme),
    main,
    report.remarks.length > 0 && html("section", { id: "remarks", class: "card" }, html("h2", {}, "Notes"), remarks),
    html("footer", { class: "aside" }, `Written by weftc ${report.weftc}`),
  ]);
  if (graphs.length) tabs.append(graphSwitcher(report, graphs, main));
  else main.append(nothingMapped(report));
  if (report.survey) main.after(candidatesView(report));
}

start();
