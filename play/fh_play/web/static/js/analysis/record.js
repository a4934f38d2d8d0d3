// Opening or pasting records, and choosing the hand and the seat to review.

import { api } from "../api.js";
import { toast } from "../dialogs.js";
import { announce, fill, h, suited } from "../dom.js";
import { recall, remember } from "../memory.js";
import { Review } from "../table/review.js";
import { counted, styledName } from "../words.js";

let opened = recall("records");
let subject = recall("record in review");

export function recordOpener({ max_upload }) {
  const [found, complaint] = [h("section.found"), h("p.complaint", { role: "alert" })];
  const pasted = h("textarea", { rows: 5, spellcheck: "false", placeholder: '[Deal "S:…"]' });
  const limit = `${max_upload / 1e6} MB`;

  async function open(content) {
    fill(complaint);
    fill(found); // Or, if this fails, the last record would pass for it.
    remember("records", (opened = null));
    remember("record in review", (subject = null));
    try {
      if (content.size > max_upload) throw new Error(`That is over the limit of ${limit}. fh review reads any length.`);
      remember("records", (opened = await api.openRecords(content)));
    } catch (error) {
      return fill(complaint, suited(error.message));
    }
    fill(found, listing(opened));
    announce(`${counted(opened.hands.length, "hand")} found.`);
    found.querySelector("button").focus();
  }

  async function openFile({ target }) {
    if (target.files.length) await open(target.files[0]);
    target.value = ""; // So that the same file, once mended, can be chosen again.
  }

  if (opened) fill(found, listing(opened));
  return h(
    "div.setup",
    h(
      "p.quiet",
      `Step through a hand from this game's own records, or from Trickster's PBN or PTN, of up to ${limit}.`,
    ),
    h("label", "Open a file", h("input", { type: "file", onchange: openFile, "data-home": true })),
    h("label", "Or paste it", pasted),
    h("div.buttons", h("button.primary", { onclick: () => open(new Blob([pasted.value])) }, "Read it")),
    complaint,
    found,
  );
}

function listing({ hands, notices }) {
  const row = ({ record, headline, seats, game }, n) => {
    const review = (seat) => () => {
      const isAnother = subject?.n !== n;
      if (isAnother) remember("review of a record", 0);
      remember("record in review", (subject = { record, seat, n }));
      location.hash = "#/analyse/review";
    };
    const seatButton = (name, seat) =>
      h(
        "button",
        { onclick: review(seat), "data-chosen": subject?.n === n && subject.seat === seat },
        name,
        record.players?.[seat] && h("small", styledName(record.players[seat])),
      );
    return h(
      "li",
      h("p", h("b", `${n + 1}. `), suited(headline), h("small", ` · ${game}`)),
      h("div.buttons", { role: "group", "aria-label": `Review hand ${n + 1} as` }, seats.map(seatButton)),
    );
  };
  return [
    h("h2", "Whose play shall we look at?"),
    notices.map((notice) => h("p.quiet", suited(notice))),
    h("ol", hands.map(row)),
  ];
}

/** After a review, go back to the place in the list from which it was opened. */
export function returnToChosen() {
  const button = document.querySelector(".found [data-chosen]");
  button?.focus({ preventScroll: true });
  button?.scrollIntoView({ block: "center" });
}

export async function showChosenReview(mount, signal) {
  if (!subject) return location.replace("#/analyse");
  const ask = (what) => api.analyse(what, subject, signal);
  const source = {
    back: { label: "Back to the records", address: "#/analyse" },
    place: "review of a record",
    remarks: () => ask("remarks"),
    hindsight: () => ask("hindsight"),
  };
  const review = await ask("review");
  mount(new Review(review, source, signal).stage.element);
  if (review.notices.length) toast(review.notices.join(" "));
}
