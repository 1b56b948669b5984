// A race in slow motion. Its frames come side by side in one picture, and are drawn on a canvas.
import { api, sleep } from "./api.js";
import { button, h } from "./dom.js";
import { seatColour, seatMark } from "./marks.js";

const SLOWER = 5;
const LINGERS_MS = 250;
/** The camera cuts a replay just after its verdict, so the first askings may be too soon. */
const ASKINGS = [0, 300, 400, 600, 1200];
const SHARPNESS = 2;

async function fetchClip(path, wanted) {
  for (const waitMs of ASKINGS) {
    await sleep(waitMs);
    const found = wanted() && (await api(`${path}?arms=false`, undefined, { onRefusal() {} }));
    if (!found) return undefined;
    if (found.replay) {
      const sheet = new Image();
      sheet.src = `/api/${path}.jpg`;
      return sheet.decode().then(
        () => ({ ...found.replay, kept: found.kept, sheet }),
        () => undefined,
      );
    }
  }
  return undefined;
}

function drawFrame(canvas, clip, frame) {
  const [width, height] = clip.frame_px;
  const pen = canvas.getContext("2d");
  const [left, top] = [(frame % clip.columns) * width, Math.floor(frame / clip.columns) * height];
  pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
  pen.drawImage(clip.sheet, left, top, width, height, 0, 0, width, height);
  pen.lineJoin = "round";
  for (const { seat, points } of clip.arms[frame] ?? []) {
    const outline = new Path2D(`M${points.join("L")}z`);
    const colour = seat ? getComputedStyle(canvas).getPropertyValue(`--${seat}`) : "#aaa";
    for (const [style, thickness] of [
      ["#000a", 5],
      [colour, 3],
    ]) {
      Object.assign(pen, { strokeStyle: style, lineWidth: thickness });
      pen.stroke(outline);
    }
  }
}

function keepButton(path, kept) {
  const control = button("", async () => {
    const done = kept ? api(path, undefined, { method: "DELETE" }) : api(path, {});
    if (await done) kept = !kept;
    label();
  });
  function label() {
    control.textContent = kept ? "Kept ✔ Forget it" : "Keep";
  }
  label();
  return control;
}

function player(element, race, clip, { controls }) {
  const times = clip.times_ms.map((ms) => ms + race.replay.ms);
  const [fromMs, toMs] = [times[0], times.at(-1)];
  const [width, height] = clip.frame_px.map((side) => side * SHARPNESS);
  const canvas = h("canvas", { width, height, role: "img", "aria-label": "The race in slow motion" });
  const clock = h("output", {});
  const frameAt = (ms) =>
    Math.max(
      0,
      times.findLastIndex((each) => each <= ms),
    );
  let [nowMs, playing, lastTick] = [toMs, !matchMedia("(prefers-reduced-motion: reduce)").matches, 0];

  function show(ms) {
    nowMs = ms;
    drawFrame(canvas, clip, frameAt(ms));
    scrubber.value = ms;
    clock.textContent = `${Math.round(times[frameAt(ms)])} ms`;
    toggle.textContent = playing ? "Stop" : "Play";
  }
  function stopAt(ms) {
    playing = false;
    show(ms);
  }
  const step = (by) => () => stopAt(times[frameAt(nowMs) + by] ?? nowMs);
  const toggle = button("", () => {
    playing = !playing;
    show(nowMs);
  });
  const scrubber = h("input", {
    type: "range",
    min: fromMs,
    max: toMs,
    step: "any",
    "aria-label": "Moment in the replay",
    oninput: () => stopAt(Number(scrubber.value)),
  });
  const landings = race.presses
    .filter(({ ms }) => ms !== null && ms <= toMs)
    .map(({ seat, ms }) =>
      h(
        "i",
        { "--at": `${((ms - fromMs) / (toMs - fromMs || 1)) * 100}%`, ...seatColour(seat) },
        seatMark(seat),
      ),
    );

  function tick(atMs) {
    if (!element.isConnected) return;
    const next = nowMs + Math.min(100, atMs - lastTick) / SLOWER;
    if (playing) show(next > toMs + LINGERS_MS ? fromMs : next);
    lastTick = atMs;
    requestAnimationFrame(tick);
  }

  element.replaceChildren(
    canvas,
    h(
      "div",
      { class: "scrubber" },
      h("div", { class: "landings", "aria-hidden": "true" }, landings),
      scrubber,
    ),
    h(
      "div",
      { class: "choices", hidden: !controls },
      button("◀", step(-1), { "aria-label": "One frame back" }),
      toggle,
      button("▶", step(1), { "aria-label": "One frame on" }),
      clock,
      keepButton(race.replay.path, clip.kept),
    ),
  );
  scrubber.disabled = !controls;
  show(playing ? fromMs : toMs);
  requestAnimationFrame(tick);
  api(race.replay.path, undefined, { onRefusal() {} }).then((found) => {
    clip.arms = found?.replay?.arms ?? [];
    show(nowMs);
  });
}

/** It stays empty if the box has no replay of that race. */
export function replay(race, { controls = true } = {}) {
  const element = h("figure", { class: "replay" });
  fetchClip(race.replay.path, () => element.isConnected).then(
    (clip) => clip && player(element, race, clip, { controls }),
  );
  return element;
}
