// A screen that is one card under the crest: an invitation, a private link, or a step of a study.

import { h } from "./dom.js";

const BEST_TRUMPS = ["HK", "HA", "DJ", "HJ", "JK"];

export const crest = () =>
  h(
    "div.crest",
    { "aria-hidden": true },
    BEST_TRUMPS.map((card, n) => h("span.card", { "data-card": card, "--place": n - 2 })),
  );

export const doorway = (title, ...content) => h("div.doorway", crest(), h("section", h("h1", title), content));
