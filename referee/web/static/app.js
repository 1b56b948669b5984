import { api, session, setClock } from "./api.js";
import { listen } from "./connection.js";
import { button, h, slot, toast } from "./dom.js";
import { finishScreen } from "./finish.js";
import { historyScreen } from "./history.js";
import { watchKeys } from "./keys.js";
import { newGameScreen } from "./new-game.js";
import { packsScreen } from "./packs.js";
import { partyScreen } from "./party.js";
import { setupScreen } from "./setup.js";
import { tableScreen } from "./table.js";

const SCREENS = {
  table: tableScreen,
  finish: finishScreen,
  history: historyScreen,
  new: newGameScreen,
  packs: packsScreen,
  party: partyScreen,
  setup: setupScreen,
};
const FOR_UMPIRES = ["new", "party", "packs", "setup"];
const OWN_SCREEN = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
let screen;
let admitted;

async function askToBeUmpire() {
  const how = session.state.keys
    ? "Now choose “Let it in” on the referee's own screen."
    : "Now tap the umpire button on the box.";
  if (await api("knock", {})) toast(how);
}

const badges = slot(document.querySelector("#badges"), ({ simulated, recording, umpire }) => [
  simulated && h("span", { class: "badge" }, "Simulated table"),
  recording && h("span", { class: "badge recording" }, "● Recording"),
  !umpire && button("Be the umpire", askToBeUmpire),
]);
const door = slot(
  document.querySelector("#door"),
  (waiting) =>
    waiting && [
      h("p", {}, "A phone wants to be an umpire. It could then see the camera and correct the game."),
      button("Let it in", () => api("admit", { admit: true }), { class: "primary" }),
      button("Refuse", () => api("admit", { admit: false })),
    ],
);

function draw() {
  const { state } = session;
  badges.show({ simulated: state.simulated, recording: state.recording, umpire: session.umpire });
  door.show(OWN_SCREEN && state.phone_waiting && !state.offline);
  const announcer = document.querySelector("#announcer");
  const said = state.game ? state.game.news.map(({ reason }) => reason).join(" ") : state.prompt;
  if (announcer.textContent !== said) announcer.textContent = said;
  screen?.update(state);
}

function route() {
  if (!session.state) return;
  let [name, ...rest] = location.hash.slice(1).split("/");
  if (!Object.hasOwn(SCREENS, name) || (FOR_UMPIRES.includes(name) && !session.umpire))
    [name, rest] = ["table", []];
  for (const link of document.querySelectorAll("nav a")) {
    link.hidden = link.hasAttribute("data-umpire") && !session.umpire;
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  screen = SCREENS[name](rest.map((part) => Number(part) || undefined));
  document.querySelector("main").replaceChildren(screen.element);
  draw();
}

async function onState(state) {
  session.state = state;
  document.querySelector("#offline").hidden = true;
  if (state.admitted !== admitted) {
    const wasUmpire = session.umpire;
    admitted = state.admitted;
    await setClock();
    if (!screen || wasUmpire !== session.umpire) route();
  }
  draw();
}

function onLost() {
  document.querySelector("#offline").hidden = false;
  admitted = undefined; // After a restart the box has a new clock, and has forgotten its umpires.
  if (!session.state) return;
  session.state = { ...session.state, offline: true };
  draw();
}

addEventListener("hashchange", route);
setInterval(setClock, 30_000);
watchKeys(() => screen?.testKey);
listen(onState, onLost);
