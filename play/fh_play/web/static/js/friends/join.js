// Where an invitation leads: the table, who is there, and a name to sit down under.

import { api } from "../api.js";
import { fill, h, suited } from "../dom.js";
import { doorway } from "../doorway.js";
import { styledName } from "../words.js";
import { relation, seatRow } from "./players.js";

export const nameField = (value, longest) =>
  h("label", "Your name", h("input", { type: "text", name: "name", value, maxlength: longest, autocomplete: "nickname" }));

export async function showInvitation(code, mount) {
  let table;
  try {
    table = await api.openInvitation(code);
  } catch (error) {
    if (![400, 404].includes(error.status)) throw error;
    const reason = error.status === 404 ? error.message : "This link is cut short. Ask for it again.";
    return mount(doorway("No seat here", h("p", reason), h("div.buttons", h("a.button.primary", { href: "#/" }, "All tables"))));
  }
  const enter = () => location.replace(`#/match/${table.id}`);
  if (table.is_seated) return enter();

  const complaint = h("p.complaint", { role: "alert" });
  async function accept(event) {
    event.preventDefault();
    try {
      await api.acceptInvitation(code, event.target.querySelector("input").value);
      enter();
    } catch (error) {
      fill(complaint, error.message);
    }
  }
  const help = [table.hints ? "Hints" : "No hints", table.take_backs ? "take-backs" : "no take-backs"].join(", ");
  const who = (player, seat) => styledName(player.agent) ?? (table.empty_seats.includes(seat) && "invited");
  const other = (player, seat) => seat > 0 && seatRow(player, [relation(player, seat), who(player, seat)]);
  mount(
    doorway(
      "You are invited",
      h("p.quiet", suited([table.title, ...table.house, help].join(" · "))),
      h("ul.seating", table.players.map(other)),
      h(
        "form.setup",
        { onsubmit: accept },
        nameField(table.name, table.max_name),
        complaint,
        h("div.buttons", h("button.primary", "Take your seat")),
      ),
    ),
  );
  document.querySelector(".doorway input")?.focus({ preventScroll: true });
}
