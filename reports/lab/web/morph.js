// Redraws a part of the page in place, so that focus, a drag and half-typed text all survive.

/**
 * @param {Element} element
 * @param {string} html from the engine, which has escaped all text
 */
export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content);
}

/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.id : "");

/**
 * Children with an id are matched by it, and the others in order.
 * @param {Element} parent
 * @param {ParentNode} model
 */
function morphChildren(parent, model) {
  const wanted = [...model.childNodes];
  const kept = new Set(wanted.map(idOf));
  const present = new Set([...parent.childNodes].map(idOf));
  let old = parent.firstChild;
  const drop = () => {
    const gone = old;
    old = old?.nextSibling ?? null;
    gone?.remove();
  };
  for (const node of wanted) {
    const id = idOf(node);
    while (old && idOf(old) !== id && ((id && present.has(id)) || !kept.has(idOf(old)))) drop();
    if (old?.nodeName === node.nodeName && idOf(old) === id) {
      update(old, node);
      old = old.nextSibling;
    } else {
      parent.insertBefore(node, old);
    }
  }
  while (old) drop();
}

/**
 * @param {Node} old
 * @param {Node} model
 */
function update(old, model) {
  if (!(old instanceof Element && model instanceof Element)) {
    if (old.nodeValue !== model.nodeValue) old.nodeValue = model.nodeValue;
    return;
  }
  if (old.hasAttribute("data-part")) return; // it has replies of its own
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !model.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && model instanceof HTMLInputElement) {
    old.checked = model.checked;
    if (!inUse(old)) old.value = model.value;
  } else if (old instanceof HTMLSelectElement && model instanceof HTMLSelectElement) {
    const { value } = model;
    morphChildren(old, model);
    old.value = value;
  } else if (old.hasAttribute("data-whole")) {
    old.replaceChildren(...model.childNodes);
  } else {
    morphChildren(old, model);
  }
}

/** @type {EventTarget | null} */
let touched = null;

/**
 * Names the control that made the latest change, if one did.
 * @param {EventTarget | null} control
 */
export function touch(control) {
  touched = control;
}

/**
 * Reports whether the user may be changing a control still, so that its value must be left alone.
 * @param {Element} control
 */
export const inUse = (control) => control === touched && (control === document.activeElement || control.matches(":active"));
