// The time left in a game. It counts down by itself between the box's reports.
import { h } from "./dom.js";
import { inMinutes } from "./marks.js";

export function gameClock() {
  const element = h("p", { class: "clock", role: "timer" });
  let clock = null;
  function tick() {
    const left =
      clock &&
      Math.max(0, Math.ceil(clock.left - (clock.running ? (performance.now() - clock.at) / 1000 : 0)));
    element.textContent = clock ? inMinutes(left) : "";
  }
  const ticking = setInterval(() => (element.isConnected ? tick() : clearInterval(ticking)), 250);
  element.show = ({ game, offline }) => {
    const known = !offline && game && game.seconds_left !== null;
    clock = known
      ? { left: game.seconds_left, at: performance.now(), running: !game.paused && !game.over }
      : null;
    tick();
  };
  return element;
}
