import { api, session } from "./api.js";
import { button, confirmed, h, panel, slot } from "./dom.js";
import { inMs, result, seatColour, seatMark, when } from "./marks.js";

const PLOT_MS = 1000;

function leaderboard(players) {
  if (!players.length) return h("p", { class: "quiet" }, "No wins or timed slaps yet.");
  const fastestMs = Math.min(...players.map((player) => player.fastest_ms ?? Infinity));
  const row = (player) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, seatMark(player.seat), player.name),
      h("td", {}, player.games ? `${player.wins} of ${player.games}` : "–"),
      h("td", {}, player.false_snaps),
      h(
        "td",
        { class: player.fastest_ms === fastestMs ? "record" : null },
        player.fastest_ms === fastestMs && "★ ",
        player.fastest_ms ? inMs(player.fastest_ms) : "–",
      ),
    );
  const heads = ["Player", "Wins", "False snaps", "Fastest hand"].map((head) =>
    h("th", { scope: "col" }, head),
  );
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, players.map(row)));
}

function plot(players) {
  const at = (ms) => `${Math.min(100, (ms / PLOT_MS) * 100)}%`;
  const timed = players.filter((player) => player.typical_ms);
  if (!timed.length) return h("p", { class: "quiet" }, "Each slap will be a dot here.");
  const lane = (player) =>
    h(
      "li",
      seatColour(player.seat),
      h("span", { class: "who" }, seatMark(player.seat), player.name),
      h(
        "span",
        { class: "track", "aria-hidden": "true" },
        player.reactions_ms.map((ms) => h("i", { class: "dot", "--at": at(ms) })),
        h("i", { class: "typical", "--at": at(player.typical_ms) }),
      ),
      h("span", { class: "time" }, inMs(player.typical_ms)),
    );
  const ticks = [0, 250, 500, 750, 1000].map((ms) =>
    h("i", { class: "tick", "--at": at(ms) }, h("span", {}, ms)),
  );
  return [
    h(
      "div",
      { class: "timeline plain" },
      h("div", { class: "lines", "aria-hidden": "true" }, ticks),
      h("ol", { "aria-label": "Median reaction times" }, timed.map(lane)),
    ),
    h(
      "p",
      { class: "quiet" },
      "Milliseconds from the card showing. A dot is one slap, and the bar is the median.",
    ),
  ];
}

export function historyScreen() {
  const board = slot(h("div"), leaderboard);
  const times = slot(h("div"), plot);
  const remove = (game) => async () => {
    const sure = await confirmed(`Delete game ${game.number} and its pictures?`, "Delete for good");
    if (sure && (await api(`games/${game.number}`, undefined, { method: "DELETE" }))) load(0);
  };
  const entry = (game) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: `#finish/${game.number}` },
        h("strong", {}, `${game.title}, game ${game.number}`),
        h("span", {}, result(game.winners)),
        h("small", { class: "quiet" }, `${when(game.started)} · ${game.players.join(", ")}`),
      ),
      session.umpire && button("Delete", remove(game), { "aria-label": `Delete game ${game.number}` }),
    );
  const games = slot(h("div"), (page) => [
    h("ul", { class: "past" }, page.games.map(entry)),
    page.unreadable.map((why) => h("p", { class: "trouble" }, why)),
    h(
      "div",
      { class: "choices" },
      page.skip > 0 && button("Newest games", () => load(0)),
      page.next < page.total && button("Older games", () => load(page.next)),
      session.umpire && h("a", { class: "button", href: "/api/races.csv" }, "Export CSV"),
    ),
  ]);
  async function load(skip) {
    const [page, evening] = await Promise.all([api(`games?skip=${skip}`), api("evening")]);
    if (page) games.show({ ...page, skip });
    if (evening) for (const part of [board, times]) part.show(evening.players);
  }
  let seen;
  function update(state) {
    const key = `${state.game?.number} ${state.game?.over}`;
    if (key !== seen) load(0);
    seen = key;
  }
  return {
    update,
    element: h(
      "div",
      { class: "halves" },
      h("div", { class: "column" }, panel("This evening", board), panel("Reaction times", times)),
      panel("Past games", games),
    ),
  };
}
