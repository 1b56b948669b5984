// The umpire's controls. Each correction names what it is about, so the box refuses one that is stale.
import { api, session, sleep } from "./api.js";
import { ask, button, confirmed, h } from "./dom.js";
import { cardPicture } from "./finish.js";
import { cardCount, seatMark, withColour } from "./marks.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "JOKER"];
/** A card that was on its way when play stopped can take this long to be counted. */
const SETTLING_MS = 600;
const PAUSE_TAKES_MS = 4000;

export async function correct(input, details) {
  const done = await api("correct", { input, ...details });
  if (done) scrollTo({ top: 0 }); // On a phone, what it did is said at the top.
  return done;
}

export const choiceButtons = (choices, choose) =>
  h(
    "div",
    { class: "choices" },
    Object.entries(choices).map(([choice, meaning]) => button(meaning, () => choose(choice))),
  );

async function pausePlay() {
  if (!(await api("correct", { input: "pause" }))) return false;
  const giveUpMs = performance.now() + PAUSE_TAKES_MS;
  const stopped = () => session.state.game?.paused || session.state.game?.over;
  while (!stopped() && performance.now() < giveUpMs) await sleep(30);
  await sleep(SETTLING_MS);
  return stopped();
}

let busy = false;

/** Stops play, asks about the game as it then stands, and lets play go on if nothing comes of it. */
const whilePaused = (input, askAbout) => async () => {
  if (busy) return;
  busy = true;
  const running = !session.state.game.paused && !session.state.game.over;
  const details = (!running || (await pausePlay())) && (await askAbout(session.state.game));
  if (details) await correct(input, details);
  else if (running && session.state.game?.paused) await api("correct", { input: "resume" });
  busy = false;
};

const seatName = ({ seat, name }) => [seatMark(seat), withColour(seat, name)];

const whichVerdict = ({ overrule, overrules, about }) =>
  ask("What should the verdict be?", (answer) => [
    overrules && h("p", { class: "quiet" }, overrules),
    choiceButtons(overrule, (choice) => answer({ choice, about: about.verdict })),
  ]);

const whichSeat = (title) => (game) =>
  ask(title, (answer) =>
    h(
      "div",
      { class: "choices" },
      game.seats
        .filter(({ out }) => !out)
        .map((each) => button(seatName(each), () => answer({ seat: each.seat }))),
    ),
  );

const whichCard = (game) =>
  ask("What is the top card really?", (answer) =>
    game.tops.map((card) => {
      const owner = game.seats.find(({ seat }) => seat === card.pile);
      const choose = (rank) =>
        button(rank === "JOKER" ? "Joker" : rank, () =>
          answer({ pile: card.pile, rank, about: game.about.cards }),
        );
      return h(
        "fieldset",
        { class: "top-card" },
        h("legend", {}, owner ? seatName(owner) : game.own_piles ? "The pool" : "The middle pile"),
        h(
          "figure",
          { class: "cards" },
          cardPicture(card),
          h("figcaption", {}, card.rank ? `I read ${card.rank}` : "Unread"),
        ),
        h("div", { class: "ranks" }, RANKS.map(choose)),
      );
    }),
  );

const whatCounts = (game) =>
  ask("How many face-down cards does each hold?", (answer) => {
    const fields = game.seats.map(({ stack }) =>
      h("input", { type: "number", min: 0, max: 216, value: stack, required: true }),
    );
    async function onsubmit(event) {
      event.preventDefault();
      const stacks = game.seats.map(({ seat }, place) => [seat, Number(fields[place].value)]);
      const total = stacks.reduce((sum, [, count]) => sum + count, game.face_up);
      const doubt = `With the ${game.face_up} on the table that makes ${cardCount(total)}, but the pack has ${game.pack}.`;
      if (total === game.pack || (await confirmed(doubt, "Use them anyway")))
        answer({ stacks, about: game.about.cards });
    }
    const rows = game.seats.map((each, place) =>
      h("label", { class: "field count-field" }, h("span", {}, seatName(each)), fields[place]),
    );
    return h("form", { onsubmit }, rows, h("button", { class: "primary" }, "Use these counts"));
  });

const putTheCameraAside = async () =>
  (await confirmed("Play the rest of this game by buttons alone?", "Put the camera aside")) &&
  correct("camera-aside");

export function umpireBar(can) {
  const control = (label, act, enabled = true) =>
    button(label, act, { disabled: !enabled, "data-keep": label === "Resume" ? "Pause" : label });
  return [
    can.paused
      ? control("Resume", () => correct("resume"))
      : control("Pause", () => correct("pause"), can.play),
    control("Undo", () => correct("undo", { about: session.state.game.about.verdict }), can.undo),
    control("Overrule", whilePaused("answer", whichVerdict), can.overrule),
    can.sees && control("Correct a card", whilePaused("correct", whichCard), can.correct),
    control("Flinch", whilePaused("flinch", whichSeat("Who flinched?")), can.play),
    can.sees && control("Recount", whilePaused("recount", whatCounts), can.play),
    control("Player leaves", whilePaused("leave", whichSeat("Who is leaving?")), can.play),
    control("Name the winner", whilePaused("winner", whichSeat("Who has won?")), can.play),
    can.sees && control("Camera aside", putTheCameraAside, can.play),
  ];
}
