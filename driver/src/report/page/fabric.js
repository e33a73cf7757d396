// The placed and routed Fabric.

function fabricView(fabric, graph, focus) {
  const plan = (fabric.plan ??= floorplan(fabric));
  const points = (list) => list.map(({ x, y }) => `${x},${y}`).join(" ");
  const ofCycles = (cycles) => Math.min(1, cycles / Math.max(1, graph.cycles));
  const square = ({ x, y }, size, more) => svg("rect", { x: x - size / 2, y: y - size / 2, width: size, height: size, ...more });

  const usedLinks = new Map(graph.links.map((use) => [use.link, use]));
  const links = fabric.links.map((link, id) => {
    const use = usedLinks.get(id);
    if (!use) return svg("polyline", { class: "link", points: points(plan.links[id]) });
    const style = `stroke-width:${1.5 + (6 * use.tracks) / link.tracks};--use:${ofCycles(use.tokens)};--stalls:${ofCycles(use.blocked)}`;
    const blocked = graph.isMeasured ? `; the busiest passes a token in ${percent(ofCycles(use.tokens))}, and one is blocked in ${percent(ofCycles(use.blocked))} of the cycles` : "";
    const title = svg("title", {}, `From ${fabric.tiles[link.from].name} to ${fabric.tiles[link.to].name}: ${use.tracks} of ${count(link.tracks, "track")}${blocked}`);
    return svg("polyline", { class: "link used", points: points(plan.links[id]), style }, title);
  });

  const placed = new Map(graph.tasks.map((task) => [task.unit, task]));
  const shapes = new Map();
  const units = fabric.units.map(({ tile, kind }, id) => {
    const [task, rx] = [placed.get(id), kind.isPort ? plan.unitSize / 2 : 2];
    const title = svg("title", {}, `${task ? task.label : "free"}: ${kind.name} unit of ${tile.name}`);
    if (!task) return fill(square(plan.units[id], plan.unitSize, { class: "unit", rx }), {}, [title]);
    const style = `--use:${ofCycles(task.firings)};--stalls:${ofCycles(task.stalled)}`;
    const attributes = { class: `unit used ${task.role}`, "data-task": task.id, rx, style, ...focus.on(task) };
    shapes.set(task, fill(square(plan.units[id], plan.unitSize, attributes), {}, [title]));
    return shapes.get(task);
  });

  const positionOf = (task) => plan.units[task.unit];
  const keys = focus.arrows(graph.tasks, positionOf);
  const viewport = new Viewport("The Fabric. Arrow keys go from unit to unit.", focus, keys, () => plan);
  const routes = svg("g");
  const tiles = plan.tiles.map((tile) => square(tile, TILE, { class: "tile", rx: 6 }));
  const label = (task) => {
    const size = Math.min(plan.unitSize / 3, (1.45 * plan.unitSize) / task.label.length);
    return svg("text", { ...positionOf(task), "font-size": size }, task.label);
  };
  const free = units.filter((_, id) => !placed.has(id));
  fill(viewport.content, {}, [links, tiles, free, routes, [...shapes.values()], svg("g", { class: "labels" }, graph.tasks.map(label))]);

  const route = (kind) => (edge) => {
    const way = [positionOf(edge.from), ...edge.links.flatMap((link) => plan.links[link]), positionOf(edge.to)];
    return svg("polyline", { class: `route ${kind}`, points: points(way) });
  };
  focus.watch((subject, tasks, isNew) => {
    const limit = limitInView(graph, subject);
    const lit = graph.edges.filter((edge) => edgeIsLit(edge, subject, tasks));
    const near = new Set([...tasks, ...lit.flatMap((edge) => [edge.from, edge.to])]);
    viewport.canvas.classList.toggle("focused", tasks.size > 0);
    for (const [task, shape] of shapes) {
      shape.classList.toggle("lit", tasks.has(task) && !subject.isLoop);
      shape.classList.toggle("near", near.has(task));
      shape.classList.toggle("critical", limit.culprits.includes(task));
    }
    routes.replaceChildren(...limit.critical.map(route("critical")), ...lit.map(route("lit")));
    if (isNew) viewport.reveal([...tasks].map(positionOf));
  });

  const body = html("div", { class: `beside ${graph.isMeasured ? "measured" : ""}` }, viewport.element, fabricLegend(fabric, graph));
  const modes = [
    { label: "Use", mode: "use" },
    { label: "Stalls", mode: "stalls", disabled: !graph.isMeasured, hint: graph.isMeasured ? null : "Only a run measures stalls" },
    { label: "Role", mode: "role" },
  ];
  const tools = switcher("Colour by", modes, 0, ({ mode }) => (body.dataset.mode = mode));
  const name = html("span", { class: "aside" }, fabric.name);
  const showLimit = () => viewport.open(() => graph.tasks.slice(0, graph.actors).map(positionOf));
  return { element: pane("fabric", "Fabric", [name, tools], body), showLimit };
}

function fabricLegend(fabric, graph) {
  const ramp = (mode, title) =>
    html("div", { class: `for-${mode}` }, html("h3", {}, title), html("i", { class: "ramp" }), html("div", { class: "ends" }, html("span", {}, "0"), html("span", {}, "100%")));
  const kinds = fabric.kinds.flatMap((kind) => {
    const has = fabric.units.filter((unit) => unit.kind === kind).length;
    const uses = graph.tasks.filter((task) => fabric.units[task.unit].kind === kind).length;
    const bar = html("i", { class: "bar", style: `--part:${uses / has}` });
    return uses ? [html("span", { title: kind.name }, kind.name), bar, html("span", { class: "number" }, `${uses}/${has}`)] : [];
  });
  const bank = ({ accesses, conflicts }, index) => {
    const [use, stalls] = [accesses, conflicts].map((cycles) => Math.min(1, cycles / Math.max(1, graph.cycles)));
    const title = `Bank ${index}: ${count(accesses, "access", "accesses")}, ${count(conflicts, "conflict")}`;
    return html("i", { title, style: `--use:${use};--stalls:${stalls}` });
  };
  return html(
    "aside",
    { class: "legend" },
    ramp("use", `Cycles it fires in${graph.isMeasured ? "" : ", estimated"}`),
    ramp("stalls", "Cycles it is stalled in"),
    html("div", { class: "for-role" }, ROLES.map((role) => swatch(role, role))),
    html("div", {}, swatch("free", "free unit"), swatch("free port", "memory port"), swatch("stroke tracks", "tracks in use"), swatch("stroke critical", "the limit")),
    html("div", {}, html("h3", {}, "Units taken"), html("div", { class: "kinds" }, kinds)),
    graph.banks.length > 0 && html("div", {}, html("h3", {}, count(fabric.banks, "bank")), html("div", { class: "banks" }, graph.banks.map(bank))),
  );
}
