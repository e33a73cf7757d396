// Uses each framed report as a reader would, and replaces the frames with an account of what it saw.

function probe(frame, say) {
  const [page, view] = [frame.contentDocument, frame.contentWindow];
  const all = (selector) => [...page.querySelectorAll(selector)];
  const one = (selector) => page.querySelector(selector);
  const texts = (selector) => all(selector).map((it) => it.textContent);
  const ids = (selector) => all(selector).map((it) => it.dataset.task ?? it.dataset.line).sort().join();
  const click = (element) => element.dispatchEvent(new view.MouseEvent("click", { bubbles: true }));
  const press = (element, key) => element.dispatchEvent(new view.KeyboardEvent("keydown", { key, bubbles: true }));
  const expect = (holds, what) => holds || console.error(`${frame.src}: ${what}`);
  const inMarkdown = (element) => [...element.childNodes].map((it) => (it.localName === "code" ? `\`${it.textContent}\`` : it.textContent)).join("");
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const boxes = (selector) => all(selector).map((it) => it.getBoundingClientRect());
  const areApart = (list) => list.every((box, index) => box.width > 0 && !list.slice(0, index).some((it) => overlap(it, box)));
  const expectLinked = (how) => {
    const lit = ids("#graph .task.lit");
    expect(lit && lit === ids("#fabric .unit.lit") && one("#inspector.active"), `${how} does not link the views`);
  };

  const showGraph = (tab) => {
    click(tab);
    say(`graph: ${tab.firstChild.textContent}${tab.textContent.includes("(ordered)") ? " (ordered)" : ""}`);
    say(`basis: ${one("#basis").textContent}`);
    say(`headline: ${inMarkdown(one("#headline"))}`);
    say(`totals: ${all("[data-count]").map((it) => `${it.dataset.count}=${it.textContent.replaceAll(",", "")}`).join(" ")}`);
    all(".loops tbody tr").forEach((row) => say(`loop: ${[...row.cells].map((it) => it.textContent).join(" | ")}`));
    say(`critical: ${texts("#graph .task.critical").sort().join(" ")}; ${all("#graph .edge.critical").length} edges, ${all("#fabric .route.critical").length} routes`);
    say(`files: ${texts(".file .text").join(", ")}`);
    for (const line of all("#source .line:not(.file)")) {
      say(`line ${line.dataset.line}: ${line.querySelector(".firings").textContent} | ${[...line.querySelectorAll("code, .chip")].map((it) => it.textContent).join(" | ")}`);
    }
    say(`firings of all lines: ${all("[data-firings]").reduce((total, it) => total + Number(it.dataset.firings), 0)}`);
    say(`fabric: ${all("#fabric .tile").length} tiles, ${all("#fabric .link").length} links; colours: ${texts("#fabric header .switcher :enabled").join(" ")}`);

    expect(ids("#graph .task") === ids("#fabric .unit.used"), "a task has no unit");
    expect(areApart(boxes("#graph .task rect")), "tasks overlap");
    expect(areApart(boxes("#fabric .tile")), "tiles overlap");
    expect(page.documentElement.scrollWidth <= view.innerWidth, "the page is wider than its window");
    const [loops, tasks] = [boxes("#graph .frame"), boxes("#graph .task rect")];
    all(".loops tbody tr").forEach((row) => {
      click(row);
      const box = one("#graph .frame.lit").getBoundingClientRect();
      const isFramed = (task) => overlap(task.getBoundingClientRect(), box) === task.classList.contains("near");
      expect(all("#graph .task").every(isFramed), "a loop's frame does not hold just its tasks");
    });
    expect(loops.length >= all(".loops tbody tr").length && tasks.length > 0, "a loop has no frame");

    for (const line of all("#source .live").slice(0, 3)) {
      click(line);
      expectLinked("a click on a line");
      expect(all("#graph .task.lit").length === Number(line.querySelector(".actors").textContent), "a line lights other actors");
    }
    for (const pane of ["#graph", "#fabric"]) {
      const task = one(`${pane} [data-task="0"]`);
      press(page.body, "Escape");
      task.dispatchEvent(new view.PointerEvent("pointerenter"));
      expectLinked(`pointing in ${pane}`);
      task.dispatchEvent(new view.PointerEvent("pointerleave"));
      expect(!one("#workspace .lit"), "the highlight outlasts the pointer");
      click(task);
      expectLinked(`a click in ${pane}`);
      expect(all("#source .lit").length === 1 || !one("#source .live"), "an actor has no line");
      const moves = (key) => press(one(`${pane} svg`), key) || ids("#graph .task.lit") !== "0";
      expect(["ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft"].some(moves) || tasks.length === 1, "no arrow moves");
      expectLinked(`a key in ${pane}`);
    }
    press(page.body, "Escape");
    press(one(".listing"), "ArrowDown");
    if (one("#source .live")) expectLinked("a key in the source");
  };

  say(`page: ${frame.getAttribute("src")}`);
  say(`title: ${page.title}`);
  say(`first: ${one('nav [aria-pressed="true"]')?.textContent ?? one("#headline").textContent}`);
  all("nav button").forEach(showGraph);
  say(`candidates: ${all("[data-candidate]").length} listed, ${all(".point").length} plotted`);
  all("[data-candidate]").forEach((row) => say(`candidate${row.className ? " (own)" : ""}: ${[...row.cells].map((it) => it.textContent.trim()).join(" | ")}`));
  all("#remarks li").forEach((it) => say(`remark: ${it.textContent}`));
  expect(all("script").length === 2 && !one("img"), "text became markup");
}

addEventListener("load", () => {
  const found = [];
  document.querySelectorAll("iframe").forEach((frame) => probe(frame, (line) => found.push(line)));
  document.body.textContent = `\nFOUND\n${found.join("\n")}\nEND\n`;
});
