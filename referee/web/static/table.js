// The live table. It shows what has been played and what has been ruled, and never hints at a match.
import { session } from "./api.js";
import { banner, bannerData } from "./banner.js";
import { cameraView } from "./camera.js";
import { gameClock } from "./clock.js";
import { capital, h, panel, slot } from "./dom.js";
import { photoFinish } from "./finish.js";
import { pads } from "./keys.js";
import { cardCount, cardFace, SEATS, seatColour, seatMark } from "./marks.js";
import { umpireBar } from "./umpire.js";

/** For each number of seats, their cells in a grid of nine, clockwise from the near edge. */
const RINGS = ["", "s", "we", "sac", "swne", "sgaci", "sganci", "sgwance", "sgwancei"];
const CELLS = { a: "1/1", n: "1/2", c: "1/3", w: "2/1", e: "2/3", g: "3/1", s: "3/2", i: "3/3" };
const WHEN_TO_SLAP = {
  snap: "two top cards are the same rank. The first hand takes them",
  menagerie: "two top cards are the same rank. The first hand takes them",
  "middle-pile": "a card is the same rank as the one before. The first hand takes the pile",
  irish: "a card is the one called, or the same rank as the one before. The last hand picks up",
  slapjack: "a jack comes. The first hand takes the pile",
  "rat-screw": "a card is the same rank as either of the two before. The first hand takes the pile",
};
/** For the games that can be played with picture cards. */
const WHEN_TO_SLAP_PICTURES = {
  snap: "two top pictures match. The first hand takes them",
  menagerie: "two top pictures match. The first hand takes them",
  "middle-pile": "a picture matches the one before. The first hand takes the pile",
  "rat-screw": "a picture matches either of the two before. The first hand takes the pile",
};
const NO_SEAT =
  "This demo is for watching: the camera judges bare hands, and cannot see yours. To take a seat, start a new game with buttons.";

function hintFor({ game, simulated }) {
  if (!game) return null;
  if (game.by_hands) return simulated ? NO_SEAT : null;
  const when = (!game.by_rank && WHEN_TO_SLAP_PICTURES[game.name]) || WHEN_TO_SLAP[game.name];
  return `Watch the table, and slap when ${when}.`;
}

function seatTile(seat, place, { seats, due, lit, point, roughly, own_piles: ownPiles }) {
  const colour = seat.name.toLowerCase() !== seat.seat && capital(seat.seat);
  const notes = [
    colour,
    seat.out && "Out",
    seat.seat === due && "To play",
    seat.animal && capital(seat.animal),
    seat.little && "Little one",
    seat.handicap_ms > 0 && `−${seat.handicap_ms} ms`,
  ];
  const classes = ["seat", seat.seat === due && "due", lit.includes(seat.seat) && "lit", seat.out && "out"];
  return h(
    "li",
    {
      class: classes.filter(Boolean).join(" "),
      "--cell": CELLS[RINGS[seats.length][place]],
      ...seatColour(seat.seat),
    },
    h("h3", {}, seatMark(seat.seat), h("span", {}, seat.name)),
    seat.cards !== undefined &&
      h(
        "p",
        { class: "held" },
        h("strong", {}, seat.cards, roughly && "?"),
        seat.cards === 1 ? " card" : " cards",
      ),
    Number.isInteger(seat.points) &&
      h("p", { class: "held" }, h("strong", {}, seat.points), ` ${point}${seat.points === 1 ? "" : "s"}`),
    h("p", { class: "note" }, notes.filter(Boolean).join(" · ")),
    ownPiles && cardFace(seat.top),
  );
}

function felt(game) {
  const middle = game.middle !== undefined && [
    cardFace(game.middle_top),
    h(
      "div",
      {},
      h("h3", {}, game.own_piles ? "Pool" : "Pile"),
      h("p", {}, cardCount(game.middle)),
      game.call && h("p", { class: "count" }, `“${capital(game.call)}”`),
    ),
  ];
  return [
    h("div", { class: "middle" }, middle),
    h(
      "ul",
      { "aria-label": "Seats" },
      game.seats.map((seat, place) => seatTile(seat, place, game)),
    ),
  ];
}

function feltData({ game, joined, lit, simulated }) {
  if (!game) return { seats: joined.map((seat) => ({ seat, name: capital(seat) })), lit };
  // A blind referee knows no counts. In the demo the camera's picture is the thing to watch.
  if (game.blind)
    return {
      seats: game.seats.map((seat) => ({ ...seat, cards: undefined })),
      point: game.last_collects ? "pick-up" : "point",
      lit,
    };
  const { seats, middle, middle_top, call, own_piles } = game;
  return {
    seats: game.counted ? seats : seats.map((seat) => ({ ...seat, cards: undefined })),
    roughly: game.counts_in_doubt,
    middle,
    middle_top,
    call: !simulated && call,
    own_piles,
    due: game.over ? null : game.due,
    lit,
  };
}

function controls({ game, offline }) {
  if (!session.umpire || !game || offline) return null;
  return {
    paused: game.paused,
    sees: !game.blind,
    play: !game.over,
    undo: game.can_undo,
    overrule: Object.keys(game.overrule).length > 0,
    correct: game.correctable.length > 0,
  };
}

export function tableScreen() {
  const demo = session.umpire && session.state.simulated;
  const top = slot(h("section", { class: "banner", "aria-label": "Verdict" }), banner);
  const table = slot(h("div", { class: "cloth" }), felt);
  const timer = gameClock();
  const rules = slot(h("ul", { class: "rules", "aria-label": "Rules in force" }), (all) =>
    all.map((rule) => h("li", {}, rule)),
  );
  const keys = slot(h("div", { class: "pads" }), pads);
  const finish = slot(h("div"), (race) => photoFinish(race, { brief: true }));
  const bar = slot(
    h("div", { class: "umpire", role: "group", "aria-label": "Umpire" }),
    (can) => can && umpireBar(can),
  );
  const warnings = slot(h("ul", { class: "warnings", "aria-label": "Warnings" }), (all) =>
    all.map((text) => h("li", {}, text)),
  );
  const call = slot(
    h("p", { class: "next-call" }),
    (word) => word && ["Next call ", h("strong", {}, capital(word))],
  );
  const hint = slot(h("p", { class: "hint" }), (words) => words);

  function update(state) {
    const { game, simulated } = state;
    top.show(bannerData(state));
    table.show(feltData(state));
    timer.show(state);
    rules.show(game ? [game.title, ...game.rules] : []);
    keys.show({
      keys: !game?.by_hands && state.keys,
      simulated,
      seats:
        (game?.seats ?? state.party?.up?.players)?.map(({ seat }) => seat) ??
        (simulated ? state.joined : SEATS),
    });
    finish.show(game?.race);
    warnings.show(state.warnings);
    bar.show(controls(state));
    call.show(game && !game.over && game.next_call);
    hint.show(hintFor(state));
  }

  const cloth = h(
    "section",
    { class: "felt", "aria-label": "The table" },
    h("div", { class: "terms" }, rules, timer),
    table,
  );
  const race = panel(h("a", { href: "#finish" }, "Last race"), finish);
  const camera = demo && h("section", { class: "view", "aria-label": "Camera" }, cameraView(25), call);
  const [play, side] = demo
    ? [
        [camera, hint, keys, bar],
        [cloth, race],
      ]
    : [[cloth, keys, bar], [race]];
  return {
    update,
    element: h(
      "div",
      { class: demo ? "live demo" : "live" },
      top,
      h("div", { class: "play" }, play),
      h("div", { class: "side" }, side),
      warnings,
    ),
  };
}
