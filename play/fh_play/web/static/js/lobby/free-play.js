// Any rules and any agents. The server says which there are, and whether a choice of options makes sense.

import { api } from "../api.js";
import { confirmGivingUp, openDialog } from "../dialogs.js";
import { fill, h, iconButton, suited } from "../dom.js";
import { agentName, figure } from "../words.js";
import { sitDown } from "./seating.js";

const SEATS = ["South", "West", "North", "East"];
const USUAL_AGENT = "club";

const select = (name, options, chosen) =>
  h(
    "select",
    { name },
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

export function openFreePlay(lobby, refresh) {
  const game = select(
    "preset",
    lobby.presets.map(({ name, title }) => [name, title]),
  );
  const [seats, options, complaint] = [h("div.fields"), h("div.options"), h("p.complaint", { role: "alert" })];
  const preset = () => lobby.presets[game.selectedIndex];

  function showPreset() {
    const { rules } = preset();
    const agents = lobby.agents.map((name) => [name, name]);
    const chooser = (seat, n) => {
      const kept = form.elements[seat]?.value ?? (n ? USUAL_AGENT : "");
      const role = n === 2 && rules.seats === 4 ? " (partner)" : "";
      return h(
        "label",
        seat + role,
        select(seat, n ? agents : [["", "You"], ...agents.map(([name]) => [name, `Watch ${name}`])], kept),
      );
    };
    fill(seats, SEATS.slice(0, rules.seats).map(chooser));
    fill(
      options,
      Object.entries(lobby.house_options).map(([name, label]) => houseOption(name, label, rules[name])),
    );
    fill(complaint);
  }

  function start(event) {
    event.preventDefault();
    const chosen = [...options.querySelectorAll("input")].map((input) => [
      input.name,
      input.type === "number" ? input.valueAsNumber : input.checked,
    ]);
    const players = [...seats.querySelectorAll("select")].map((seat) => seat.value || null);
    sitDown({ rules: { preset: preset().name, ...Object.fromEntries(chosen) }, players }, (reason) => {
      // The server names options as the command line does; here they go by their labels.
      fill(
        complaint,
        reason.replace(
          /\b(\w+_\w+|^stop|^target|misere)\b/gi,
          (name) => `“${lobby.house_options[name.toLowerCase()] ?? name}”`,
        ),
      );
    });
  }

  const form = h(
    "form.free-play",
    { onsubmit: start, novalidate: true },
    h("label", "Game", game),
    seats,
    h("details", h("summary", "House options"), options),
    h("footer", complaint, h("button.primary", "Deal")),
  );
  game.onchange = showPreset;
  showPreset();
  const waiting = lobby.matches.filter((match) => !match.table);
  openDialog(
    "Free play",
    form,
    waiting.length > 0 && [
      h("h3", "Unfinished matches"),
      h(
        "ul.unfinished",
        waiting.map((match) => unfinished(match, refresh)),
      ),
    ],
  );
}

function houseOption(name, label, usual) {
  const input =
    typeof usual === "boolean"
      ? { type: "checkbox", checked: usual }
      : { type: "number", value: usual, inputmode: "numeric" };
  return h("label", suited(label), h("input", { name, ...input }));
}

function unfinished(match, refresh) {
  const who = match.players.map((player) => agentName(player.agent) ?? "you").join(", ");
  return h(
    "li",
    h(
      "a",
      { href: `#/match/${match.id}` },
      h("b", match.title),
      h("small", `${who} · hand ${match.hand} · ${match.scores.map(figure).join(" to ")}`),
    ),
    iconButton("close", "Give up this match", () => confirmGivingUp(() => api.giveUp(match.id).then(refresh))),
  );
}
