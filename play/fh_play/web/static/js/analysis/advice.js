// The coach's advice on a position: its choice, the best moves with their estimates, and each bid's chance.

import { h, suited } from "../dom.js";
import { SUITS, listed, percent, sentence, signed, written } from "../words.js";

const STRAINS = [...Object.keys(SUITS), "NT"];
const COLUMNS =
  "Points are what the hand is then worth to your side, allowing for the score, and the advice is the top row. " +
  "Behind is how far a move trails it, with its 95% margin of error; a lead within luck counts as 0. " +
  "Contract makes is how often it is then made. In the auction, that is for the bid then standing, if it wins.";

export function adviceOn({ choice, reason, options, chances, notices }) {
  const [best] = options;
  const row = (option) => [
    suited(listed(option.moves)),
    signed(Math.round(option.points)),
    option === best ? "" : `${Math.round(best.points - option.points)} ± ${Math.round(option.error)}`,
    option.chance === null ? "" : percent(option.chance),
  ];
  return [
    h("h2", suited(`The coach chooses ${listed(choice)}`)),
    h("p", suited(sentence(reason))),
    notices.map((notice) => h("p.quiet", notice)),
    table(["Move", "Points", "Behind", "Contract makes"], options.map(row)),
    h("p.quiet", COLUMNS),
    Object.keys(chances).length > 0 && bidChances(chances),
  ];
}

function bidChances(chances) {
  const chance = (bid) => (bid in chances ? percent(chances[bid]) : "");
  const rows = [6, 7, 8, 9, 10].map((level) => [level, ...STRAINS.map((strain) => chance(level + strain))]);
  const miseres = ["MIS", "OMIS"].filter(chance).map((bid) => `${written(bid)} ${chance(bid)}`);
  return [
    h("h3", "The chance of making each bid, if it wins the auction"),
    table(
      ["Tricks", ...STRAINS.map((strain) => suited(SUITS[strain]?.sign ?? strain))],
      rows.filter((row) => row.slice(1).some(Boolean)),
    ),
    h("p", miseres.join(" · ")),
  ];
}

function table(headings, rows) {
  const line = (tag, cells) =>
    h(
      "tr",
      cells.map((cell) => h(tag, cell)),
    );
  return h(
    "table.sheet",
    h("thead", line("th", headings)),
    h(
      "tbody",
      rows.map((cells) => line("td", cells)),
    ),
  );
}
