// A game that is being set up. It is kept while other screens are visited, until it is started.
// The box works out what its rules come to, the settings' own included, and the form shows only that.
import { api } from "./api.js";

const FOR_EVERY_GAME = ["clock", "jokers", "packs", "slow", "camera", "little"];
let kept;

class Draft {
  constructor(choices) {
    this.choices = choices;
    this.seats = new Set(choices.joined.length > 1 ? choices.joined : choices.seats.slice(0, 2));
    this.names = { ...choices.names };
    this.asked = 0;
    this.use(choices.last);
  }

  use({ game, rules }) {
    this.game = game;
    this.rules = rules.map((rule) => rule.toLowerCase().replaceAll("_", "-"));
  }

  get chosen() {
    return { game: this.game, rules: this.rules };
  }

  get kind() {
    return this.choices.games.find(({ name }) => name === this.game);
  }

  applies(name) {
    return [...FOR_EVERY_GAME, ...this.kind.settings].includes(name);
  }

  value(name) {
    return this.inForce.values[name] ?? "";
  }

  /** A setting is first put back to its default, so that this takes the place of any from elsewhere. */
  set(name, value) {
    const others = this.rules.filter((rule) => !rule.startsWith(`${name} `));
    this.rules = [...others, `${name} default`, ...(value === "" ? [] : [`${name} ${value}`])];
    this.inForce.values[name] = `${value}`; // The next change may come before the box has answered.
    this.changed = true;
  }

  /** False if the box refused the rules, or if they have been changed again meanwhile. */
  async check(onRefusal) {
    this.asked += 1;
    const ticket = this.asked;
    const inForce = await api("in-force", this.chosen, { onRefusal });
    if (!inForce || ticket !== this.asked) return false;
    this.inForce = inForce;
    return true;
  }
}

export async function openDraft() {
  const choices = await api("choices");
  if (choices && kept?.changed) kept.choices = choices;
  else kept = choices && new Draft(choices);
  return kept;
}

export function forgetDraft() {
  kept = undefined;
}
