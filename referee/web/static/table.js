// The live table. It shows what has been played and what has been ruled, and never hints at a match.
import { api, session, slap } from "./api.js";
import { cameraView } from "./camera.js";
import { button, capital, h, panel, slot } from "./dom.js";
import { photoFinish } from "./finish.js";
import { KEYS, SEATS, cardCount, cardFace, outcomeMark, seatColour, seatMark } from "./marks.js";
import { answerButtons, correct, umpireBar } from "./umpire.js";

const REPLIES = {
  unfinished: ["Carry on with it", "Start afresh"],
  lobby: ["Start", "Another game"],
  "roll-call": [null, "Use the buttons instead"],
};

function banner({ prompt, phase, offer, verdict, asking, title }) {
  if (!title) {
    const [yes, no] = offer ? ["Use the handicaps", "Play level"] : (REPLIES[phase] ?? []);
    const reply = (label, answer, kind) => label && button(label, () => api("reply", { answer }), { class: kind });
    const handicaps = offer && Object.entries(offer).map(([seat, ms]) => `${capital(seat)} ${ms} ms`).join(", ");
    return [h("p", {}, offer ? `Handicaps: ${handicaps || "nobody took part"}.` : prompt), session.umpire && h("div", { class: "choices" }, reply(yes, "yes", "primary"), reply(no, "no"))];
  }
  if (!verdict) return [h("span", { class: "outcome" }, title), h("p", { class: "quiet" }, "Play on. I am watching.")];
  const next = {
    "game-over": h("a", { class: "button primary", href: "#new" }, "New game"),
    "clock-offer": button("Start the clock", () => correct("start-clock"), { class: "primary" }),
    paused: button("Carry on", () => correct("resume"), { class: "primary" }),
  };
  return [outcomeMark(verdict.outcome), h("p", {}, verdict.reason), session.umpire && (asking ? answerButtons(verdict.choices) : next[verdict.outcome])];
}

function seatTile(seat, place, { seats, due, lit, own_piles: ownPiles }) {
  const turn = Math.PI / 2 + (2 * Math.PI * (place + (seats.length === 2 ? 0.5 : seats.length % 2 ? 0 : 0.5 * (seats.length < 8)))) / seats.length;
  const stretch = (part) => Math.max(-1, Math.min(1, part * 1.42)).toFixed(2);
  const notes = [seat.out && "Out", seat.seat === due && "To play", seat.animal && capital(seat.animal), seat.handicap_ms > 0 && `−${seat.handicap_ms} ms`];
  const classes = ["seat", seat.seat === due && "due", lit.includes(seat.seat) && "lit", seat.out && "out"];
  return h(
    "li",
    { class: classes.filter(Boolean).join(" "), "--x": stretch(Math.cos(turn)), "--y": stretch(Math.sin(turn)), ...seatColour(seat.seat) },
    h(
      "div",
      {},
      h("h3", {}, seatMark(seat.seat), h("span", {}, seat.name)),
      seat.cards !== undefined && h("p", { class: "held" }, h("strong", {}, seat.cards), seat.cards === 1 ? " card" : " cards"),
      h("p", { class: "note" }, notes.filter(Boolean).join(" · ")),
    ),
    ownPiles && cardFace(seat.top),
  );
}

function felt(game) {
  const middle = game.middle !== undefined && [
    cardFace(game.middle_top),
    h("div", {}, h("h3", {}, game.own_piles ? "Pool" : "Pile"), h("p", {}, cardCount(game.middle)), game.call && h("p", { class: "count" }, `“${capital(game.call)}”`)),
  ];
  return [h("div", { class: "middle" }, middle), h("ul", { "aria-label": "Seats" }, game.seats.map((seat, place) => seatTile(seat, place, game)))];
}

function pads({ keys, seats, simulated }) {
  if (!keys || !session.umpire) return null;
  const take = (seat, taken) => async () => {
    session.mySeat = taken ? seat : null;
    await api("seat", { seat, taken });
    document.activeElement.blur();
  };
  const pad = (seat, label) =>
    h(
      "button",
      { class: "pad", type: "button", ...seatColour(seat), onpointerdown: (event) => slap(seat, event), onclick: (event) => event.detail === 0 && slap(seat, event) },
      seatMark(seat),
      label,
    );
  if (!simulated) return seats.map((seat) => pad(seat, [capital(seat), h("kbd", {}, KEYS[seat])]));
  if (keys.length) {
    session.mySeat ??= keys[0];
    return keys.map((seat) => [pad(seat, [`Slap for ${capital(seat)}`, h("kbd", {}, "Space")]), button("Stand up", take(seat, false))]);
  }
  return [h("span", { class: "quiet" }, "Take a seat:"), seats.map((seat) => button([seatMark(seat), capital(seat)], take(seat, true), { "aria-label": `Take ${capital(seat)}'s seat` }))];
}

export function tableScreen(_, first) {
  let game;
  let clock = null;
  const top = slot(h("section", { class: "banner", "aria-label": "Verdict" }), banner);
  const table = slot(h("div", { class: "cloth" }), felt);
  const timer = h("p", { class: "clock", role: "timer" });
  const keys = slot(h("div", { class: "pads" }), pads);
  const finish = slot(h("div"), (race) => photoFinish(race, { brief: true }));
  const bar = slot(h("div", { class: "umpire", role: "group", "aria-label": "Umpire" }), (can) => can && umpireBar(can, () => game));
  const warnings = slot(h("ul", { class: "warnings", "aria-label": "Warnings" }), (all) => all.map((text) => h("li", {}, text)));
  const camera = session.umpire && first.simulated && h("section", { class: "panel view", "aria-label": "Camera" }, cameraView(70));

  function tick() {
    const left = clock && Math.max(0, Math.ceil(clock.left - (clock.running ? (performance.now() - clock.at) / 1000 : 0)));
    timer.textContent = clock ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "";
  }
  const ticking = setInterval(() => (timer.isConnected ? tick() : clearInterval(ticking)), 250);

  function update(state) {
    game = state.game;
    const stale = game?.quiet && !game.over && !game.paused && !["clock-offer", "call", "shuffle", "take-back", "warning", "correction"].includes(game.latest?.outcome);
    top.show({ prompt: game ? "" : state.prompt, phase: state.phase, offer: state.handicaps, title: game?.title, asking: Boolean(game?.question), verdict: game?.question ?? (stale ? null : game?.latest) });
    const { seats, middle, middle_top, call, own_piles } = game ?? { seats: state.joined.map((seat) => ({ seat, name: capital(seat) })) };
    table.show({ seats, middle, middle_top, call, own_piles, due: game?.over ? null : game?.due, lit: state.lit });
    keys.show({ keys: state.keys, simulated: state.simulated, seats: game || state.simulated ? seats.map(({ seat }) => seat) : SEATS });
    finish.show(game?.race);
    warnings.show(state.warnings);
    bar.show(session.umpire && game && { paused: game.paused, play: !game.over, undo: game.can_undo, overrule: Object.keys(game.overrule).length > 0, correct: game.correctable.length > 0 });
    clock = game?.seconds_left == null ? null : { left: game.seconds_left, at: performance.now(), running: !game.paused && !game.over };
    tick();
  }

  const side = h("div", { class: "side" }, panel(h("a", { href: "#finish" }, "Last race"), finish), camera);
  const play = h("div", { class: "play" }, h("section", { class: "felt", "aria-label": "The table" }, table, timer), keys, bar);
  return { update, element: h("div", { class: "live" }, top, play, side, warnings) };
}
