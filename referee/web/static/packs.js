// Taught packs: teaching one, and putting right which of its cards match.
import { api } from "./api.js";
import { cameraView } from "./camera.js";
import { button, confirmed, h, panel, slot, toast, typed } from "./dom.js";
import { cardCount } from "./marks.js";

const path = (name, rest = "") => `packs/${encodeURIComponent(name)}${rest}`;

function packPanel(pack, reload) {
  const element = h("section", { class: "panel pack", "aria-label": pack.name, "--aspect": pack.aspect });
  const ticked = () => [...element.querySelectorAll(":checked")].map((box) => Number(box.value));
  const withTicked = (fewest, act) => async () => {
    if (ticked().length < fewest) toast(`First tick ${fewest === 1 ? "a card" : "two cards or more"}.`);
    else if (await act(ticked())) reload();
  };
  const change = (cards, what) => api(path(pack.name, "/change"), { cards, ...what });
  const askThenChange = (key, question, attributes) => async (cards) => {
    const value = await typed(question, attributes);
    return value && change(cards, { [key]: value });
  };
  const card = ({ place, name, copies, stamp }) =>
    h(
      "label",
      {},
      h("input", { type: "checkbox", value: place, "aria-label": name || `Card ${place + 1}` }),
      h("img", { src: `/api/${path(pack.name)}/${place}.jpg?${stamp}`, alt: "", loading: "lazy" }),
      h("small", {}, name, copies > 1 && ` ×${copies}`),
    );
  async function rename() {
    const to = await typed("A new name for the pack", { value: pack.name, maxlength: 40 });
    if (to && (await api(path(pack.name, "/rename"), { to }))) reload();
  }

  element.append(
    h("h3", {}, `${pack.name}: ${cardCount(pack.size)}`),
    h("p", { class: "quiet" }, "The cards in one box match each other."),
    h(
      "ul",
      { class: "groups" },
      pack.groups.map(({ kind, cards }) =>
        h("li", {}, !kind.startsWith("#") && h("strong", {}, kind), cards.map(card)),
      ),
    ),
    h(
      "div",
      { class: "choices" },
      button(
        "These match",
        withTicked(2, (cards) => change(cards, { merge: true })),
      ),
      button(
        "Split off",
        withTicked(1, (cards) => change(cards, { split: true })),
      ),
      button("Name", withTicked(1, askThenChange("name", "What are they called?", { maxlength: 40 }))),
      button(
        "Rank",
        withTicked(1, askThenChange("rank", "Which rank? Such as A, 7 or king", { maxlength: 10 })),
      ),
      button(
        "Copies",
        withTicked(1, askThenChange("copies", "How many of each?", { type: "number", min: 1, max: 216 })),
      ),
      button(
        "Retake",
        withTicked(1, ([retake]) => api(path(pack.name, "/deal"), { retake })),
      ),
      button(
        "Remove",
        withTicked(
          1,
          async (cards) =>
            (await confirmed("Take those cards out of the pack?", "Take them out")) &&
            change(cards, { remove: true }),
        ),
      ),
      button("Rename the pack", rename),
      deleteButton(pack.name, reload),
    ),
  );
  return element;
}

const deleteButton = (name, reload) =>
  button("Delete the pack", async () => {
    const sure = await confirmed(`Delete the pack “${name}”?`, "Delete for good");
    if (sure && (await api(path(name), undefined, { method: "DELETE" }))) reload();
  });

function teacher({ dealing, prompt, moreRanks }) {
  if (dealing)
    return [
      h("p", { class: "hint" }, prompt),
      button(moreRanks ? "Next" : "Finished", () => api("reply", { answer: "no" }), {
        class: "primary",
      }),
      cameraView(200),
    ];
  const name = h("input", {
    type: "text",
    maxlength: 40,
    placeholder: "Name",
    "aria-label": "The pack's name",
  });
  const deal = (withRanks) => () =>
    /\w|\p{L}/u.test(name.value)
      ? api(path(name.value.replaceAll("/", " "), "/deal"), { with_ranks: withRanks })
      : toast("Type a name for the pack first.");
  return [
    h("p", {}, "For Snap with picture cards you need teach nothing: choose “Picture cards” for a new game."),
    name,
    button("Deal it to me", deal(false), { class: "primary" }),
    button("Deal it rank by rank", deal(true)),
    h("p", { class: "quiet" }, "Ranks let a German or Spanish pack play Irish Snap."),
  ];
}

export function packsScreen() {
  const teach = slot(h("div", { class: "column" }), teacher);
  const shelf = slot(h("div", { class: "column" }), ({ packs, damaged }) => [
    packs.map((pack) => packPanel(pack, load)),
    damaged.map((name) =>
      panel(name, h("p", { class: "trouble" }, "I cannot open this pack."), deleteButton(name, load)),
    ),
    !packs.length && panel("Taught packs", h("p", { class: "quiet" }, "None yet.")),
  ]);

  let loading = false;
  async function load() {
    if (loading) return;
    loading = true;
    const found = await api("packs");
    loading = false;
    if (found) shelf.show(found);
  }

  let wasDealing = true;
  function update({ phase, prompt, more_ranks: moreRanks }) {
    const dealing = ["dealing", "teaching"].includes(phase);
    teach.show({ dealing, prompt: dealing && prompt, moreRanks });
    if (dealing || wasDealing) load();
    wasDealing = dealing;
  }

  return { update, element: h("div", { class: "split" }, shelf, panel("Teach a pack", teach)) };
}
