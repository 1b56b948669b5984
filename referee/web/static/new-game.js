import { api } from "./api.js";
import { button, capital, h, panel, slot, toast } from "./dom.js";
import { seatColour, seatMark } from "./marks.js";

const ABOUT = {
  snap: "A pile each. First to claim two matching cards takes both.",
  "middle-pile": "One pile. First to claim a pair takes it.",
  menagerie: "Snap, but shout the animal of whoever made the match.",
  irish: "Count Ace to King. The last hand picks up.",
  slapjack: "First hand on a jack takes the pile.",
  "rat-screw": "Slap pairs and sandwiches, and pay for court cards.",
};
// Each menu: the setting, its label, and its values with the default first.
const MENUS = [
  ["ending", "Ending", { "": "First out wins", "one-more-snap": "Out, then one more snap", "play-to-end": "Play to the end", clock: "Against the clock" }],
  ["claim", "Claim by", { "": "The game's usual way", "button-and-voice": "Button and voice", voice: "Voice alone (needs an array)" }],
  ["clock", "Time limit", { "": "None", 120: "2 minutes", 300: "5 minutes", 600: "10 minutes", 1200: "20 minutes" }],
  ["jokers", "Jokers", { "": "None", 1: "One", 2: "Two" }],
  ["packs", "Packs", { "": "One", 2: "Two" }],
];
const SWITCHES = {
  "always q": "Queens always snap",
  "always j": "Jacks always snap",
  "always joker": "Jokers always snap",
  "pairs off": "Count only: pairs do not snap",
  "sandwich on": "Sandwiches snap",
  "top-bottom on": "Matching the first card snaps",
  "tens on": "Two cards that make ten snap",
  "run on": "Three in a row snap",
  "reverse j": "“Jack” reverses play",
  "restart next": "The next player restarts",
  "silent on": "Count in your heads",
  "strict on": "A wrong call or turn picks up",
  "strict-calls on": "“Snap pool” must be said",
};
const FOR_EVERY_GAME = ["clock", "jokers", "packs"];

function form(choices) {
  let { game } = choices.last;
  let rules = choices.last.rules.map((rule) => rule.toLowerCase());
  const seats = new Set(choices.joined.length > 1 ? choices.joined : choices.seats.slice(0, 2));
  const names = { ...choices.names };
  const applies = (rule) => [...FOR_EVERY_GAME, ...choices.games.find(({ name }) => name === game).settings].includes(rule.split(" ")[0]);
  const valueOf = (name) => rules.find((rule) => rule.startsWith(`${name} `))?.slice(name.length + 1) ?? "";

  function set(name, value) {
    rules = [...rules.filter((rule) => rule !== name && !rule.startsWith(`${name} `)), ...(value === "" ? [] : [`${name} ${value}`.trim()])];
    showOdds();
  }
  const menu = (name, values, attributes) =>
    h("select", { onchange: (event) => set(name, event.target.value), ...attributes }, [["", values[""]], ...Object.entries(values).filter(([value]) => value)].map(([value, label]) => h("option", { value, selected: value === valueOf(name) }, label)));

  const odds = h("p", { class: "odds", "aria-live": "polite" });
  let asked = 0;
  async function showOdds() {
    const ticket = (asked += 1);
    const found = game === "irish" && (await api("odds", { game, rules }));
    if (ticket !== asked) return;
    odds.textContent = found ? `About ${Math.round(found.later_card * 100)}% of cards snap, and a round lasts about ${Math.round(found.mean_round)} cards.` : "";
  }

  const house = slot(h("div"), () => [
    h("div", { class: "fields" }, MENUS.filter(([name]) => applies(name)).map(([name, label, values]) => h("label", { class: "field" }, label, menu(name, values)))),
    h(
      "div",
      { class: "switches" },
      Object.entries(SWITCHES).filter(([rule]) => applies(rule)).map(([rule, label]) =>
        h("label", {}, h("input", { type: "checkbox", checked: rules.includes(rule), onchange: (event) => set(rule, event.target.checked ? " " : "") }), label),
      ),
    ),
  ]);
  const players = slot(h("div", { class: "players" }), () =>
    choices.seats.map((seat) =>
      h(
        "div",
        seatColour(seat),
        h("label", {}, h("input", { type: "checkbox", checked: seats.has(seat), onchange: (event) => (event.target.checked ? seats.add(seat) : seats.delete(seat)) }), seatMark(seat), capital(seat)),
        h("input", { type: "text", maxlength: 40, placeholder: "Name", value: names[seat], "aria-label": `${capital(seat)}'s name`, oninput: (event) => (names[seat] = event.target.value) }),
        game === "menagerie" && menu(`animal ${seat}`, Object.fromEntries([["", "Any animal"], ...choices.animals.map((a) => [a, capital(a)])]), { "aria-label": `${capital(seat)}'s animal` }),
        h("input", { type: "number", min: 0, max: 2000, placeholder: "0 ms", value: valueOf(`handicap ${seat}`), "aria-label": `${capital(seat)}'s handicap in milliseconds`, oninput: (event) => set(`handicap ${seat}`, event.target.value) }),
      ),
    ),
  );
  const games = slot(h("div", { class: "games", role: "radiogroup", "aria-label": "Game" }), () =>
    choices.games.map(({ name, title }) =>
      h("label", {}, h("input", { type: "radio", name: "game", checked: name === game, "data-keep": name, onchange: () => choose({ game: name, rules }) }), h("span", {}, h("strong", {}, title), ABOUT[name])),
    ),
  );
  const title = h("input", { type: "text", maxlength: 40, placeholder: "Name these rules", "aria-label": "A name for these rules" });
  async function save(name, saved) {
    if (!name) return toast("Type a name for these rules first.");
    if (await api("saved-rules", { name, choices: saved })) choices.saved = (await api("choices")).saved;
    return shelf.show(choices.saved);
  }
  const shelf = slot(h("div", { class: "choices" }), (saved) =>
    Object.entries(saved).map(([name, each]) => h("span", { class: "joined" }, button(name, () => choose(each)), button("✘", () => save(name, null), { "aria-label": `Forget ${name}` }))),
  );

  let drawn = 0;
  function choose(chosen) {
    game = chosen.game;
    rules = chosen.rules.map((rule) => rule.toLowerCase());
    drawn += 1;
    for (const part of [games, house, players]) part.show(drawn);
    showOdds();
  }
  async function start(warmUp) {
    if (await api("new-game", { choices: { game, rules }, seats: [...seats], names, warm_up: warmUp })) location.hash = "#table";
  }
  choose({ game, rules });
  shelf.show(choices.saved);
  return [
    h("div", { class: "column" }, panel("Game", games), panel("House rules", house, odds, shelf, h("div", { class: "choices" }, title, button("Save rules", () => save(title.value.trim(), { game, rules }))))),
    h(
      "div",
      { class: "column" },
      panel("Players, names and handicaps", players),
      h("div", { class: "choices" }, button("Start the game", () => start(false), { class: "primary" }), button("Warm up for handicaps", () => start(true))),
    ),
  ];
}

export function newGameScreen() {
  const element = h("div", { class: "halves" });
  api("choices").then((choices) => choices && element.append(...form(choices)));
  return { element, update() {} };
}
