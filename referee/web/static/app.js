import { api, session, setClock, slap } from "./api.js";
import { button, h, slot, toast } from "./dom.js";
import { finishScreen } from "./finish.js";
import { historyScreen } from "./history.js";
import { KEYS, SEATS } from "./marks.js";
import { newGameScreen } from "./new-game.js";
import { setupScreen } from "./setup.js";
import { tableScreen } from "./table.js";

const SCREENS = { table: tableScreen, finish: finishScreen, history: historyScreen, new: newGameScreen, setup: setupScreen };
const FOR_UMPIRES = ["new", "setup"];
let state;
let screen;
let admitted;

async function knock() {
  if (await api("knock", {})) toast("Now tap the umpire button on the box.");
}

const badges = slot(document.querySelector("#badges"), ({ simulated, recording, umpire }) => [
  simulated && h("span", { class: "badge" }, "Simulated table"),
  recording && h("span", { class: "badge recording" }, "● Recording"),
  !umpire && button("Be the umpire", knock),
]);

function draw() {
  badges.show({ simulated: state.simulated, recording: state.recording, umpire: session.umpire });
  const announcer = document.querySelector("#announcer");
  const said = state.game ? (state.game.latest?.reason ?? "") : state.prompt;
  if (announcer.textContent !== said) announcer.textContent = said;
  screen?.update(state);
}

function route() {
  if (!state) return;
  let [name, ...rest] = location.hash.slice(1).split("/");
  if (!Object.hasOwn(SCREENS, name) || (FOR_UMPIRES.includes(name) && !session.umpire)) [name, rest] = ["table", []];
  for (const link of document.querySelectorAll("nav a")) {
    link.hidden = link.hasAttribute("data-umpire") && !session.umpire;
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  screen = SCREENS[name](rest.map((part) => Number(part) || undefined), state);
  document.querySelector("main").replaceChildren(screen.element);
  draw();
}

function listen() {
  const events = new EventSource("/api/events");
  events.onmessage = async (message) => {
    state = JSON.parse(message.data);
    document.querySelector("#offline").hidden = true;
    if (state.admitted !== admitted) {
      const wasUmpire = session.umpire;
      admitted = state.admitted;
      await setClock();
      if (!screen || wasUmpire !== session.umpire) route();
    }
    draw();
  };
  events.onerror = () => {
    document.querySelector("#offline").hidden = false;
    admitted = undefined; // After a restart the box has a new clock, and has forgotten its umpires.
    events.close();
    setTimeout(listen, 1000);
  };
}

addEventListener("keydown", (event) => {
  if (!state?.keys || !session.umpire || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, select, dialog")) return;
  const onControl = event.target.closest("button:not(.pad)");
  const lettered = SEATS.find((seat) => event.code === `Key${KEYS[seat]}` && (!state.simulated || state.keys.includes(seat)));
  const seat = event.code === "Space" && !onControl && state.keys.includes(session.mySeat) ? session.mySeat : lettered;
  if (!seat) return;
  event.preventDefault();
  if (!event.repeat) slap(seat, event);
});
addEventListener("hashchange", route);
setInterval(setClock, 30_000);
listen();
