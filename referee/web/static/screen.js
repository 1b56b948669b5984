// The audience's screen. It has no controls, and shows only what has been ruled.
import { api, session, setClock } from "./api.js";
import { gameClock } from "./clock.js";
import { listen } from "./connection.js";
import { capital, h, slot } from "./dom.js";
import { inMs, outcomeMark, seatColour, seatMark } from "./marks.js";
import { replay } from "./replay.js";

const RACES = ["snap", "false-snap", "tie", "unsure", "order"];
const SHOWN_STANDINGS = 6;
const WHEEL_COLOURS = ["red", "blue", "green", "yellow", "orange", "purple"];

let joinAt = null;

/** Long names get smaller, down to a size that can still be read. */
const name = (words) =>
  h("span", { class: "name", "--fit": Math.max(0.7, Math.min(1, 11 / words.length)) }, words);

const seatTile = ({ seat, name: words, team, note, ticked }) =>
  h(
    "li",
    { class: ticked ? "ticked" : null, ...seatColour(seat) },
    h("small", {}, seatMark(seat), capital(seat), team && ` · ${team}`),
    name(words),
    note !== undefined && h("b", {}, note),
  );

const seats = (all) =>
  h("ul", { class: "tiles", "--across": all.length > 4 ? Math.ceil(all.length / 2) : 2 }, all.map(seatTile));

const joinCode = () =>
  joinAt &&
  h(
    "figure",
    { class: "code" },
    h("img", { src: "/api/party/code.svg", alt: joinAt }),
    h("figcaption", {}, "Scan to join"),
  );

function standings({ standings: all, teams, style }) {
  const rows = teams.length ? teams : all.filter(({ games }) => games).slice(0, SHOWN_STANDINGS);
  const row = (each) =>
    h(
      "li",
      {},
      h("i", {}, each.place),
      name(each.name),
      h("b", {}, style === "winner-stays" ? each.wins : each.average.toFixed(1)),
    );
  return rows.length > 0 && h("ol", { class: "ladder", "aria-label": "Standings" }, rows.map(row));
}

function wheel({ words, names }, all) {
  const share = 360 / all.length;
  const slices = all.map(
    (_, n) => `var(--${WHEEL_COLOURS[(n + (n === 6)) % 6]}) ${n * share}deg ${(n + 1) * share}deg`,
  );
  const stopsAt = `${1080 - (all.indexOf(words) + 0.5) * share}deg`;
  return h(
    "p",
    { class: "forfeit" },
    h("span", { class: "wheel", "--slices": slices.join(), "--stops-at": stopsAt }),
    h("span", { class: "drawn" }, `${names.join(" and ")}: ${words}`),
  );
}

const VIEWS = {
  notice: ({ title, words }) => [h("h1", {}, title), h("p", { class: "call-out" }, words)],

  gathering: ({ title, names }) => [
    h("h1", {}, `${title} party: ${names.length} in`),
    h(
      "div",
      { class: "sides" },
      h(
        "ul",
        { class: "crowd", "--people": names.length },
        names.map((each) => h("li", {}, each)),
      ),
      joinCode(),
    ),
  ],

  between: ({ party }) => {
    const [next, forfeit] = [party.later[0], party.played.at(-1)?.forfeit];
    const players = party.up.players.map((each) => ({
      ...each,
      ticked: party.checked_in.includes(each.seat),
    }));
    return [
      h(
        "h1",
        {},
        party.up.stage === "final" ? "The final!" : `Game ${party.played.length + 1}`,
        ": take your seats",
      ),
      h("div", { class: "sides" }, seats(players), standings(party) || joinCode()),
      forfeit && wheel(forfeit, party.forfeits),
      next &&
        h("p", { class: "next" }, "Next: ", next.players.map((each) => each.name).join(", ") || "the final"),
    ];
  },

  playing: ({ players, words }) => [seats(players), words && h("p", { class: "call-out" }, words)],

  verdict: ({ race, outcome, reason, who }) => [
    h("h1", {}, outcomeMark(outcome === "order" ? "snap" : outcome), who && name(who)),
    h(
      "div",
      { class: "sides" },
      h(
        "div",
        {},
        h("p", { class: "reason" }, reason),
        race &&
          h(
            "ol",
            { class: "ladder", "aria-label": "Photo finish" },
            race.presses.map(({ seat, name: words, ms }) =>
              h(
                "li",
                { class: seat === race.player ? "decides" : null },
                seatMark(seat),
                name(words),
                h("b", {}, ms === null ? "–" : inMs(race.by_hands ? Math.round(ms / 10) * 10 : ms)),
              ),
            ),
          ),
      ),
      race?.replay && session.umpire && replay(race, { controls: false }),
    ),
  ],

  win: ({ names }) => [
    confetti(),
    h(
      "div",
      { class: "winners" },
      h("p", {}, "★"),
      names.map(name),
      h("p", {}, ["A draw", "wins!"][names.length] ?? "win!"),
    ),
  ],

  podium: ({ party }) => [
    confetti(),
    h(
      "ol",
      { class: "podium", "aria-label": "Podium" },
      (party.teams.length ? party.teams : party.standings)
        .slice(0, 3)
        .map((each) => h("li", { "data-place": each.place }, name(each.name), h("b", {}, each.place))),
    ),
    h(
      "ul",
      { class: "awards" },
      party.awards.map((award) =>
        h("li", {}, h("small", {}, `${award.title}, ${inMs(award.ms)}`), name(award.name)),
      ),
    ),
  ],
};

const confetti = () =>
  h(
    "div",
    { class: "confetti", "aria-hidden": "true" },
    Array.from({ length: 24 }, (_, n) =>
      h("i", { "--n": n, "--late": (n * 7) % 24, ...seatColour(WHEEL_COLOURS[n % 6]) }),
    ),
  );

function ofTheGame(game) {
  const nameOf = (seat) => game.seats.find((each) => each.seat === seat)?.name;
  const ending = game.news.find(({ outcome }) => outcome === "game-over");
  if (ending) return { view: "win", names: ending.winners.map(nameOf) };
  const verdict = game.question ?? game.news.findLast(({ outcome }) => RACES.includes(outcome));
  if (verdict && !game.paused) {
    const { outcome, reason, player, id } = verdict;
    return { view: "verdict", outcome, reason, who: nameOf(player), race: game.race?.id === id && game.race };
  }
  const note = ({ points, cards }) => points ?? (game.blind || !game.counted ? undefined : cards);
  return {
    view: "playing",
    players: game.seats.map((each) => ({ seat: each.seat, name: each.name, note: note(each) })),
    words: game.paused ? "Paused" : game.news.at(-1)?.reason,
  };
}

function toShow({ party, game, phase, prompt }) {
  if (game) return ofTheGame(game);
  if (phase === "podium") return { view: "podium", party };
  if (phase === "check-in") return { view: "between", party: { ...party, waiting: 0 }, joinAt };
  if (party?.stage === "gathering")
    return { view: "gathering", title: party.title, names: party.standings.map((each) => each.name), joinAt };
  return { view: "notice", title: "Snap referee", words: prompt };
}

/** With no camera no card is seen, so a verdict would otherwise hide the score until the next. */
const VERDICT_MS = 6000;
let shown = { key: "", atMs: 0 };

const clock = gameClock();
const main = slot(document.querySelector("main"), (data) => VIEWS[data.view](data));

function draw() {
  const { state } = session;
  let data = state.offline
    ? { view: "notice", title: "Snap referee", words: "Looking for the box…" }
    : toShow(state);
  const key = data.view === "verdict" ? state.game.latest.id : "";
  if (key !== shown.key) shown = { key, atMs: performance.now() };
  if (key && !state.game.question && performance.now() > shown.atMs + VERDICT_MS)
    data = ofTheGame({ ...state.game, news: [] });
  main.className = data.view;
  main.show(data);
  clock.hidden = !["playing", "verdict"].includes(data.view);
}

document.body.prepend(clock);
setInterval(() => session.state && draw(), 500);
listen(
  async (state) => {
    const isBack = !session.state || session.state.offline;
    session.state = state;
    clock.show(state);
    if (isBack) {
      await setClock();
      joinAt = (await api("party/code"))?.address;
    }
    draw();
  },
  () => {
    session.state = { offline: true };
  },
);
