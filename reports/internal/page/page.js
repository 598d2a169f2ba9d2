"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const announce = (text) => { document.getElementById("status").textContent = text; };

// The switches are the bits of a cell's number.
function startExplorer(explorer) {
  const controls = explorer.querySelector(".controls");
  const switches = all("input", controls);
  const decks = all(".deck", explorer);
  const moved = explorer.querySelector(".moved");
  // A cell that was not run gives way to the nearest that was, among those that keep the flipped switch.
  const show = (flipped = 0) => {
    const wanted = all("input:checked", controls).reduce((sum, input) => sum + Number(input.value), 0);
    const deck = decks[controls.querySelector("select").selectedIndex];
    const cards = all("article", deck).reverse();
    const distance = (card) => {
      const differing = card.dataset.cell ^ wanted;
      return switches.filter((input) => differing & input.value).length + (differing & flipped ? switches.length : 0);
    };
    const card = cards.reduce((best, other) => (distance(other) < distance(best) ? other : best));
    for (const other of decks) other.hidden = other !== deck;
    for (const other of cards) other.hidden = other !== card;
    for (const input of switches) {
      input.checked = (card.dataset.cell & input.value) !== 0;
      input.disabled = cards.every((other) => ((other.dataset.cell ^ card.dataset.cell) & input.value) === 0);
    }
    moved.hidden = cards.length === 2 ** switches.length;
    moved.textContent = `${cards.length} of the eight cells were run here, and the switches keep to those.`;
    return card.querySelector("h3").textContent;
  };
  for (const deck of decks) {
    deck.open = true;
    deck.querySelector("summary").hidden = true;
  }
  controls.hidden = false;
  controls.addEventListener("change", ({ target }) => announce(show(switches.includes(target) ? Number(target.value) : 0)));
  addEventListener("pageshow", () => show()); // a browser may have restored the controls
  show();
}

// Cells with a number come first, whichever way a column is sorted.
function compareCells(a, b, sign) {
  const [x, y] = [a.dataset.order, b.dataset.order];
  if (x !== undefined && y !== undefined) {
    const others = y.split(" ");
    return sign * (x.split(" ").map((number, i) => number - (others[i] ?? 0)).find((gap) => gap !== 0) ?? 0);
  }
  if (x !== undefined || y !== undefined) return x === undefined ? 1 : -1;
  return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
}

// A header's button sorts up, then down, then restores the first order.
function makeSortable(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headers = all("th", table);
  rows.forEach((row, place) => { row.dataset.place = place; });
  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const order = { null: "ascending", ascending: "descending" }[header.getAttribute("aria-sort")];
      const sign = order === "ascending" ? 1 : -1;
      for (const other of headers) other.removeAttribute("aria-sort");
      if (order) header.setAttribute("aria-sort", order);
      body.append(...(order ? [...rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], sign)) : rows));
    });
  });
}

// The button holds the table in its first order, and the numbers of the lines that are its rows.
function shownText(button) {
  const order = all("tbody tr", button.closest("figure")).map((row) => Number(row.dataset.place));
  const first = button.dataset.text.split("\n");
  const lines = [...first];
  const slots = button.dataset.rows.split(" ").filter(Boolean);
  slots.forEach((slot, i) => { lines[slot] = first[slots[i - (i % order.length) + order[i % order.length]]]; });
  return lines.join("\n");
}

// Where the clipboard is refused, the text is shown and selected instead.
function makeCopier(button) {
  const bar = button.parentElement;
  const output = bar.querySelector("output");
  bar.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(shownText(button));
      output.textContent = button.textContent.replace("Copy", "Copied");
      clearTimeout(output.timer);
      output.timer = setTimeout(() => { output.textContent = ""; }, 2000);
    } catch {
      const text = bar.querySelector("pre") ?? document.createElement("pre");
      text.textContent = shownText(button);
      bar.append(text);
      getSelection().selectAllChildren(text);
      announce("The text is selected: copy it now.");
    }
  });
}

// The contents stand open beside a wide page, and fold over a narrow one. They mark the chapter in view.
function startContents(nav) {
  const details = nav.querySelector("details");
  const wide = matchMedia("(min-width: 76rem)");
  const settle = () => { details.open = wide.matches; };
  wide.addEventListener("change", settle);
  nav.addEventListener("click", ({ target }) => { if (target.closest("a")) settle(); });
  nav.addEventListener("keydown", ({ key }) => { if (key === "Escape") settle(); });
  settle();

  const links = new Map(all(".chapter a", nav).map((link) => [document.querySelector(link.hash), link]));
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const link = links.get(target);
      link.ariaCurrent = isIntersecting ? "location" : null;
      if (isIntersecting && wide.matches && !nav.matches(":hover")) nav.scrollTop = link.offsetTop - nav.clientHeight / 4;
    }
  }, { rootMargin: "-15% 0px -84% 0px" });
  for (const section of links.keys()) observer.observe(section);
}

all("nav").forEach(startContents);
all("#explorer").forEach(startExplorer);
all("table").forEach(makeSortable);
all(".copy button").forEach(makeCopier);
