// A guest's phone: it asks to join, and then says when and where its owner plays.
import { api } from "./api.js";
import { listen } from "./connection.js";
import { capital, h, panel, slot } from "./dom.js";
import { seatMark } from "./marks.js";

let state;
let me = { who: null };

function joinForm() {
  const name = h("input", { type: "text", maxlength: 40, required: true, "aria-label": "Your name" });
  async function onsubmit(event) {
    event.preventDefault();
    if (await api("party/join", { name: name.value })) findMe();
  }
  return panel(
    "Your name",
    h("form", { class: "column", onsubmit }, name, h("button", { class: "primary" }, "Join")),
  );
}

function whenIPlay(party) {
  if (party.stage === "podium") return { words: "That is the end of the party." };
  const seatIn = (game) => game?.players.find(({ who }) => who === me.who)?.seat;
  if (seatIn(party.up)) return { words: "You play now, at", seat: seatIn(party.up) };
  const next = party.later.find(seatIn);
  if (!next) return { words: party.later.length ? "Wait for the final." : "You have had all your games." };
  if (party.stage === "gathering") return { words: "You are in. Wait for the start." };
  const words = `You play in about ${next.in_minutes} minute${next.in_minutes === 1 ? "" : "s"}`;
  // Where the winner stays on, nobody's seat is known until then.
  return party.style === "winner-stays" ? { words } : { words: `${words}, at`, seat: seatIn(next) };
}

const main = slot(document.querySelector("main"), ({ notice, name, when, place }) => {
  if (notice) return h("p", { class: "big" }, notice);
  if (!name) return joinForm();
  return panel(
    name,
    h("p", { class: "big" }, when.words, when.seat && [" ", seatMark(when.seat), capital(when.seat)]),
    place && h("p", {}, place),
  );
});

function draw() {
  const party = state?.party;
  if (!party) return main.show({ notice: state ? "No party is on just now." : "Looking for the box…" });
  if (me.who === null) return main.show({});
  const place = party.standings.findIndex(({ who }) => who === me.who);
  if (place < 0) return main.show({ notice: "Wait for the leader to let you in." });
  const { name, games } = party.standings[place];
  return main.show({
    name,
    when: whenIPlay(party),
    place: games > 0 && `You are number ${party.standings[place].place} of ${party.standings.length}.`,
  });
}

async function findMe() {
  me = (await api("party/me")) ?? me;
  draw();
}

let people;
listen(
  (fresh) => {
    state = fresh;
    const now = `${state.party?.waiting} ${state.party?.standings.length}`;
    if (now === people) draw();
    else findMe();
    people = now;
  },
  () => {
    state = undefined;
    draw();
  },
);
