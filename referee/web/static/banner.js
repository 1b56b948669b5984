// What the referee has to say just now, and what the table can do about it.
import { api, session } from "./api.js";
import { button, capital, h } from "./dom.js";
import { outcomeMark } from "./marks.js";
import { choiceButtons, correct } from "./umpire.js";

const REPLIES = {
  unfinished: ["Carry on with it", "Start afresh"],
  lobby: ["Start", "Another game"],
  "roll-call": [null, "Use the buttons instead"],
  "reaching-in": [null, "Use the buttons instead"],
  dealing: [null, "Next"],
  "check-in": [null, "Start now"],
  lesson: [null, "Skip the lesson"],
  "warm-up": [null, "Cancel the warm-up"],
};
const OWN_WORDS = {
  unfinished: () => "There is an unfinished game.",
  lobby: ({ next_game: title, keys, dealer }) =>
    `Let's play ${title}. Press your ${keys ? "key" : "button"} to join, and hold it down to start.${dealer ? ` ${capital(dealer)} deals.` : ""}`,
};

/** A visitor to the demo cannot reach its cards, and need not answer for its players. */
function simulatedPlayersWill({ news, question }) {
  const will = (deed) => [{ outcome: "simulated", reason: `The simulated players will ${deed}.` }];
  if (question) return will("answer this if you do not");
  return news.some(({ topic }) => topic === "tidy") ? will("move the cards") : [];
}

/** Only as much of the state as the banner shows, so that its buttons are not redrawn under a finger. */
export function bannerData(state) {
  const { game, offline, phase, handicaps } = state;
  if (offline) return { offline };
  if (state.menu) return { words: state.prompt };
  if (!game) return { phase, handicaps, words: OWN_WORDS[phase]?.(state) ?? state.prompt };
  const { title, paused, over, question, blind } = game;
  const news = game.news.filter(
    ({ outcome, topic }) =>
      outcome !== "unsure" && !(outcome === "paused" && ["", "tidy"].includes(topic) && game.news.length > 1),
  );
  if (state.simulated) news.push(...simulatedPlayersWill(game));
  return { title, paused, over, blind, question, about: question && game.about.verdict, news };
}

function betweenGames({ phase, handicaps, words }) {
  const [yes, no] = handicaps ? ["Use the handicaps", "Play level"] : (REPLIES[phase] ?? []);
  const reply = (label, answer, kind) =>
    label && button(label, () => api("reply", { answer }), { class: kind });
  const offer =
    handicaps &&
    Object.entries(handicaps)
      .map(([seat, ms]) => `${capital(seat)} ${ms} ms`)
      .join(", ");
  return [
    h("p", { class: "words" }, handicaps ? `Handicaps: ${offer || "nobody took part"}.` : words),
    session.umpire && h("div", { class: "choices" }, reply(yes, "yes", "primary"), reply(no, "no")),
  ];
}

function nextSteps({ paused, over, question, about, news }) {
  return [
    question && choiceButtons(question.choices, (choice) => correct("answer", { choice, about })),
    paused && button("Carry on", () => correct("resume"), { class: "primary" }),
    over && !session.state.party && h("a", { class: "button primary", href: "#new" }, "New game"),
    news.some(({ outcome }) => outcome === "clock-offer") &&
      button("Start the clock", () => correct("start-clock"), { class: "primary" }),
  ];
}

export function banner(data) {
  if (data.offline)
    return h("p", { class: "words trouble" }, "I cannot tell what is happening at the table.");
  if (!data.title) return betweenGames(data);
  const { paused, question, news } = data;
  const stillPaused = paused && !news.some(({ outcome }) => outcome === "paused");
  const lines = [
    ...news,
    question,
    stillPaused && { outcome: "paused", reason: "Carry on when the cards are ready." },
  ].filter(Boolean);
  if (!lines.length) {
    const doing = data.blind
      ? "Play on. You watch the cards, and I will say who pressed when."
      : "Play on. I am watching.";
    return [h("span", { class: "outcome" }, data.title), h("p", { class: "words quiet" }, doing)];
  }
  const line = ({ outcome, reason }) => h("li", {}, outcomeMark(outcome), h("p", { class: "words" }, reason));
  return [
    h("ol", { class: lines.length > 1 ? "news several" : "news" }, lines.map(line)),
    session.umpire && h("div", { class: "choices" }, nextSteps(data)),
  ];
}
