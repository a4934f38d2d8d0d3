// A hand with every card face up, a move at a time, with two kinds of note kept apart:
// the coach's remarks, from what South could know, and the solver's hindsight.

import { api } from "../api.js";
import { complain, openDialog } from "../dialogs.js";
import { fill, h, iconButton, set, suited } from "../dom.js";
import { practise } from "../lobby/seating.js";
import { recall, remember } from "../memory.js";
import { cardOf, counted, listed, told, written } from "../words.js";
import { card } from "./felt.js";
import { listenForKeys } from "./keys.js";
import { recordLink } from "./sheets.js";
import { Stage } from "./stage.js";

export async function showReview(id, number, mount, signal) {
  const source = {
    back: { label: "Back to the match", address: `#/match/${id}` },
    place: `review ${id} ${number}`,
    tools: recordLink(id, "a.button.round"),
    remarks: () => api.remarks(id, number, signal),
    hindsight: () => api.hindsight(id, number, signal),
    practise: (move) => practise(id, number, move),
  };
  mount(new Review(await api.review(id, number), source, signal).stage.element);
}

export class Review {
  #at = 0;
  #remarks = new Map(); // By the step that shows the move just made, as are the turning points.
  #turningPoints = new Map();
  #thrown = h("div.last-trick.thrown"); // The last trick is only a step away, but these are nowhere else.
  #caption = h("p.caption", { "aria-live": "polite" });
  #slider = h("input", { type: "range", "aria-label": "Move", oninput: () => this.#go(this.#slider.valueAsNumber) });
  #marks = h("div.marks", { "aria-hidden": true });
  #nextMark = h("button.next-mark", { "data-repeats": "mark" });
  #hindsight = h("button.hindsight");

  /** The step on show is remembered under `place`. Only a hand of the person's own has `tools` and `practise`. */
  constructor(review, { back, place, tools, remarks, hindsight, practise }, signal) {
    Object.assign(this, { review, place, signal, last: review.steps.length - 1 });
    // From just before the move on show, so that it can be made differently.
    const playOn = { onclick: () => practise(Math.max(this.#at - 1, 0)), "data-home": true };
    const [previous, next] = [-1, 1].map((by) => () => this.#go(this.#at + by));
    const controls = h(
      "div.controls",
      set(iconButton("back", "Previous move", previous), { "data-repeats": "previous" }),
      h("div.track", set(this.#slider, { max: this.last }), this.#marks),
      set(iconButton("forward", "Next move", next), { "data-repeats": "next" }),
    );
    const buttons = h(
      "div.buttons",
      this.#nextMark,
      this.#hindsight,
      practise && h("button", playOn, "Play from here"),
    );
    this.stage = new Stage(review, back, tools);
    this.stage.scores.disabled = true;
    this.stage.lastTrick.replaceWith(this.#thrown);
    this.stage.show("review", h("section.review", { "aria-label": "Review" }, this.#caption, controls, buttons));
    this.#go(recall(place) ?? 0);
    listenForKeys(this.stage, signal, {
      ArrowLeft: previous,
      ArrowRight: next,
      Home: () => this.#go(0),
      End: () => this.#go(this.last),
      Escape: () => (location.hash = back.address),
    });
    this.#consult(this.#nextMark, "second opinion", remarks, (reply) => this.#showRemarks(reply));
    this.#consult(this.#hindsight, "hindsight", hindsight, (reply) => this.#showHindsight(reply));
  }

  /** `button` waits for the answer, and offers to ask again if none comes. */
  async #consult(button, what, ask, show) {
    fill(set(button, { "aria-disabled": true, onclick: null }), "Thinking…");
    try {
      show(await ask());
    } catch (error) {
      if (this.signal.aborted) return;
      const onclick = () => this.#consult(button, what, ask, show);
      fill(set(button, { "aria-disabled": null, onclick }), `Retry ${what}`);
      return complain({ message: `No ${what}. ${error.message}` });
    }
    const mark = (selector) => (step) => h(selector, { "--at": step / this.last });
    fill(this.#marks, [...this.#remarks.keys()].map(mark("i")), [...this.#turningPoints.keys()].map(mark("i.late")));
    this.#go(this.#at);
  }

  #showRemarks({ remarks }) {
    const afterDiscard = this.review.steps.findIndex(({ frame }) => frame.phase === "play");
    for (const remark of remarks) this.#remarks.set(remark.keep.length ? afterDiscard : remark.at + 1, remark);
    const steps = [...this.#remarks.keys()];
    const onclick = steps.length ? () => this.#go(steps.find((step) => step > this.#at) ?? steps[0]) : null;
    set(this.#nextMark, { "aria-disabled": !steps.length, onclick });
    fill(this.#nextMark, steps.length ? counted(steps.length, "better move") : "No clear mistakes");
  }

  #showHindsight({ verdict, turning_points }) {
    for (const point of turning_points) this.#turningPoints.set(point.at + 1, point);
    const open = () => {
      const show = (step) => () => {
        dialog.close();
        this.#go(step);
      };
      const dialog = openDialog(
        "Hindsight",
        h("p.quiet", "This is best play with every card face up, which nobody at the table could know."),
        h("p.verdict", suited(verdict)),
        turning_points.map(({ at, words }) => h("button.turning-point", { onclick: show(at + 1) }, suited(words))),
      );
    };
    fill(set(this.#hindsight, { "aria-disabled": null, onclick: open }), "Hindsight");
  }

  #go(step) {
    const { stage, review } = this;
    const at = (this.#at = this.#slider.value = Math.max(0, Math.min(step, this.last)));
    remember(this.place, at);
    const [{ frame }, before] = [review.steps[at], review.steps[at - 1]];
    const [remark, turningPoint] = [this.#remarks.get(at), this.#turningPoints.get(at)];
    const justTaken = before?.frame.phase === "play" && !frame.trick;
    stage.draw({ ...frame, to_act: before?.frame.to_act, trick: justTaken ? frame.last_trick : frame.trick });
    for (const trick of stage.all(".trick")) set(trick, { "data-complete": justTaken });
    const discards = frame.discards.map((name) => card(name));
    fill(this.#thrown, discards.length > 0 && [h("small", "Thrown away"), h("span", discards)]);
    if (remark && before.frame.phase !== "auction") {
      const better = remark.throw.length ? remark.throw : [cardOf(remark.better)];
      stage.hand.offer({ notes: Object.fromEntries(better.map((name) => [name, `+${Math.round(remark.gain)}`])) });
    }
    const isPlain = !remark && !turningPoint;
    const words = before
      ? [
          remark?.keep.length
            ? `${review.players[0].name} threw away ${listed(frame.discards)}.`
            : told(before.frame, before.move, review.players),
          before.frame.phase === "auction" && frame.phase === "discard" && isPlain && kittyTaken(frame, review),
          justTaken && isPlain && `${review.players[frame.last_trick.winner].name} took the trick.`,
          at === this.last && `${review.result.headline}.`,
        ]
      : ["The deal. Step through the hand with the arrows."];
    fill(
      this.#caption,
      suited(words.filter(Boolean).join(" ")),
      remark && h("strong", suited(advice(remark))),
      turningPoint && h("em", ` In hindsight, this ${turningPoint.makes ? "gave away" : "lost"} the contract.`),
    );
  }
}

const kittyTaken = ({ contract, kitty }, { players }) =>
  `${players[contract.declarer].name} took the kitty: ${listed(kitty)}.`;

function advice(remark) {
  const choice = remark.keep.length
    ? `throwing ${listed(remark.throw)} to ${listed(remark.keep)}`
    : written(remark.better);
  return ` The coach prefers ${choice}, by ${Math.round(remark.gain)} ± ${Math.round(remark.error)} points.`;
}
