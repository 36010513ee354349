"use strict";
// The catalogue's text reaches the page only as text nodes. Markup comes only from `board`, which
// tourcat makes from geometry.

const { board } = CATALOGUE;
const byId = (id) => document.getElementById(id);
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

const tours = CATALOGUE.rows.map((row, index) => ({
  values: Object.fromEntries(CATALOGUE.columns.map(([name], column) => [name, row[column]])),
  csv: CATALOGUE.csvRows[index],
  code: CATALOGUE.shortCodes[index],
}));
let selection = tours;

// Pictures

const cells = board.cells.split(" ");
const place = new Map(cells.map((cell, index) => [cell, index]));

function circuits(tour, transform) {
  const images = board.images[transform].split(" ");
  return tour.values.cells.split(" | ").map((circuit) => circuit.split(" ").map((cell) => images[place.get(cell)]));
}

function lines(circuits) {
  const move = (a, b) => board.moves[`${a} ${b}`] ?? board.moves[`${b} ${a}`] ?? "";
  const path = (circuit, number) => {
    const moves = circuit.map((cell, at) => move(cell, circuit[at + 1] ?? (board.open ? "" : circuit[0])));
    return `<path ${board.pens[number]} d="${moves.join("")}"/>`;
  };
  const dot = (cell) => at(cell, (x, y) => `<circle cx="${x}" cy="${y}" r="4.5"/>`);
  return circuits.map(path).join("") + (board.open ? dot(circuits[0][0]) + dot(circuits[0].at(-1)) : "");
}

function numbers(circuits, start) {
  const order = circuits.flat();
  const numbered = [...order.splice(Math.max(order.indexOf(start), 0)), ...order];
  return numbered.map((cell, step) => at(cell, (x, y) => `<text x="${x}" y="${y + 4.3}">${step + 1}</text>`)).join("");
}

function at(cell, draw) {
  return place.has(cell) ? draw(...board.centres[place.get(cell)]) : "";
}

function picture(markup, label) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("class", "diagram");
  svg.setAttribute("viewBox", `0 0 ${board.size.join(" ")}`);
  svg.setAttribute(...(label ? ["aria-label", label] : ["aria-hidden", "true"]));
  svg.innerHTML = markup;
  return svg;
}

// Filters

const applies = (name) => tours.some((tour) => tour.values[name] !== null);
const valueOf = (tour, name) => String(tour.values[name] ?? "none");
const filters = ["symmetry", "slants", "angles", "circuit_lengths"].filter(applies).map((name) => {
  const values = [...new Set(tours.map((tour) => valueOf(tour, name)))];
  if (name !== "symmetry") values.sort(new Intl.Collator("en", { numeric: true }).compare);
  const select = element("select", { name }, ...["", ...values].map((value) => element("option", { value })));
  byId("filters").append(element("label", {}, name.replace("_", " "), select));
  return { name, select, values };
});

const passes = (tour, filters) => filters.every(({ name, select }) => !select.value || valueOf(tour, name) === select.value);

function tally(tours, name) {
  const counts = new Map();
  for (const tour of tours) counts.set(valueOf(tour, name), (counts.get(valueOf(tour, name)) ?? 0) + 1);
  return counts;
}

function applyFilters() {
  // Each option shows how many tours choosing it would leave.
  for (const filter of filters) {
    const others = filters.filter((other) => other !== filter);
    const left = tours.filter((tour) => passes(tour, others));
    const counts = tally(left, filter.name);
    for (const option of filter.select.options) {
      const count = option.value ? counts.get(option.value) ?? 0 : left.length;
      option.text = `${option.value || "any"} (${count})`;
      option.hidden = count === 0 && !option.selected;
    }
  }
  selection = tours.filter((tour) => passes(tour, filters));
  const chosen = new Set(selection);
  for (const tour of tours) tour.card.hidden = !chosen.has(tour);
  makeTabStop(selection[0]);
  const diagrams = selection.reduce((sum, tour) => sum + tour.values.diagrams, 0);
  byId("count").textContent = `${selection.length} of ${tours.length} distinct tours (${diagrams} diagrams)`;
  drawCensus();
}

function drawCensus() {
  const filter = filters.find(({ name }) => name === "slants") ?? filters[0];
  if (!filter) return;
  const counts = tally(selection, filter.name);
  const most = Math.max(1, ...counts.values());
  const bar = (value) => {
    const count = counts.get(value) ?? 0;
    return [element("b", {}, value), element("span", {}, element("i", { style: `width: ${(80 * count) / most}%` }), count)];
  };
  byId("census").firstChild.textContent = `These tours by ${filter.name}`;
  byId("census").lastChild.replaceChildren(...filter.values.flatMap(bar));
}

function filtersAsLink() {
  return `#${new URLSearchParams(filters.filter(({ select }) => select.value).map(({ name, select }) => [name, select.value]))}`;
}

function onFilterChange() {
  history.replaceState(null, "", filtersAsLink());
  applyFilters();
}

// The list is one stop for the Tab key, and the arrow keys move within it.

let tabStop;
function makeTabStop(tour) {
  if (tabStop) tabStop.link.tabIndex = -1;
  tabStop = tour;
  if (tour) tour.link.tabIndex = 0;
}

function onListKey(event) {
  const across = getComputedStyle(byId("tours")).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across, Home: -Infinity, End: Infinity }[event.key];
  if (step === undefined || event.altKey) return;
  event.preventDefault();
  selection[Math.min(Math.max(selection.indexOf(tabStop) + step, 0), selection.length - 1)].link.focus();
}

// One tour

let shown;
function showTour(tour) {
  shown = tour;
  const { number, id, fixed_by } = tour.values;
  const stored = circuits(tour, "identity");
  byId("tour-title").textContent = `Tour ${number}`;
  byId("name").textContent = Object.hasOwn(CATALOGUE.names, id) ? `${CATALOGUE.names[id]}.` : "";
  Object.assign(byId("permalink"), { href: `#${id}`, textContent: id });
  const { start, fields = [] } = CATALOGUE.magic[number] ?? {};
  byId("forms").replaceChildren(picture(lines(stored), "The tour as lines"), picture(numbers(stored, start), "The numbered board"));
  const properties = CATALOGUE.columns.map(([name, title]) => [name, tour.values[name], title]).toSpliced(-1, 0, ...fields);
  const entry = ([name, value, title = ""]) => (value === null ? [] : [element("dt", { title }, name), element("dd", {}, value)]);
  byId("properties").replaceChildren(...properties.flatMap(entry));
  const transforms = CATALOGUE.orientations.filter(([group]) => group === fixed_by).map(([, transform]) => transform);
  byId("orientations").replaceChildren(...transforms.map((name) => element("li", {}, picture(lines(circuits(tour, name))), name)));
  for (const [link, step] of [["previous", -1], ["next", 1]]) {
    const neighbour = selection.includes(tour) && selection[selection.indexOf(tour) + step];
    Object.assign(byId(link), { hidden: !neighbour, href: neighbour ? neighbour.link.hash : "" });
  }
  if (!byId("tour").open) byId("tour").showModal();
}

// The address holds a tour's id or number, or else the filters.
function followAddress() {
  const address = location.hash.slice(1);
  const tour = tours.find(({ values }) => values.id === address || String(values.number) === address);
  if (tour) return showTour(tour);
  const wanted = new URLSearchParams(address);
  for (const { name, select, values } of filters) select.value = values.includes(wanted.get(name)) ? wanted.get(name) : "";
  applyFilters();
  byId("tour").close();
  if (address && !address.includes("=")) byId("count").prepend(`No tour on this page is ${address}. `);
}

function download() {
  const file = new Blob([CATALOGUE.csvHeader, ...selection.map((tour) => tour.csv)], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "tours.csv" }).click();
}

document.documentElement.style.setProperty("--board", `url("data:image/svg+xml,${encodeURIComponent(board.picture)}")`);
byId("definitions").append(...CATALOGUE.columns.flatMap(([name, definition]) => [element("dt", {}, name), element("dd", {}, definition)]));
const seen = new Set();
for (const tour of tours) {
  const { number, id, symmetry, slants } = tour.values;
  const details = slants === null ? symmetry : `${tour.code ?? symmetry}, ${slants} slants`;
  // With required ends, two rows may share an id.
  const href = `#${seen.has(id) ? number : id}`;
  seen.add(id);
  tour.link = element("a", { href, tabIndex: -1, onfocus: () => makeTabStop(tour) }, picture(lines(circuits(tour, "identity"))));
  tour.link.append(element("b", {}, number), ` ${details}`);
  tour.card = byId("tours").appendChild(element("li", {}, tour.link));
}
byId("tours").addEventListener("keydown", onListKey);
byId("filters").addEventListener("change", onFilterChange);
byId("download").addEventListener("click", download);
byId("clear").addEventListener("click", () => {
  byId("filters").reset();
  onFilterChange();
});
byId("tour").addEventListener("close", () => {
  history.replaceState(null, "", filtersAsLink());
  shown.link.focus();
});
addEventListener("hashchange", followAddress);
applyFilters();
followAddress();
