// The person's record across matches, beside the expert's on the same deals.

import { api } from "./api.js";
import { complain, openDialog, refill } from "./dialogs.js";
import { h } from "./dom.js";
import { downloadLink } from "./download.js";
import { counted, percent, signed } from "./words.js";

export async function openScorebook() {
  const dialog = openDialog("Scorebook", h("p.quiet", "Adding it up…"));
  try {
    refill(dialog, standing(await api.scorebook()));
  } catch (error) {
    if (!dialog.open) return;
    refill(dialog, h("div.buttons", h("button", { onclick: openScorebook }, "Try again")));
    complain(error);
  }
}

function standing({ agent, hands, matches, compared, lead, yours, experts, damage }) {
  const notices = damage.map((notice) => h("p.trouble", notice));
  if (!hands) return [notices, h("p.quiet", `Finish a hand, and see here how you compare with ${agent} in your seat.`)];
  const contracts = ([made, played]) => (played ? `${made} of ${played} (${percent(made / played)})` : "None played");
  const rounded = (n) => signed(Math.round(n));
  return [
    notices,
    compared > 0 &&
      h(
        "p.lead",
        h("b", rounded(lead.mean), lead.error !== null && h("small", ` ± ${Math.round(lead.error)}`)),
        `points a hand against ${agent}, on the same deals`,
      ),
    h(
      "p.quiet",
      lead.error === null
        ? "It is too soon to say how much of this is luck."
        : `The 95% interval runs from ${rounded(lead.low)} to ${rounded(lead.high)}, and narrows as you play.`,
    ),
    h(
      "dl",
      h("dt", "Hands"),
      h("dd", `${hands} in ${counted(matches, "match", "matches")}`, compared < hands && `, ${compared} compared`),
      h("dt", "Your contracts made"),
      h("dd", contracts(yours)),
      h("dt", `By ${agent} in your seat`),
      h("dd", contracts(experts)),
    ),
    h("div.buttons", downloadLink(api.scorebookAddress, "a.button", "Download the hands")),
  ];
}
