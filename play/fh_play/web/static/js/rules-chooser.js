// A game and its house options. The server says which there are, and whether a choice of them makes sense.

import { fill, h, select, suited } from "./dom.js";

/**
 * `chosen` holds only what the person has changed, so that it outlasts a change of game. It is changed in place, and
 * then `changed` is told which part.
 */
export function rulesChooser(lobby, chosen, changed) {
  const game = select(
    "preset",
    lobby.presets.map(({ name, title }) => [name, title]),
    chosen.preset,
  );
  const [options, summary] = [h("div.options", { oninput: noteOption }), h("summary")];
  const preset = () => lobby.presets[game.selectedIndex];
  const changes = () => Object.entries(chosen.house).filter(([name, value]) => value !== preset().rules[name]);

  function houseOption([name, label]) {
    const range = lobby.house_ranges[name];
    const value = name in chosen.house ? chosen.house[name] : preset().rules[name];
    const input = range
      ? { type: "number", value, inputmode: "numeric", ...range }
      : { type: "checkbox", checked: value };
    return h("label", suited(label), h("input", { name, ...input }));
  }

  function draw() {
    fill(options, Object.entries(lobby.house_options).map(houseOption));
    sumUp();
  }

  function sumUp() {
    fill(summary, "House options", changes().length > 0 && ` (${changes().length} changed)`);
  }

  function noteOption({ target }) {
    chosen.house[target.name] = target.type === "number" ? target.valueAsNumber : target.checked;
    if (chosen.house[target.name] === preset().rules[target.name]) delete chosen.house[target.name];
    sumUp();
    changed("house options");
  }

  function choose(choice) {
    Object.assign(chosen, choice);
    draw();
    changed(choice.preset ? "game" : "house options");
  }

  draw();
  const reset = h("button", { type: "button", onclick: () => choose({ house: {} }) }, "Use the usual rules");
  return {
    game: h("label", { oninput: () => choose({ preset: game.value }) }, "Game", game),
    house: h("details", summary, options, reset),
    title: () => preset().title,
    seats: () => preset().rules.seats,
    rules: () => ({ preset: preset().name, ...Object.fromEntries(changes()) }),
  };
}
