// Seats and verdicts each have a shape and a word, so nothing depends on telling colours apart.
import { capital, h, svg } from "./dom.js";

const SEAT_SHAPES = {
  red: "M0-9A9 9 0 1 0 0 9 9 9 0 1 0 0-9z",
  blue: "M-8-8H8V8H-8z",
  green: "M0-10 10 8H-10z",
  yellow: "M0-10 3-3.500 10-3 4.600 2 6.300 9 0 5.300-6.300 9-4.600 2-10-3-3-3.500z",
  white: "M0-10 10 0 0 10-10 0z",
  orange: "M-5-9H5L10 0 5 9H-5L-10 0z",
  purple: "M-3.500-9h7v5.500H9v7H3.500V9h-7V3.500H-9v-7h5.500z",
  pink: "M0 9C-16-2-6-14 0-5 6-14 16-2 0 9z",
};
export const SEATS = Object.keys(SEAT_SHAPES);
export const KEYS = Object.fromEntries(SEATS.map((seat, place) => [seat, "QPZMRUVL"[place]]));

const OUTCOMES = {
  snap: ["✔", "Snap!"],
  "false-snap": ["✘", "False snap"],
  tie: ["=", "Dead heat"],
  unsure: ["?", "Not sure"],
  "game-over": ["★", "Game over"],
  order: ["≡", "Order"],
  takes: ["✔", "Taken"],
  paused: ["‖", "Paused"],
  resumed: ["▶", "Play on"],
  undo: ["↶", "Undone"],
  correction: ["✎", "Corrected"],
  "take-back": ["↶", "Take it back"],
  out: ["✘", "Out"],
  simulated: ["•", "Demo"],
};

export const seatColour = (seat) => ({ "--seat": `var(--${SEAT_SHAPES[seat] ? seat : "white"})` });

export const seatMark = (seat) =>
  svg(
    "svg",
    { class: "mark", viewBox: "-11 -11 22 22", "aria-hidden": "true", ...seatColour(seat) },
    svg("path", { d: SEAT_SHAPES[seat] ?? SEAT_SHAPES.red }),
  );

export function outcomeMark(outcome) {
  const [sign, word] = OUTCOMES[outcome] ?? ["•", "Referee"];
  return h("span", { class: `outcome ${outcome}` }, h("b", { "aria-hidden": "true" }, sign), word);
}

export function cardFace(rank) {
  if (!rank) return h("span", { class: "face empty", role: "img", "aria-label": "No card" });
  if (rank.startsWith("#")) return h("span", { class: "face", role: "img", "aria-label": "A picture" }, "❀");
  const label = rank === "?" ? "A card that could not be read" : `Top card ${rank}`;
  return h("span", { class: "face", role: "img", "aria-label": label }, rank === "JOKER" ? "★" : rank);
}

export const inMs = (ms) => `${Math.abs(ms) < 10 && ms % 1 ? ms.toFixed(1) : Math.round(ms)} ms`;
export const cardCount = (count) => `${count} card${count === 1 ? "" : "s"}`;

/** A typed name comes with its colour, which is what the box says aloud. */
export const withColour = (seat, name) => (name.toLowerCase() === seat ? name : `${name} (${capital(seat)})`);
export const when = (started) =>
  new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const result = (winners) =>
  winners === null ? "Unfinished" : winners.length ? `★ ${winners.join(", ")}` : "A draw";

export const inMinutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
