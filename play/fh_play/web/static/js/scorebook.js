// The person's record across matches, beside the expert's on the same deals.

import { api } from "./api.js";
import { complain, openDialog, refill } from "./dialogs.js";
import { h } from "./dom.js";
import { downloadLink } from "./download.js";
import { counted, inAList, percent, signed, styledName } from "./words.js";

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

const rounded = (n) => signed(Math.round(n));
const margin = ({ error }) => (error === null ? "" : ` ± ${Math.round(error)}`);
const contracts = ([made, played]) => (played ? `${made} of ${played} (${percent(made / played)})` : "None played");

function standing({ agent, hands, matches, compared, lead, yours, experts, earlier, line_ups, damage }) {
  const notices = damage.map((notice) => h("p.trouble", notice));
  if (!hands) return [notices, h("p.quiet", `Finish a hand, and see here how you compare with ${agent} in your seat.`)];
  return [
    notices,
    compared > 0 &&
      h(
        "p.lead",
        h("b", rounded(lead.mean), h("small", margin(lead))),
        `points a hand against ${agent}, on the same ${compared === 1 ? "deal" : `${compared} deals`}`,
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
      h("dd", `${hands} in ${counted(matches, "match", "matches")}`),
      h("dt", "Your contracts made"),
      h("dd", contracts(yours)),
      h("dt", `Made by ${agent}`),
      h("dd", contracts(experts), compared < hands && `, in ${counted(compared, "hand")}`),
    ),
    earlier.map(earlierStanding),
    h("details.line-ups", h("summary", "Who you played"), h("ul", line_ups.map(lineUp))),
    h("div.buttons", downloadLink(api.scorebookAddress, "a.button", "Download the hands")),
  ];
}

/** An earlier expert is another yardstick, so its hands are added up apart. */
function earlierStanding({ agent, compared, lead, experts: [made, played] }) {
  return h(
    "p.quiet.earlier",
    `Against ${agent}, which played ${compared} of your deals: ${rounded(lead.mean)}${margin(lead)} points a hand.`,
    played > 0 && ` It made ${made} of ${counted(played, "contract")}.`,
  );
}

function lineUp({ agents, hands }) {
  const names = agents.map(styledName);
  const partner = names.length === 3 ? `with ${names[1]}, ` : "";
  const opponents = inAList(new Set([names[0], names.at(-1)]));
  return h("li", `${counted(hands, "hand")} ${partner}against ${opponents}`);
}
