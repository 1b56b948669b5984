// The Set-up page's two panels for looking after the box: its devices, and a report of a fault.

import { api, session } from "./api.js";
import { button, capital, confirmed, h, labelled, options, panel, slot, toast } from "./dom.js";

const SHUTTING_OUT =
  "Shut phones out? Only the box's own screen, or its installer with --phones, can let them in again.";

function deviceForm({ chosen, offers, phones, addresses }) {
  const selects = Object.entries(offers).map(([kind, names]) => [
    kind,
    h("select", {}, h("option", { value: "" }, "As in the settings"), options(names, chosen[kind])),
  ]);
  const phonesBox = h("input", { type: "checkbox", checked: phones });
  async function save() {
    if (phones && !phonesBox.checked && !(await confirmed(SHUTTING_OUT, "Shut them out"))) return;
    const devices = Object.fromEntries(selects.map(([kind, select]) => [kind, select.value || null]));
    const wanted = phonesBox.checked === phones ? chosen.phones : phonesBox.checked;
    if (await api("devices", { ...devices, phones: wanted }))
      toast("Saved. The box is starting again, and a phone must then ask to be the umpire again.");
  }
  return [
    selects.map(([kind, select]) => labelled(capital(kind), select)),
    h("div", { class: "switches" }, h("label", {}, phonesBox, "Phones on this network may connect")),
    phones && h("p", { class: "quiet" }, `On a phone, open ${addresses.join(" or ")}`),
    button("Save and start again", save),
  ];
}

export function devicesPanel() {
  if (session.state.simulated) return null;
  const form = slot(h("div", { class: "column" }), deviceForm);
  async function look() {
    const devices = await api("devices");
    if (devices) form.show(devices);
  }
  look();
  return panel("Devices", h("div", { class: "column" }, form, button("Look for new devices", look)));
}

export function reportPanel() {
  const link = h("a", { class: "button", href: "/api/report.zip" }, "Save a report");
  const added = new URLSearchParams();
  function choice(name, label) {
    function onchange({ target }) {
      added.set(name, target.checked);
      link.search = added;
    }
    return h("label", {}, h("input", { type: "checkbox", onchange }), label);
  }
  return panel(
    "Something wrong?",
    h(
      "div",
      { class: "column" },
      h("p", { class: "quiet" }, "One file of the box's checks, its log and the last game. Nothing is sent."),
      h(
        "div",
        { class: "switches" },
        choice("names", "Leave the players' names in"),
        choice("pictures", "Add the pictures of cards"),
      ),
      link,
    ),
  );
}
