// The umpire's controls. Every correction takes at most two taps.
import { api } from "./api.js";
import { ask, button, closeDialog, h } from "./dom.js";
import { seatMark } from "./marks.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "JOKER"];

export async function correct(input, details) {
  closeDialog();
  await api("correct", { input, ...details });
}

export const answerButtons = (choices) =>
  h("div", { class: "choices" }, Object.entries(choices).map(([choice, meaning]) => button(meaning, () => correct("answer", { choice }))));

function whichSeat(title, input, game) {
  const playing = game.seats.filter((seat) => !seat.out);
  ask(title, h("div", { class: "choices" }, playing.map(({ seat, name }) => button([seatMark(seat), name], () => correct(input, { seat })))));
}

function correctCard(game) {
  const row = (pile) =>
    h(
      "fieldset",
      { class: "ranks" },
      h("legend", {}, game.seats.find(({ seat }) => seat === pile)?.name ?? (game.own_piles ? "The pool" : "The middle pile")),
      RANKS.map((rank) => button(rank === "JOKER" ? "Joker" : rank, () => correct("correct", { pile, rank }))),
    );
  ask("What is the top card really?", game.correctable.map(row));
}

function recount(game) {
  const fields = game.seats.map(({ stack }) => h("input", { type: "number", min: 0, max: 216, value: stack, required: true }));
  function onsubmit(event) {
    event.preventDefault();
    correct("recount", { stacks: game.seats.map(({ seat }, place) => [seat, Number(fields[place].value)]) });
  }
  const rows = game.seats.map(({ seat, name }, place) => h("label", { class: "field" }, h("span", {}, seatMark(seat), name), fields[place]));
  ask("How many face-down cards does each hold?", h("form", { onsubmit }, rows, h("button", { class: "primary" }, "Use these counts")));
}

/** `current` gives the game as it is at the moment of the tap. */
export function umpireBar(can, current) {
  const control = (label, onclick, enabled = true) => button(label, onclick, { disabled: !enabled, "data-keep": label === "Resume" ? "Pause" : label });
  return [
    can.paused ? control("Resume", () => correct("resume")) : control("Pause", () => correct("pause"), can.play),
    control("Undo", () => correct("undo"), can.undo),
    control("Overrule", () => ask("What should the verdict be?", answerButtons(current().overrule)), can.overrule),
    control("Correct a card", () => correctCard(current()), can.correct),
    control("Flinch", () => whichSeat("Who flinched?", "flinch", current()), can.play),
    control("Recount", () => recount(current()), can.play),
    control("Player leaves", () => whichSeat("Who is leaving?", "leave", current()), can.play),
  ];
}
