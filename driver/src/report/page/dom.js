// Making elements and wording numbers. Text goes in as text nodes only, so no name can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

/** An attribute whose value is a function is a listener. Children that are null or false are left out. */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Weft's messages put names between backticks. */
function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

function sentence(text) {
  return prose(text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : "."));
}

const PLAIN = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1, roundingMode: "halfEven" });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

function figure(number) {
  return number == null ? "" : PLAIN.format(number >= 100 ? Math.round(number) : number);
}

function count(number, one, many = `${one}s`) {
  return `${figure(number)} ${figure(number) === "1" ? one : many}`;
}

function percent(part) {
  return part > 0 && part < 0.005 ? "<1%" : `${Math.round(part * 100)}%`;
}

function sum(items, of) {
  return items.reduce((total, item) => total + of(item), 0);
}

function most(items, of) {
  return items.reduce((highest, item) => Math.max(highest, of(item)), -Infinity);
}

function least(items, of) {
  return -most(items, (item) => -of(item));
}

function range(length) {
  return Array.from({ length }, (_, index) => index);
}

/** A row of buttons, of which one is pressed. Each option has a `label`, and may have a `hint` and be `disabled`. */
function switcher(name, options, first, choose) {
  const press = (index) => {
    buttons.forEach((button, own) => button.setAttribute("aria-pressed", own === index));
    choose(options[index]);
  };
  const buttons = options.map(({ label, hint, disabled }, index) =>
    html("button", { title: hint, disabled: disabled && "", click: () => press(index) }, label),
  );
  press(first);
  return html("div", { class: "switcher", role: "group", "aria-label": name }, buttons);
}

/** A titled part of the workspace, which can take all of it. */
function pane(id, title, tools, ...body) {
  const toggle = ({ currentTarget }) =>
    currentTarget.setAttribute("aria-pressed", element.classList.toggle("enlarged"));
  const enlarge = html("button", { class: "enlarge", "aria-pressed": "false", click: toggle }, "Enlarge");
  const head = html("header", {}, html("h2", {}, title), tools, enlarge);
  const element = html("section", { id, class: "pane card" }, head, body);
  return element;
}

function swatch(kind, label) {
  return html("span", { class: "key" }, html("i", { class: `swatch ${kind}` }), label);
}

/** A heading that starts with `>` is of a column of numbers. */
function table(name, head, rows) {
  const heading = (text) => html("th", { scope: "col", class: text.startsWith(">") && "number" }, text.replace(">", ""));
  const body = [html("thead", {}, html("tr", {}, head.map(heading))), html("tbody", {}, rows)];
  return html("div", { class: `table ${name}` }, html("table", {}, body));
}
