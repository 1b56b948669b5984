// Builds elements. Text only ever goes in as text nodes, so a player's name cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** It acts once for a double click, and a click leaves it without the focus, so that Space stays a slap. */
export function button(label, act, attributes) {
  function onclick(event) {
    if (event.detail > 0) event.currentTarget.blur();
    if (event.detail < 2) act();
  }
  return h(
    "button",
    { type: "button", onclick, onkeydown: (event) => event.repeat && event.preventDefault(), ...attributes },
    label,
  );
}

export const panel = (title, ...children) => h("section", { class: "panel" }, h("h2", {}, title), children);
export const labelled = (label, control) => h("label", { class: "field" }, label, control);
/** A select's options, from a map of their values to their labels. */
export const options = (labels, chosen) =>
  Object.entries(labels).map(([value, label]) => h("option", { value, selected: value === chosen }, label));
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** A place that is redrawn only when its data changes, and that keeps the keyboard's focus. */
export function slot(element, draw) {
  let drawn;
  element.show = (data) => {
    const key = JSON.stringify(data ?? null);
    if (key === drawn) return;
    drawn = key;
    const focused = element.contains(document.activeElement) && document.activeElement.dataset.keep;
    element.replaceChildren();
    fill(element, {}, [draw(data)]);
    if (focused) element.querySelector(`[data-keep="${CSS.escape(focused)}"]`)?.focus();
  };
  return element;
}

/** Resolves to whatever `draw` passes to its argument, or to undefined if the question is cancelled. */
export function ask(title, draw) {
  return new Promise((resolve) => {
    let answer;
    function answerWith(given) {
      answer = given;
      dialog.close();
    }
    function onclose() {
      dialog.remove();
      resolve(answer);
    }
    const cancel = button("Cancel", () => dialog.close(), { autofocus: true });
    const dialog = h(
      "dialog",
      { "aria-label": title, onclose },
      h("h2", {}, title),
      draw(answerWith),
      cancel,
    );
    document.body.append(dialog);
    dialog.showModal();
    dialog.scrollTop = 0;
  });
}

export const confirmed = (question, yes) =>
  ask(question, (answer) => button(yes, () => answer(true), { class: "primary" }));

export const typed = (question, attributes) =>
  ask(question, (answer) => {
    const input = h("input", { "aria-label": question, required: true, autofocus: true, ...attributes });
    function onsubmit(event) {
      event.preventDefault();
      answer(input.value);
    }
    return h("form", { onsubmit }, input, h("button", { class: "primary" }, "Save"));
  });

let toastTimer;
export function toast(message) {
  const place = document.querySelector("#toast");
  place.textContent = message;
  place.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    place.hidden = true;
  }, 7000);
}
