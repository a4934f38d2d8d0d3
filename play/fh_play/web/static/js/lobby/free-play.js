// Any rules and any agents, and on a shared server friends too.

import { openDialog } from "../dialogs.js";
import { fill, h, iconButton, select, suited } from "../dom.js";
import { rescueFocus } from "../focus.js";
import { nameField } from "../friends/join.js";
import { confirmGivingUp, description } from "../giving-up.js";
import { recall, remember } from "../memory.js";
import { rulesChooser } from "../rules-chooser.js";
import { SEATS, styledName } from "../words.js";
import { sitDown } from "./seating.js";

const USUAL_AGENT = "sociable-club";
const FRIEND = "/friend"; // No agent's name holds a slash.

export function openFreePlay(lobby, refresh) {
  const waiting = lobby.matches.filter((match) => !match.table);
  openDialog(
    "Free play",
    form(lobby),
    h(
      "section.unfinished",
      h("h3", "Unfinished matches"),
      h(
        "ul",
        waiting.map((match) => unfinished(match, refresh)),
      ),
    ),
  );
}

function form(lobby) {
  const chosen = recall("free play") ?? { seats: {}, house: {} };
  const seats = h("div.fields", { oninput: noteSeat });
  const help = (name, label) => h("label", label, h("input", { type: "checkbox", name, checked: chosen[name] }));
  const company =
    lobby.visitor &&
    h(
      "div.company",
      { oninput: noteCompany },
      nameField(chosen.name ?? lobby.visitor.name, lobby.visitor.max_name),
      h("div.options", help("hints", "Allow hints"), help("take_backs", "Allow take-backs")),
    );
  const submit = h("button.primary");
  const complaint = h("p.complaint", { role: "alert" });
  const chooser = rulesChooser(lobby, chosen, () => {
    keep();
    drawSeats();
  });

  function keep() {
    remember("free play", chosen);
    fill(complaint);
  }

  function seatField(seat, n) {
    const agents = lobby.agents.map((name) => [name, n ? styledName(name) : `Watch ${styledName(name)}`]);
    const people = n === 0 ? [["", "You"]] : lobby.visitor ? [[FRIEND, "A friend"]] : [];
    const options = [...people, ...agents];
    const isOffered = options.some(([value]) => value === chosen.seats[seat]);
    const kept = isOffered ? chosen.seats[seat] : n ? USUAL_AGENT : "";
    const role = n === 2 && chooser.seats() === 4 ? " (partner)" : "";
    return h("label", seat + role, select(seat, options, kept));
  }

  function drawSeats() {
    fill(seats, SEATS.slice(0, chooser.seats()).map(seatField));
    suitCompany();
  }

  const choices = () => [...seats.querySelectorAll("select")].map((seat) => seat.value);

  function suitCompany() {
    const hasFriends = choices().includes(FRIEND);
    if (company) company.hidden = !hasFriends;
    fill(submit, hasFriends ? "Invite" : "Deal");
  }

  function noteCompany({ target }) {
    chosen[target.name] = target.type === "checkbox" ? target.checked : target.value;
    keep();
  }

  function noteSeat({ target }) {
    chosen.seats[target.name] = target.value;
    keep();
    suitCompany();
  }

  function start(event) {
    event.preventDefault();
    const players = choices().map((choice) => (["", FRIEND].includes(choice) ? null : choice));
    const setup = { rules: chooser.rules(), players };
    if (choices().includes(FRIEND)) {
      if (players[0]) return fill(complaint, "To play with friends, take South's seat yourself.");
      const name = company.querySelector("[name=name]").value;
      Object.assign(setup, { name, hints: Boolean(chosen.hints), take_backs: Boolean(chosen.take_backs) });
    }
    sitDown(setup, ({ message }) => fill(complaint, suited(message)));
  }

  drawSeats();
  return h(
    "form.setup.free-play",
    { onsubmit: start, novalidate: true },
    chooser.game,
    seats,
    company && h("p.quiet.tip", "To play with people, choose “A friend” for any seat."),
    company,
    chooser.house,
    h("footer", complaint, submit),
  );
}

function unfinished(match, refresh) {
  const forget = () => {
    row.remove();
    rescueFocus();
    refresh();
  };
  const row = h(
    "li",
    h("a.description", { href: `#/match/${match.id}` }, description(match)),
    iconButton("close", match.among_friends ? "Leave this match" : "Give up this match", () => confirmGivingUp(match, forget)),
  );
  return row;
}
