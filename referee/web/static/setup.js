import { api, session } from "./api.js";
import { cameraView } from "./camera.js";
import { button, capital, h, labelled, options, panel, slot, svg } from "./dom.js";
import { KEYS, SEATS, seatColour, seatMark } from "./marks.js";
import { devicesPanel, reportPanel } from "./upkeep.js";

function outlines({ frame_px: size, places }) {
  if (!size) return null;
  const outline = ([pile, corners]) => {
    const [x, y] = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
    const points = corners.map(([cx, cy]) => [x + (cx - x) * 1.45, y + (cy - y) * 1.45]);
    return svg(
      "g",
      seatColour(pile),
      svg("polygon", { points: points.join(" ") }),
      svg("text", { x, y: points[2][1] - size[1] / 70, "font-size": size[1] / 28 }, capital(pile)),
    );
  };
  return svg(
    "svg",
    { viewBox: `0 0 ${size.join(" ")}`, "aria-hidden": "true" },
    Object.entries(places).map(outline),
  );
}

function advice({ places, on_mat: onMat, faults, trouble }) {
  if (trouble) return h("p", { class: "trouble" }, trouble);
  const count = Object.keys(places).length;
  const known = onMat
    ? "The mat is in view."
    : count
      ? `I know ${count} places.`
      : "I see no mat. When a game starts, I will ask for a card at each place.";
  return [h("p", {}, known), faults.map((fault) => h("p", { class: "trouble" }, `✘ ${fault}`))];
}

const TALK = { lively: "Lively", plain: "Plain", quiet: "Quiet: only the verdicts" };

function voiceControls(voice) {
  const send = () => api("voice", { talk: talk.value, volume: Number(volume.value) });
  const talk = h("select", { onchange: send, "data-keep": "talk" }, options(TALK, voice.talk));
  const volume = h("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.05,
    value: voice.volume,
    onchange: send,
    "data-keep": "volume",
  });
  return [labelled("Talk", talk), labelled("Volume", volume)];
}

export function setupScreen() {
  const onKeys = session.state.keys && !session.state.simulated;
  const tried = Object.fromEntries(SEATS.map((seat) => [seat, 0]));
  const keyTests = () =>
    SEATS.map((seat) => ({ button: seat, pin: `Key ${KEYS[seat]}`, presses: tried[seat] }));
  const overlay = slot(h("div", { class: "overlay" }), outlines);
  const notes = slot(h("div"), advice);
  const meter = h("meter", {
    min: -70,
    max: 0,
    high: -3,
    optimum: -20,
    "aria-label": "Microphone level in decibels",
  });
  const voice = slot(h("div", { class: "column" }), voiceControls);
  const channels = h("p", { class: "quiet" });
  const health = slot(h("ul", { class: "health" }), (all) =>
    Object.entries(all).map(([sense, trouble]) =>
      h(
        "li",
        { class: trouble ? "trouble" : "well" },
        h("strong", {}, `${trouble ? "✘" : "✔"} ${capital(sense)}`),
        trouble ?? "Working",
      ),
    ),
  );
  const buttons = slot(h("ul", { class: "tests" }), (all) =>
    all.map(({ button: name, pin, presses }) =>
      h(
        "li",
        {},
        h("strong", {}, seatMark(name), capital(name)),
        h("span", { class: "quiet" }, pin),
        h("span", { class: presses ? "well" : "quiet" }, presses ? `✔ ${presses}` : "Not yet"),
      ),
    ),
  );
  const element = h(
    "div",
    { class: "split" },
    h(
      "div",
      { class: "column" },
      panel(
        "Camera",
        h("div", { class: "viewfinder" }, cameraView(200), overlay),
        notes,
        button("Forget the places", () => api("forget-places", {})),
      ),
      devicesPanel(),
      reportPanel(),
    ),
    h(
      "div",
      { class: "column" },
      panel("Senses", health),
      panel("The box's voice", voice),
      panel("Microphone", meter, channels),
      panel(onKeys ? "Press each key" : "Press each button", buttons),
    ),
  );
  async function poll() {
    const senses = await api("senses");
    if (senses) {
      const { frame_px, places, on_mat, faults } = senses;
      overlay.show({ frame_px, places });
      notes.show({ places, on_mat, faults, trouble: senses.health.camera });
      const { buttons: _, ...withoutButtons } = senses.health;
      health.show(onKeys ? withoutButtons : senses.health);
      buttons.show(onKeys ? keyTests() : senses.buttons);
      voice.show(senses.voice);
      meter.value = senses.level_db ?? -70;
      channels.textContent =
        senses.channels > 2
          ? `${senses.channels} channels: voices can claim.`
          : "Voice claims need an array of three or more.";
    }
    setTimeout(() => element.isConnected && poll(), senses ? 150 : 2000);
  }
  poll();
  function testKey(seat) {
    tried[seat] += 1;
  }
  return { element, update() {}, testKey: onKeys ? testKey : undefined };
}
