// The photo finish: one race on a timeline, and the screen that lists a game's races.
import { api, session } from "./api.js";
import { capital, h, panel, slot } from "./dom.js";
import { cardFace, inMs, outcomeMark, result, seatColour, seatMark, when } from "./marks.js";
import { replay } from "./replay.js";

function scaleFor(race) {
  const times = [
    0,
    race.call_ms ?? 0,
    ...race.presses.flatMap((p) => (p.ms === null ? [] : [p.ms, p.ms - p.handicap_ms])),
  ];
  const [least, most] = [Math.min(...times), Math.max(...times, 200)];
  const stepMs = [100, 200, 500, 1000, 2000, 5000].find((step) => (most - least) / step <= 5) ?? 20000;
  const [from, to] = [least - (most - least) * 0.02, most + (most - least) * 0.06];
  const ticks = [];
  for (let ms = Math.ceil(from / stepMs) * stepMs; ms <= to; ms += stepMs) ticks.push(ms + 0);
  return { ticks, at: (ms) => `${((ms - from) / (to - from)) * 100}%` };
}

/** The camera times a hand only to about a frame. */
function timeOf({ ms }, { by_hands: byHands }) {
  if (ms === null) return byHands ? "no slap" : "no press";
  return byHands ? `≈ ${Math.round(ms / 10) * 10} ms` : inMs(ms);
}

function lane(press, race, scale) {
  const decides =
    press.seat === race.player || (!race.player && race.outcome === "tie" && race.seats.includes(press.seat));
  const fairMs = press.ms - press.handicap_ms;
  const track = press.ms !== null && [
    h("i", { class: "run", "--from": scale.at(Math.min(0, fairMs)), "--at": scale.at(Math.max(0, fairMs)) }),
    press.handicap_ms > 0 &&
      h("i", { class: "allowance", "--from": scale.at(fairMs), "--at": scale.at(press.ms) }),
    h("i", { class: "hand", "--at": scale.at(fairMs) }, seatMark(press.seat)),
  ];
  return h(
    "li",
    { class: decides ? "decides" : null, ...seatColour(press.seat) },
    h("span", { class: "who" }, seatMark(press.seat), press.name),
    h("span", { class: "track", "aria-hidden": "true" }, track),
    h(
      "span",
      { class: "time" },
      timeOf(press, race),
      press.handicap_ms > 0 && h("small", {}, ` − ${press.handicap_ms}`),
    ),
  );
}

function timeline(race) {
  const scale = scaleFor(race);
  const times = race.presses.filter((p) => p.ms !== null).map((p) => p.ms - p.handicap_ms);
  const pair =
    race.presses.at(-1).seat === race.player ||
    (race.seats.includes(race.presses.at(-1).seat) && !race.seats.includes(race.presses[0].seat))
      ? times.slice(-2)
      : times.slice(0, 2);
  const lines = [
    scale.ticks.map((ms) => h("i", { class: "tick", "--at": scale.at(ms) }, h("span", {}, ms))),
    h("i", { class: "moment", "--at": scale.at(0) }, h("span", {}, capital(race.zero))),
    race.call_ms !== null &&
      h(
        "i",
        { class: "moment call", "--at": scale.at(race.call_ms) },
        h("span", {}, `“${capital(race.call)}”`),
      ),
    race.margin_ms !== null &&
      h("i", { class: "gap", "--from": scale.at(pair[0]), "--at": scale.at(pair[1]) }),
  ];
  return h(
    "div",
    { class: "timeline" },
    h("div", { class: "lines", "aria-hidden": "true" }, lines),
    h(
      "ol",
      { "aria-label": `Presses in order, timed from: ${race.zero}` },
      race.presses.map((press) => lane(press, race, scale)),
    ),
  );
}

export function cardPicture(card) {
  const face = cardFace(card.rank ?? "?");
  const picture =
    session.umpire &&
    h("img", {
      src: card.picture,
      alt: `The camera's picture of the ${card.rank?.startsWith("#") ? "card" : (card.rank ?? "unread card")}`,
      onerror: () => picture.replaceWith(face),
    });
  return picture || face;
}

function shownCard(card, place, all) {
  const sharedPile = all.every((other) => other.pile === "middle");
  const caption = sharedPile
    ? ["Top", "Second", "Third"][all.length - 1 - place]
    : card.pile === "middle"
      ? "Pool"
      : capital(card.pile);
  return h("figure", {}, cardPicture(card), h("figcaption", {}, caption));
}

/** A question that has been answered is settled, and not overturned. */
const hasFallen = ({ stands, answer }) => stands === false && !answer;

function questionNote({ asked, answer }) {
  const words = (answer && `The table answered. ${answer}`) || (asked && `The table was asked: “${asked}”`);
  return words && h("p", { class: "asked quiet" }, words);
}

export function photoFinish(race, { brief = false } = {}) {
  if (!race) return h("p", { class: "quiet" }, "No race yet. The first slap will show here.");
  const fact = (label, value) => h("p", { class: "fact" }, h("small", {}, label), h("strong", {}, value));
  return h(
    "div",
    { class: hasFallen(race) ? "finish fallen" : "finish" },
    !brief &&
      h("div", { class: "ruling" }, outcomeMark(race.outcome), h("p", { class: "words" }, race.reason)),
    questionNote(race),
    hasFallen(race) &&
      h("p", { class: "trouble" }, "This does not stand: the table undid it, or settled it another way."),
    session.umpire && race.replay && replay(race),
    h(
      "div",
      { class: "exhibits" },
      h("div", { class: "cards" }, race.cards.map(shownCard)),
      race.call && fact("The call", capital(race.call)),
      race.margin_ms !== null && fact("Margin", inMs(race.margin_ms)),
    ),
    race.presses.length > 0 && timeline(race),
  );
}

function raceList({ number, races, place }) {
  const entry = (race, n) =>
    h(
      "li",
      { class: hasFallen(race) ? "fallen" : null },
      h(
        "a",
        { href: `#finish/${number}/${n + 1}`, "aria-current": n === place ? "true" : null, "data-keep": n },
        h("span", { class: "quiet" }, n + 1),
        outcomeMark(race.outcome),
        race.player &&
          h(
            "span",
            { class: "who" },
            seatMark(race.player),
            race.presses.find((p) => p.seat === race.player).name,
          ),
        (race.asked || race.answer) && h("small", { class: "quiet" }, "Answered by the table"),
        hasFallen(race) && h("small", { class: "trouble" }, "Does not stand"),
      ),
    );
  return races.map(entry).reverse();
}

const gameHeading = (game) =>
  game && [
    h("strong", {}, `${game.title}, game ${game.number}`),
    h("span", { class: "quiet" }, when(game.started)),
    h("span", {}, result(game.winners)),
  ];

/** It opens on the newest race, and stays on that one while it is being read. */
export function finishScreen([wantedGame, wantedRace]) {
  const heading = slot(h("p", { class: "game-heading" }), gameHeading);
  const shown = slot(h("section", { class: "panel stage", "aria-label": "Photo finish" }), photoFinish);
  const list = slot(h("ol", { class: "races", "aria-label": "Races" }), raceList);
  const others = slot(h("ul", { class: "others", "aria-label": "Flinches and questions" }), (all) =>
    all.map((each) =>
      h(
        "li",
        { class: hasFallen(each) ? "fallen" : null },
        h("span", { class: "words" }, each.reason),
        questionNote(each),
      ),
    ),
  );
  let [number, place, loaded] = [wantedGame, wantedRace && wantedRace - 1];
  async function update({ game }) {
    number ??= game?.number;
    const key = `${number} ${game?.number === number && `${game.latest?.id} ${game.latest?.reason}`}`;
    if (key === loaded) return;
    loaded = key;
    const saved = (number && (await api(`games/${number}`))) || { races: [] };
    if (key !== loaded) return;
    const listed = saved.races.filter((race) => !race.folded);
    const races = listed.filter((race) => race.is_a_race);
    if (races.length)
      place ??= Math.max(
        0,
        races.findLastIndex((race) => race.stands),
      );
    heading.show(saved.summary);
    shown.show(races[place]);
    list.show({ number, races, place });
    others.show(listed.filter((race) => !race.is_a_race));
  }
  return {
    update,
    element: h("div", { class: "split" }, heading, shown, panel("Races in this game", list, others)),
  };
}
