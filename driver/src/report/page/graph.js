// The dataflow graph.

function graphView(graph, focus) {
  const layered = layer(graph);
  const layouts = [true, false].map((flowsDown) => coordinates(layered, flowsDown));
  let layout = layouts[0];

  const frames = graph.loops.map(() => svg("rect", { class: "frame", rx: 8 }));
  const titles = graph.loops.map((loop) => svg("text", { class: "title", dx: 9, dy: 15, ...focus.on(loop) }, loop.label));
  const edges = graph.edges.map((edge) => {
    const kinds = [edge.isOneBit && "bit", edge.isCarried && "carried", edge.isHeld && "held"];
    return svg("path", { class: ["edge", ...kinds.filter(Boolean)].join(" ") });
  });
  const nodes = graph.tasks.map((task) => {
    const [width, height] = [nodeWidth(task), NODE_HEIGHT];
    return svg(
      "g",
      { class: `task ${task.role}`, "data-task": task.id, ...focus.on(task) },
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: task.role === "memory" ? height / 2 : 4 }),
      svg("text", { y: 4 }, task.label),
    );
  });

  const draw = (room) => {
    const scale = ({ width, height }) => Math.min(room.width / width, room.height / height, 1.1);
    layout = scale(layouts[1]) > scale(layouts[0]) ? layouts[1] : layouts[0];
    layout.tasks.forEach(({ x, y }, id) => nodes[id].setAttribute("transform", `translate(${x} ${y})`));
    layout.edges.forEach((data, id) => edges[id].setAttribute("d", data));
    layout.loops.forEach(({ x, y, width, height }, id) => {
      fill(frames[id], { x, y, width, height }, []);
      fill(titles[id], { x, y }, []);
    });
    return layout;
  };
  const positionOf = (task) => layout.tasks[task.id];
  const keys = focus.arrows(graph.tasks, positionOf);
  const viewport = new Viewport("The dataflow graph. Arrow keys go from actor to actor.", focus, keys, draw);
  const arrowheads = ["plain", "carried", "critical", "lit"].map((kind) => {
    const geometry = { viewBox: "0 0 6 6", refX: 5.5, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" };
    return svg("marker", { id: `arrow-${kind}`, markerUnits: "userSpaceOnUse", ...geometry }, svg("path", { d: "M0 0L6 3L0 6z" }));
  });
  const [under, over] = [svg("g"), svg("g")];
  fill(viewport.content, {}, [svg("defs", {}, arrowheads), frames, under, over, titles, nodes]);

  focus.watch((subject, tasks, isNew) => {
    const limit = limitInView(graph, subject);
    const near = new Set(subject?.isTask ? edgesOf(subject).flatMap((edge) => [edge.from, edge.to]) : []);
    viewport.canvas.classList.toggle("focused", tasks.size > 0);
    graph.tasks.forEach((task, id) => {
      nodes[id].classList.toggle("lit", tasks.has(task) && !subject.isLoop);
      nodes[id].classList.toggle("near", near.has(task) || tasks.has(task));
      nodes[id].classList.toggle("critical", limit.culprits.includes(task));
    });
    graph.edges.forEach((edge, id) => {
      const [isLit, isCritical] = [edgeIsLit(edge, subject, tasks), limit.critical.includes(edge)];
      edges[id].classList.toggle("lit", isLit);
      edges[id].classList.toggle("near", tasks.has(edge.from) && tasks.has(edge.to));
      edges[id].classList.toggle("critical", isCritical);
      const level = isLit || isCritical ? over : under;
      if (edges[id].parentNode !== level) level.append(edges[id]);
    });
    graph.loops.forEach((loop, id) => frames[id].classList.toggle("lit", loop === subject));
    if (isNew) viewport.reveal([...tasks].map(positionOf), READABLE);
  });

  const legend = html(
    "footer",
    { class: "legend" },
    ROLES.map((role) => swatch(role, role)),
    swatch("stroke", "value"),
    swatch("stroke bit", "one bit"),
    swatch("stroke held", "once a launch"),
    swatch("stroke carried", "next iteration"),
    swatch("stroke critical", "the limit"),
  );
  const size = html("span", { class: "aside" }, count(graph.actors, "actor"));
  const showLimit = () => viewport.open(() => limitingTasks(graph).map(positionOf));
  return { element: pane("graph", "Dataflow graph", size, viewport.element, legend), showLimit };
}
