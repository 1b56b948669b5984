// Keys and on-screen pads, as the seats' buttons.
import { api, session, slap } from "./api.js";
import { button, capital, h } from "./dom.js";
import { KEYS, SEATS, seatColour, seatMark } from "./marks.js";

/** As long as a hold on a real button. */
const HOLD_MS = 900;
const holds = new Map();

function release(seat) {
  clearTimeout(holds.get(seat));
  holds.delete(seat);
}

function press(seat, event) {
  release(seat);
  slap(seat, event);
  holds.set(
    seat,
    setTimeout(() => api("hold", { seat }), HOLD_MS),
  );
}

function seatOfKey(event) {
  const { keys, simulated } = session.state;
  if (event.code === "Space") return keys.includes(session.mySeat) ? session.mySeat : undefined;
  return SEATS.find((seat) => event.code === `Key${KEYS[seat]}` && (!simulated || keys.includes(seat)));
}

/** `tester` gives the function of a screen that is only trying the keys out, if one is showing. */
export function watchKeys(tester) {
  const usable = () => session.state?.keys && session.umpire;
  addEventListener("keydown", (event) => {
    if (!usable() || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input, select, textarea, dialog")) return;
    if (event.code === "Space" && event.target.closest("button:not(.pad)")) return;
    const seat = seatOfKey(event);
    if (!seat) return;
    event.preventDefault();
    if (!event.repeat) (tester() ?? press)(seat, event);
  });
  addEventListener("keyup", (event) => usable() && release(seatOfKey(event)));
  for (const ending of ["blur", "pointerup", "pointercancel"]) {
    addEventListener(ending, () => [...holds.keys()].forEach(release));
  }
}

const pad = (seat, label) =>
  h(
    "button",
    {
      class: "pad",
      type: "button",
      ...seatColour(seat),
      onpointerdown: (event) => press(seat, event),
      onclick: (event) => event.detail === 0 && slap(seat, event),
    },
    seatMark(seat),
    label,
  );

export function pads({ keys, seats, simulated }) {
  if (!keys || !session.umpire) return null;
  if (!simulated) return seats.map((seat) => pad(seat, [capital(seat), h("kbd", {}, KEYS[seat])]));
  const take = (seat, taken) => () => {
    session.mySeat = taken ? seat : null;
    api("seat", { seat, taken });
  };
  if (keys.length) {
    session.mySeat ??= keys[0];
    return keys.map((seat) => [
      pad(seat, [`Slap for ${capital(seat)}`, h("kbd", {}, "Space")]),
      button("Stand up", take(seat, false)),
    ]);
  }
  const offer = (seat) =>
    button([seatMark(seat), capital(seat)], take(seat, true), {
      "aria-label": `Take ${capital(seat)}'s seat`,
    });
  return [h("span", { class: "quiet" }, "Take a seat:"), seats.map(offer)];
}
