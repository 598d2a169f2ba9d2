// Shows why there is no answer: in a list, and at the control or the line that is at fault.

/** @import {Fault} from "./engine.js" */

const box = /** @type {HTMLElement} */ (document.getElementById("faults"));

/** @param {Fault} fault */
const wording = (fault) => (fault.line ? `Line ${fault.line}: ` : "") + fault.message.replace(/\.?$/, ".");

/** @param {Fault} fault */
const controlOf = (fault) => /** @type {HTMLElement | undefined} */ ([...document.getElementsByName(fault.key ?? "")].find((e) => e.matches("input, select, textarea")));

/**
 * @param {string} tag
 * @param {string} text
 */
const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/**
 * @param {Fault[]} faults none, to clear them
 * @param {{retry: boolean, recover: boolean}} ways out that there are
 */
export function showFaults(faults, ways) {
  for (const slip of document.querySelectorAll(".slip")) slip.remove();
  for (const control of document.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
  box.hidden = faults.length === 0;
  document.body.classList.toggle("faulty", !box.hidden);
  box.querySelector("ul")?.replaceChildren(...faults.slice(0, 3).map((fault) => element("li", wording(fault))));
  box.querySelector("#retry")?.toggleAttribute("hidden", !ways.retry);
  box.querySelector("#recover")?.toggleAttribute("hidden", ways.retry || !ways.recover);
  box.querySelector("#afresh")?.toggleAttribute("hidden", ways.retry || ways.recover);
  for (const fault of faults) {
    const control = controlOf(fault);
    control?.setAttribute("aria-invalid", "true");
    control?.closest("details")?.toggleAttribute("open", true);
    control?.closest(".control, .text, .own")?.append(Object.assign(element("p", wording(fault)), { className: "slip" }));
  }
  for (const editor of document.querySelectorAll("textarea")) {
    numberLines(editor, faults.filter((fault) => fault.key === editor.name).map((fault) => fault.line ?? 0));
  }
}

/**
 * Fits an editor to its text, and numbers its lines.
 * @param {HTMLTextAreaElement} editor
 * @param {number[]} [faulty] lines, which get a mark
 */
export function numberLines(editor, faulty = []) {
  const count = editor.value.split("\n").length;
  editor.rows = Math.max(count + 1, 5);
  const numbers = Array.from({ length: count }, (_, i) => element(faulty.includes(i + 1) ? "mark" : "span", `${i + 1}\n`));
  editor.previousElementSibling?.replaceChildren(...numbers.slice(0, 5000));
}
