// The page's state is one link: the part of its address after #. Controls change the link, the
// engine answers it with HTML, and this script puts that in place.
//
// A control with a name sets that key. Its attributes may say more:
//   data-stops  the values of a slider's positions
//   data-set    keys to set, as in a link; an empty value removes its key
//   data-clear  keys to remove first, where * stands for any ending; data-keep spares some
//   data-with   another control, whose value is taken too

import { inBrowser, served } from "./engine.js";
import { numberLines, showFaults } from "./faults.js";
import { inUse, morph, touch } from "./morph.js";

/** @import {Reply} from "./engine.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

const { body } = document;
const narrow = matchMedia("(width <= 40rem), (62rem < width <= 75rem)"); // where the curve has little room

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name */
const named = (name) => /** @type {Control} */ (document.getElementsByName(name)[0]);

/** @param {string} text */
function showStatus(text) {
  byId("status").textContent = text;
  byId("status").hidden = !text;
}

const ask = "static" in body.dataset
  ? inBrowser({ seconds: Number(body.dataset.seconds), tooLong: body.dataset.tooLong ?? "" }, showStatus)
  : served();

let link = "";
/** @type {string | undefined} the latest link that had an answer */
let worked;
let complete = false; // the page shows all of the answer
let playing = false;
/** @type {(() => void) | undefined} what waits for the answer under way */
let waiting;
let asked = 0; // when, if the chosen cell is still to come

// ---- Asking ----

/** @param {"page" | "step"} want */
function refresh(want) {
  if (want === "page" || !complete) {
    want = "page";
    for (const part of document.querySelectorAll("[data-part]")) part.classList.add("stale");
  }
  complete = false;
  asked = performance.now();
  body.ariaBusy = "true";
  ask({ link, want, narrow: narrow.matches }, receive);
}

/** @param {Reply} reply */
function receive(reply) {
  for (const [name, text] of Object.entries(reply.texts ?? {})) fill(name, text);
  for (const [id, html] of Object.entries(reply.parts ?? {})) {
    const part = document.getElementById(id);
    if (part) morph(part, html);
    part?.classList.remove("stale");
  }
  if (reply.parts?.controls) {
    showFaults([], { retry: false, recover: false });
    hideUnwanted();
  }
  if (reply.parts?.verdict) showGlance();
  if (reply.done) finish(reply);
  if (reply.done || reply.parts?.spectrum) {
    asked = 0;
    sampleSlider();
  }
}

/** @param {Reply} reply */
function finish(reply) {
  body.ariaBusy = "false";
  complete = !reply.faults;
  if (reply.faults) {
    play(false);
    showFaults(reply.faults, { retry: reply.lost ?? false, recover: worked !== undefined && worked !== link });
  } else {
    worked = link;
  }
  const next = waiting;
  waiting = undefined;
  if (next) next();
  else if (playing) nextFrame();
}

/**
 * @param {string} name of an editor
 * @param {string} text
 */
function fill(name, text) {
  const editor = named(name);
  if (inUse(editor) || editor.value === text) return;
  editor.value = text;
  if (editor instanceof HTMLTextAreaElement) numberLines(editor);
}

/** A lecturer's link may hide controls and sections, by name. */
function hideUnwanted() {
  for (const hidden of document.querySelectorAll(".unwanted")) hidden.classList.remove("unwanted");
  for (const name of new URLSearchParams(link).get("hide")?.split(",") ?? []) {
    (document.getElementById(`control-${name}`) ?? document.getElementById(name))?.classList.add("unwanted");
  }
}

// ---- The link ----

/** @param {string} next */
function open(next) {
  link = next || body.dataset.link || "";
  const keys = new URLSearchParams(link);
  touch(null);
  for (const name of ["text", "rule", "own"]) { // so that a slip in a link can be mended
    if (keys.has(name)) fill(name, keys.get(name) ?? "");
  }
  play(false);
  refresh("page");
}

let lastChange = { name: "", time: 0 };

/** Changes to one control in quick succession make one entry of the browser's history. */
function remember(name = "") {
  if (`#${link}` === location.hash) return;
  const time = performance.now();
  const same = name === lastChange.name && (name === "at" || (name !== "" && time - lastChange.time < 1500));
  lastChange = { name, time };
  history[same ? "replaceState" : "pushState"](null, "", `#${link}`);
}

/**
 * @param {Record<string, string>} values by key
 * @param {DOMStringMap} [options] the data attributes of the control
 */
function change(values, options = {}) {
  const keys = new URLSearchParams(link);
  /** @type {(key: string, patterns?: string) => boolean} */
  const among = (key, patterns = "") => patterns.split(" ").some((p) => (p.endsWith("*") ? key.startsWith(p.slice(0, -1)) : key === p));
  for (const key of [...keys.keys()]) {
    if (among(key, options.clear) && !among(key, options.keep)) keys.delete(key);
  }
  for (const [key, value] of Object.entries(values)) {
    if (value === "" && key !== "text" && key !== "rule") keys.delete(key);
    else keys.set(key, value);
  }
  link = keys.toString() || "env=baird";
  const names = Object.keys(values);
  if (!dragged && !playing) remember(names.length === 1 ? names[0] : "");
  refresh(names.join() === "at" ? "step" : "page");
}

// ---- Controls ----

/** @param {Control} control */
function valueOf(control) {
  if (control instanceof HTMLInputElement && control.type === "checkbox") return String(control.checked);
  return control.dataset.stops?.split(" ")[Number(control.value)] ?? control.value;
}

/** @param {Control} control */
function commit(control) {
  const values = { [control.name]: valueOf(control) };
  if (control.dataset.with) values[control.dataset.with] = named(control.dataset.with).value;
  if (control.name === "at") play(false);
  touch(control);
  change(values, control.dataset);
}

/** @type {HTMLInputElement | undefined} the slider that the pointer holds */
let dragged;
let moved = false;

/**
 * A dragged slider is read again once its last reading is drawn, or has taken too long. Cancelling
 * at every move would draw nothing until the pointer came to rest.
 */
function sampleSlider() {
  const patience = 400;
  if (!dragged || !moved) return;
  if (asked && performance.now() - asked < patience) {
    setTimeout(sampleSlider, patience);
    return;
  }
  moved = false;
  commit(dragged);
}

function release() {
  const slider = dragged;
  dragged = undefined;
  if (slider && moved) commit(slider);
  else if (slider) remember();
  moved = false;
}

addEventListener("pointerdown", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "range") dragged = target;
});
addEventListener("pointerup", release);
addEventListener("pointercancel", release);

/** @type {Control | undefined} text that has been typed and not yet sent */
let typed;
let typing = 0; // timer

function sendTyped() {
  const control = typed;
  typed = undefined;
  clearTimeout(typing);
  if (control) commit(control);
}

addEventListener("input", ({ target }) => {
  const control = /** @type {Control} */ (target);
  if (control === dragged) {
    moved = true;
    sampleSlider();
  } else if (control.type === "text" || control.type === "textarea") {
    if (control instanceof HTMLTextAreaElement) numberLines(control);
    if (typed !== control) sendTyped();
    touch(control);
    typed = control;
    clearTimeout(typing);
    typing = setTimeout(sendTyped, 300); // half a number is seldom meant
  } else {
    commit(control);
  }
});
addEventListener("change", sendTyped);

addEventListener("click", ({ target }) => {
  const button = /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest("[data-set], [data-download], [data-copy]") : null);
  if (!button) return;
  const { set, download, copy } = button.dataset;
  if (set !== undefined) {
    if (set.startsWith("at=")) play(false);
    touch(null);
    change(Object.fromEntries(new URLSearchParams(set)), button.dataset);
  } else if (download) {
    save(download);
  } else {
    copyText(button, copy === "link" ? new URL(`#${link}`, location.href).href : byId(copy ?? "").textContent ?? "");
  }
});

addEventListener("keydown", (event) => {
  if (event.target instanceof SVGElement && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
});

// ---- Playing ----

let frameTimer = 0;

/** @param {boolean} on */
function play(on) {
  if (on === playing) return;
  playing = on;
  byId("play").textContent = on ? "Pause" : "Play";
  clearTimeout(frameTimer);
  const clock = document.getElementById("clock")?.dataset;
  if (!on) remember("at");
  else if (complete) change({ at: clock?.frame === clock?.at ? "1" : clock?.frame ?? "" });
}

/** The first steps come slowly enough to follow. */
function nextFrame() {
  const { at, frame } = document.getElementById("clock")?.dataset ?? {};
  if (!frame || frame === at) {
    play(false);
    return;
  }
  touch(null);
  clearTimeout(frameTimer);
  frameTimer = setTimeout(() => complete && change({ at: frame }), Math.max(40, 500 - 40 * Number(at)));
}

byId("play").addEventListener("click", () => play(!playing));

// ---- Taking things away ----

/** @param {string} name */
function save(name) {
  play(false);
  if (body.ariaBusy === "true") {
    waiting = () => save(name);
    return;
  }
  body.ariaBusy = "true";
  ask({ link, want: name, narrow: false }, (reply) => {
    if (reply.file) {
      const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(reply.file), (c) => c.charCodeAt(0))]));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 10000);
    }
    if (reply.faults) announce(reply.faults[0].message);
    if (reply.done) finish(complete ? {} : reply);
  });
}

/** @param {string} text */
function announce(text) {
  showStatus(text);
  setTimeout(() => showStatus(""), 4000);
}

/**
 * @param {HTMLElement} button
 * @param {string} text
 */
async function copyText(button, text) {
  try {
    await navigator.clipboard.writeText(text);
    announce(button.dataset.copy === "link" ? "The link is copied. It holds the whole state of this page." : "The command is copied.");
  } catch {
    prompt("Copy this:", text); // a page from plain HTTP has no clipboard
  }
}

// ---- The verdict stays in sight ----

function showGlance() {
  const verdict = byId("verdict");
  const word = verdict.querySelector("h2");
  const place = verdict.getBoundingClientRect();
  Object.assign(byId("glance"), { className: word?.className, textContent: word?.textContent, hidden: !word || place.bottom > 0 });
}

addEventListener("scroll", showGlance, { passive: true });
byId("glance").addEventListener("click", () => scrollTo({ top: 0 }));

// ---- Starting ----

/** Offers the tour until it has been taken or skipped. */
function welcome() {
  const dismiss = () => {
    byId("welcome").hidden = true;
    localStorage.setItem("triad-welcomed", "yes");
  };
  byId("welcome").hidden = location.hash !== "" || localStorage.getItem("triad-welcomed") !== null;
  for (const way of document.querySelectorAll("#welcome a, #welcome button, #tour-start")) way.addEventListener("click", dismiss);
}

byId("retry").addEventListener("click", () => refresh("page"));
byId("recover").addEventListener("click", () => {
  location.hash = worked ?? ""; // the slip stays in the history
});
addEventListener("hashchange", () => open(location.hash.slice(1)));
narrow.addEventListener("change", () => refresh("page"));
open(location.hash.slice(1));
if (!location.hash) { // what the page came with is the answer
  for (const part of document.querySelectorAll(".stale")) part.classList.remove("stale");
}
welcome();
