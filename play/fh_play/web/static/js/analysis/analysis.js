// Analyse: a record from anywhere, or a hand from a real table.

import { api } from "../api.js";
import { h, iconButton } from "../dom.js";
import { recordOpener, returnToChosen, showChosenReview } from "./record.js";
import { Tapping } from "./tapping.js";

export async function showAnalysis(part, mount, signal) {
  if (part === "review") return showChosenReview(mount, signal);
  const lobby = await api.lobby();
  if (lobby.study) return location.replace("#/");
  const tab = (href, label) => h("a.button", { href, "aria-current": href === location.hash && "page" }, label);
  mount(
    h(
      "div.analysis",
      h(
        "header",
        iconButton("back", "All tables", () => (location.hash = "#/")),
        h("h1", "Analyse"),
        h("nav", tab("#/analyse", "A record"), tab("#/analyse/hand", "A hand")),
      ),
      part === "hand" ? new Tapping(lobby, signal).element : recordOpener(lobby),
    ),
  );
  if (!part) returnToChosen();
}
