// The leader's screen: setting a party up, and running it.
import { api, session } from "./api.js";
import { ask, button, confirmed, h, labelled, options, panel, slot, typed } from "./dom.js";
import { inMinutes, seatMark } from "./marks.js";

const STYLES = { heats: "Heats and a final", teams: "Teams", "winner-stays": "Winner stays on" };

const link = (href, words) => h("a", { class: "button", href, target: "_blank" }, words);
const csvLink = () => h("a", { class: "button", href: "/api/party/results.csv" }, "Export results");
const select = (labels, chosen) => h("select", {}, options(labels, chosen));

function setUpForm({ people: { roster, last }, choices }, reload) {
  const names = h(
    "textarea",
    { rows: 9, "aria-label": "Names", placeholder: "One on each line, or with commas" },
    roster.join("\n"),
  );
  const minutes = h("input", {
    type: "number",
    min: 5,
    max: 240,
    required: true,
    value: last?.minutes ?? 30,
  });
  const seats = h("input", { type: "number", min: 2, max: 8, required: true, value: last?.seats ?? 4 });
  const style = select(STYLES, last?.style);
  const games = {
    ...Object.fromEntries(choices.games.map(({ name, title }) => [name, [title, { game: name, rules: [] }]])),
    ...Object.fromEntries(
      Object.entries(choices.saved).map(([name, saved]) => [`saved ${name}`, [name, saved]]),
    ),
    "last rules": ["The last game's rules", choices.last],
  };
  const game = select(
    Object.fromEntries(Object.entries(games).map(([key, [label]]) => [key, label])),
    "irish",
  );
  const forfeits = h(
    "textarea",
    { rows: 3, "aria-label": "Forfeits", placeholder: "Leave empty for no wheel" },
    last?.forfeits.join("\n"),
  );

  function onsubmit(event) {
    event.preventDefault();
    api("party/new", {
      names: names.value,
      minutes: minutes.value,
      seats: seats.value,
      style: style.value,
      choices: games[game.value][1],
      forfeits: forfeits.value.split("\n").filter((line) => line.trim()),
    });
  }
  const wipe = async () =>
    (await confirmed("Wipe the names and results of every party?", "Wipe them")) &&
    (await api("party/people", undefined, { method: "DELETE" })) &&
    reload();

  return h(
    "form",
    { class: "halves", onsubmit },
    panel(
      "Who is here?",
      names,
      h("p", { class: "quiet" }, "Others can join from their phones in the next step."),
    ),
    panel(
      "The party",
      labelled("Minutes", minutes),
      labelled("Seats", seats),
      labelled("Style", style),
      labelled("Game", game),
      labelled("Forfeits", forfeits),
      h(
        "div",
        { class: "choices" },
        h("button", { class: "primary" }, "Open the party"),
        last?.has_results && csvLink(),
        last && button("Wipe the names", wipe),
      ),
    ),
  );
}

const players = (game) =>
  game.players.length
    ? game.players.map(({ seat, name }, place) =>
        h("span", {}, seatMark(seat), name, game.places?.[place] && ` (${game.places[place]})`),
      )
    : h("span", {}, "The best so far");

async function swap({ up, standings }) {
  const pick = (question, people) =>
    ask(question, (answer) =>
      h(
        "div",
        { class: "choices" },
        people.map((each) => button(each.name, () => answer(each))),
      ),
    );
  const out = await pick("Who gives up their seat?", up.players);
  const comesIn =
    out &&
    (await pick(
      "Who takes it?",
      standings.filter(({ who }) => who !== out.who),
    ));
  if (comesIn) api("party/swap", { out: out.who, comes_in: comesIn.who });
}

async function correctResult(game, number) {
  const places = await ask("What was each player's place?", (answer) => {
    const fields = game.players.map((_, place) =>
      h("input", {
        type: "number",
        min: 1,
        max: game.players.length,
        required: true,
        value: game.places[place],
      }),
    );
    function onsubmit(event) {
      event.preventDefault();
      answer(fields.map((each) => Number(each.value)));
    }
    const rows = game.players.map(({ name }, place) =>
      h("label", { class: "field count-field" }, name, fields[place]),
    );
    return h("form", { onsubmit }, rows, h("button", { class: "primary" }, "Use these places"));
  });
  if (places) api("party/result", { game: number, places });
}

function nowPanel({ party, phase, begun }) {
  const sure = (question, yes, path) => async () =>
    (await confirmed(question, yes)) && api(`party/${path}`, {});
  const waiting = phase === "check-in";
  const winners = (party.teams.length ? party.teams : party.standings).filter(({ place }) => place === 1);
  const heading = {
    gathering: `${party.standings.length} people, ${party.minutes} minutes, ${party.later.length} games`,
    podium: `The party is over. First: ${winners.map(({ name }) => name).join(" and ")}.`,
    playing: `${party.up?.stage === "final" ? "The final" : `Game ${party.played.length + 1}`}: ${waiting ? "checking in" : "playing"}`,
  }[party.stage];
  return [
    h("h3", {}, heading),
    party.up && h("p", { class: "line-up" }, players(party.up)),
    h(
      "div",
      { class: "choices" },
      party.stage === "gathering" &&
        button("Start the party", () => api("party/begin", {}), { class: "primary" }),
      waiting && button("Start now", () => api("reply", { answer: "no" }), { class: "primary" }),
      begun && h("a", { class: "button primary", href: "#table" }, "Umpire this game"),
      waiting && button("Swap a player", () => swap(party)),
      party.up && button("Skip", sure("Skip this game? Nobody scores.", "Skip it", "skip")),
      (begun || party.played.length > 0) &&
        button(
          begun ? "Start it again" : "Replay the last game",
          sure("Throw that game's result away?", "Play it again", "replay"),
        ),
      party.up &&
        party.played.length > 0 &&
        button("Finish now", sure("Go to the podium now?", "To the podium", "finish")),
      link("screen.html", "Big screen"),
      party.played.length > 0 && csvLink(),
      button("End the party", sure("End the party? Its results are kept.", "End it", "end")),
    ),
  ];
}

function peoplePanel({ standings, waiting }) {
  const change = (who, what) => api("party/person", { who, ...what });
  const rename = (who, old) => async () => {
    const name = await typed("A new name", { value: old, maxlength: 40 });
    if (name) change(who, { name });
  };
  const remove = (who, name) => async () =>
    (await confirmed(`Has ${name} left?`, "Yes, remove them")) && change(who, { remove: true });
  async function add() {
    const names = await typed("Who has come?", {});
    if (names) api("party/add", { names });
  }
  const row = (words, ...controls) => h("li", {}, h("span", {}, words), controls);
  return [
    h(
      "ul",
      { class: "people" },
      waiting.map(({ who, name }) =>
        row(
          `${name} wants to join`,
          button("Let in", () => change(who, { let_in: true }), {
            class: "primary",
            "aria-label": `Let ${name} in`,
          }),
          button("Rename", rename(who, name)),
          button("Refuse", () => change(who, { remove: true })),
        ),
      ),
      standings.map(({ who, name, team, games, average }) =>
        row(
          [name, team && ` (${team})`, games > 0 && h("small", { class: "quiet" }, ` ${average} a game`)],
          button("Rename", rename(who, name), { "aria-label": `Rename ${name}` }),
          button("Remove", remove(who, name), { "aria-label": `Remove ${name}` }),
        ),
      ),
    ),
    button("Add a latecomer", add),
  ];
}

const gamesPanel = ({ played, later }) =>
  h(
    "ol",
    { class: "people" },
    played.map((game, number) =>
      h(
        "li",
        {},
        h("p", { class: "line-up" }, `${number + 1}.`, players(game), !game.places.length && "Skipped"),
        button("Correct", () => correctResult(game, number), { "aria-label": `Correct game ${number + 1}` }),
      ),
    ),
    later.map((game) =>
      h(
        "li",
        { class: "quiet" },
        h("p", { class: "line-up" }, game.stage === "final" && "Final:", players(game)),
        h("small", {}, `${inMinutes(game.clock_s)} long`),
      ),
    ),
  );

export function partyScreen() {
  const element = h("div");
  const form = slot(h("div"), (data) => setUpForm(data, load));
  const [now, people, games] = [nowPanel, peoplePanel, gamesPanel].map((draw) =>
    slot(h("div", { class: "column" }), draw),
  );
  const running = h(
    "div",
    { class: "halves" },
    h("div", { class: "column" }, panel("Now", now), panel("People", people)),
    panel("Games", games),
  );

  async function load() {
    const [found, choices] = await Promise.all([api("party/people"), !session.state.party && api("choices")]);
    const { party } = session.state;
    if (found && party) people.show({ standings: party.standings, waiting: found.waiting });
    else if (found && choices) form.show({ people: found, choices });
  }

  let seen;
  function update({ party, phase, game }) {
    const wanted = party ? running : form;
    if (wanted.parentNode !== element) element.replaceChildren(wanted);
    if (party) {
      now.show({ party: { ...party, checked_in: null }, phase, begun: Boolean(game) });
      games.show({ played: party.played, later: party.later });
    }
    const key = JSON.stringify(party && [party.waiting, party.standings]);
    if (key !== seen || party?.waiting) load();
    seen = key;
  }

  return { element, update };
}
