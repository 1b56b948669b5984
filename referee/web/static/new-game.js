import { api, session } from "./api.js";
import { button, capital, confirmed, h, labelled, options, panel, slot } from "./dom.js";
import { forgetDraft, openDraft } from "./draft.js";
import { seatColour, seatMark } from "./marks.js";

const ABOUT = {
  snap: "A pile each. First to claim two matching cards takes both.",
  "middle-pile": "One pile. First to claim a pair takes it.",
  menagerie: "Snap, but shout the animal of whoever made the match.",
  irish: "Count Ace to King. The last hand picks up.",
  slapjack: "First hand on a jack takes the pile.",
  "rat-screw": "Slap pairs and sandwiches, and pay for court cards.",
};
const ENDINGS = {
  "first-out": "First out wins",
  "one-more-snap": "Out, then one more snap",
  "play-to-end": "Play to the end",
  "last-left": "The last one left loses",
  clock: "Against the clock",
};
const CLAIMS = {
  button: "Button",
  "button-and-voice": "Button and voice",
  voice: "Voice alone (needs an array)",
  hands: "Bare hands on the pile",
};
const counts = (least, most) =>
  Object.fromEntries(
    Array.from({ length: most - least + 1 }, (_, n) => [least + n, `${least + n || "None"}`]),
  );
// Each switch: the setting, the value that it stands for, and its label.
const SWITCHES = [
  ["slow", "on", "A gentle pace, for young children"],
  ["camera", "off", "Buttons alone: put the camera aside"],
  ["always", "q", "Queens always snap"],
  ["always", "j", "Jacks always snap"],
  ["always", "joker", "Jokers always snap"],
  ["pairs", "off", "Count only: pairs do not snap"],
  ["sandwich", "on", "Sandwiches snap"],
  ["top-bottom", "on", "Matching the first card snaps"],
  ["tens", "on", "Two cards that make ten snap"],
  ["run", "on", "Three in a row snap"],
  ["marriage", "on", "A king and a queen snap"],
  ["reverse", "j", "“Jack” reverses play"],
  ["restart", "next", "The next player restarts"],
  ["silent", "on", "Count in your heads"],
  ["strict", "on", "A wrong call or turn picks up"],
  ["flinches", "off", "With bare hands, never ask about flinches"],
  ["strict-calls", "on", "“Snap pool” must be said"],
];
const LISTS = ["always", "reverse", "little"];
const WITH_A_FIELD = ["ending", "claim", "clock", "pack", "jokers", "packs", "handicap"];

/** Controls are drawn once for each game, and afterwards only told what is in force, so typing is never disturbed. */
function form(draft) {
  let fields = [];
  function field(name, element, show) {
    element.dataset.field = name;
    fields.push(() => show(element));
    return element;
  }
  const unlessTyping = (text) => (input) => {
    if (input !== document.activeElement) input.value = text();
  };

  const mistake = h("p", { class: "mistake", role: "alert" });
  function onRefusal({ detail, field: name }) {
    const control = name && document.querySelector(`[data-field="${CSS.escape(name)}"]`);
    mistake.textContent = detail;
    control?.setAttribute("aria-invalid", "true");
  }
  function clearMistake() {
    mistake.textContent = "";
    for (const control of document.querySelectorAll("[aria-invalid]"))
      control.removeAttribute("aria-invalid");
  }
  function showInForce() {
    for (const show of fields) show();
    inForce.show(draft.inForce.words);
    const found = draft.inForce.odds;
    odds.textContent = found
      ? `About ${Math.round(found.later_card * 100)}% of cards snap, and a round lasts about ${Math.round(found.mean_round)} cards.`
      : "";
  }
  async function set(name, value) {
    draft.set(name, value);
    clearMistake();
    if (await draft.check(onRefusal)) showInForce();
  }

  const menu = (name, labels, attributes) =>
    field(
      name,
      h("select", { onchange: (event) => set(name, event.target.value), ...attributes }, options(labels)),
      (select) => {
        select.value = draft.value(name);
      },
    );

  function timeLimit() {
    function oninput({ target }) {
      // With a time limit and no ending of its own, a game is played against the clock.
      if (draft.applies("ending")) draft.set("ending", draft.value("ending"));
      set("clock", target.value && Math.round(Number(target.value) * 60));
    }
    const show = unlessTyping(() => draft.value("clock") && Number((draft.value("clock") / 60).toFixed(2)));
    return field(
      "clock",
      h("input", {
        type: "number",
        min: 0,
        step: "any",
        placeholder: "None",
        oninput,
        onblur: ({ target }) => mistake.textContent || show(target),
      }),
      show,
    );
  }

  function tickBox([name, value, label], attributes) {
    const values = () => draft.value(name).split(" ");
    function onchange({ target }) {
      const others = LISTS.includes(name) ? values().filter((each) => each !== value && each !== "off") : [];
      set(name, [...others, ...(target.checked ? [value] : [])].join(" "));
    }
    return h(
      "label",
      {},
      field(name, h("input", { type: "checkbox", onchange, ...attributes }), (box) => {
        box.checked = values().includes(value);
      }),
      label,
    );
  }

  const packsToChoose = () => ({
    "": "An ordinary pack",
    ...(!draft.kind.needs_ranks && { pictures: "Picture cards" }),
    ...Object.fromEntries(draft.choices.packs.map((name) => [name, name])),
  });

  const houseRules = () => [
    h(
      "div",
      { class: "fields" },
      draft.applies("ending") && labelled("Ending", menu("ending", ENDINGS)),
      draft.applies("claim") &&
        labelled(
          "Claim by",
          menu("claim", Object.fromEntries(draft.kind.claims.map((way) => [way, CLAIMS[way]]))),
        ),
      labelled("Time limit in minutes", timeLimit()),
      labelled("Cards", menu("pack", packsToChoose())),
      labelled("Jokers", menu("jokers", counts(0, 8))),
      labelled("Packs", menu("packs", counts(1, 4))),
    ),
    h(
      "div",
      { class: "switches" },
      SWITCHES.filter(([name]) => draft.applies(name)).map((each) => tickBox(each)),
    ),
  ];

  function player(seat) {
    const whose = `${capital(seat)}'s`;
    function sit(seated) {
      draft.seats[seated ? "add" : "delete"](seat);
      draft.changed = true;
      box.checked = seated;
      clearMistake();
    }
    function onName({ target }) {
      draft.names[seat] = target.value;
      sit(draft.seats.has(seat) || target.value.trim() !== "");
    }
    const box = h("input", {
      type: "checkbox",
      checked: draft.seats.has(seat),
      onchange: () => sit(box.checked),
    });
    const animals = Object.fromEntries([
      ["", "Any animal"],
      ...draft.choices.animals.map((animal) => [animal, capital(animal)]),
    ]);
    const handicap = h("input", {
      type: "number",
      min: 0,
      max: 2000,
      placeholder: "0 ms",
      "aria-label": `${whose} handicap in milliseconds`,
      oninput: (event) => set(`handicap ${seat}`, event.target.value),
    });
    return h(
      "div",
      seatColour(seat),
      h("label", {}, box, seatMark(seat), capital(seat)),
      h("input", {
        type: "text",
        maxlength: 40,
        placeholder: "Name",
        value: draft.names[seat],
        "aria-label": `${whose} name`,
        "data-field": `name ${seat}`,
        oninput: onName,
      }),
      field(
        `handicap ${seat}`,
        handicap,
        unlessTyping(() => Number(draft.value(`handicap ${seat}`)) || ""),
      ),
      tickBox(["little", seat, "Little one"], { "aria-label": `${capital(seat)} is a little one` }),
      draft.applies("animal") && menu(`animal ${seat}`, animals, { "aria-label": `${whose} animal` }),
    );
  }

  const odds = h("p", { class: "odds", "aria-live": "polite" });
  const inForce = slot(h("ul", { class: "rules", "aria-label": "Rules in force" }), (words) =>
    Object.entries(words).map(([name, text]) =>
      h(
        "li",
        {},
        text,
        !WITH_A_FIELD.includes(name.split(" ")[0]) &&
          button("✘", () => set(name, ""), { "aria-label": `Turn off: ${text}` }),
      ),
    ),
  );
  const house = slot(h("div"), houseRules);
  const players = slot(h("div", { class: "players" }), () => draft.choices.seats.map(player));
  const games = slot(h("div", { class: "games", role: "radiogroup", "aria-label": "Game" }), () =>
    draft.choices.games.map(({ name, title }) =>
      h(
        "label",
        {},
        h("input", {
          type: "radio",
          name: "game",
          checked: name === draft.game,
          "data-keep": name,
          onchange: () => choose({ game: name, rules: draft.rules }),
        }),
        h("span", {}, h("strong", {}, title), ABOUT[name]),
      ),
    ),
  );

  const title = h("input", {
    type: "text",
    maxlength: 40,
    placeholder: "Name these rules",
    "aria-label": "A name for these rules",
    "data-field": "title",
  });
  async function store(name, choices) {
    if (await api("saved-rules", { name, choices }, { onRefusal }))
      draft.choices = (await api("choices")) ?? draft.choices;
    shelf.show(draft.choices.saved);
  }
  async function save() {
    const name = title.value.trim();
    clearMistake();
    if (!name) onRefusal({ detail: "Name these rules: type a name first.", field: "title" });
    else if (
      !Object.hasOwn(draft.choices.saved, name) ||
      (await confirmed(`Replace the rules saved as “${name}”?`, "Replace them"))
    )
      store(name, draft.chosen);
  }
  const forget = (name) => async () =>
    (await confirmed(`Delete the rules saved as “${name}”?`, "Delete them")) && store(name, null);
  const shelf = slot(h("div", { class: "choices" }), (saved) =>
    Object.entries(saved).map(([name, each]) =>
      h(
        "span",
        { class: "joined" },
        button(name, () => choose(each)),
        button("✘", forget(name), { "aria-label": `Forget ${name}` }),
      ),
    ),
  );

  let drawn = 0;
  function draw() {
    drawn += 1;
    fields = [];
    for (const part of [games, house, players]) part.show(drawn);
    if (draft.inForce) showInForce();
  }
  async function choose(chosen) {
    draft.use(chosen);
    draft.changed = true;
    clearMistake();
    await draft.check(onRefusal);
    draw();
  }
  const start = (how) => async () => {
    const { game } = session.state;
    clearMistake();
    if (
      game &&
      !game.over &&
      !(await confirmed(`Give up the game of ${game.title} that is being played?`, "Give it up"))
    )
      return;
    if (
      await api(
        "new-game",
        { choices: draft.chosen, seats: [...draft.seats], names: draft.names, ...how },
        { onRefusal },
      )
    ) {
      forgetDraft();
      location.hash = "#table";
    }
  };
  draft.check(onRefusal).then(draw);
  shelf.show(draft.choices.saved);
  return [
    h(
      "div",
      { class: "column" },
      panel("Game", games),
      panel(
        "House rules",
        house,
        inForce,
        odds,
        shelf,
        h("div", { class: "choices" }, title, button("Save rules", save)),
      ),
    ),
    h(
      "div",
      { class: "column" },
      panel("Players, names and handicaps", players),
      h(
        "div",
        { class: "choices" },
        button("Start the game", start({}), { class: "primary" }),
        button("Teach us first", start({ lesson: true })),
        button("Warm up for handicaps", start({ warm_up: true })),
        h("a", { class: "button", href: "card.html", target: "_blank" }, "Card to print"),
      ),
    ),
    mistake,
  ];
}

export function newGameScreen() {
  const element = h("div", { class: "halves" });
  openDraft().then((draft) => draft && element.append(...form(draft)));
  return { element, update() {} };
}
