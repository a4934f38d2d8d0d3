// The address after "#" chooses the screen, so a reload returns to it.

import { showAnalysis } from "./analysis/analysis.js";
import { printCards } from "./art/cards.js";
import { closeDialogs, toast } from "./dialogs.js";
import { h } from "./dom.js";
import { rescueFocus } from "./focus.js";
import { showInvitation } from "./friends/join.js";
import { showLobby } from "./lobby/lobby.js";
import { showMatch } from "./table/match.js";
import { showReview } from "./table/review.js";
import { ignoreSecondPresses } from "./twice.js";
import { showPrivateLink } from "./visitor.js";

let visit = new AbortController();

async function route() {
  visit.abort();
  closeDialogs();
  const { signal } = (visit = new AbortController());
  const main = document.querySelector("main");
  const mount = (screen) => signal.aborted || main.replaceChildren(screen);
  const [, id, hand] = location.hash.match(/^#\/match\/(\w+)(?:\/hand\/(\d+))?$/) ?? [];
  const [isAnalysis, part] = location.hash.match(/^#\/analyse(?:\/(hand|review))?$/) ?? [];
  // A link that has been through a message may have gained a full stop or a bracket.
  const [, link, secret] = location.hash.match(/^#\/(join|visitor)\/([0-9a-f]*)/) ?? [];
  try {
    if (hand) await showReview(id, Number(hand), mount, signal);
    else if (id) await showMatch(id, mount, signal);
    else if (isAnalysis) await showAnalysis(part, mount, signal);
    else if (link === "join") await showInvitation(secret, mount);
    else if (link === "visitor") showPrivateLink(secret, mount);
    else await showLobby(mount, signal);
  } catch (error) {
    if (signal.aborted) return;
    if ((id || part === "review") && error.status < 429) {
      toast(error.message);
      location.replace(hand ? `#/match/${id}` : id ? "#/" : "#/analyse");
    } else {
      const retry = h("button.primary", { onclick: route, "data-home": true }, "Try again");
      mount(h("div.stranded", h("p", { role: "alert" }, error.message), retry));
      rescueFocus();
    }
  }
}

printCards();
ignoreSecondPresses();
addEventListener("hashchange", route);
route();
