// The rules page. The server writes the part that depends on the rules in force.

import { api } from "./api.js";
import { complain, openDialog } from "./dialogs.js";
import { fill, h, suited } from "./dom.js";

/** A match's own rules or, with no `id`, those of the eight tables. A study's page says nothing of the bots. */
export async function openRules(id, isStudy = false) {
  const page = h("article.rules", { tabindex: 0 });
  openDialog("Rules and tips", page);
  try {
    const [{ sections, tips }, rest] = await Promise.all([api.rules(id), api.page("rules.html")]);
    fill(
      page,
      Object.entries(sections).map(([title, paragraphs]) => [
        h("h3", title),
        paragraphs.map((text) => h("p", suited(text))),
      ]),
      h("h3", "Tips"),
      h(
        "ul",
        tips.map((tip) => h("li", tip)),
      ),
    );
    page.insertAdjacentHTML("beforeend", rest);
    if (isStudy) page.querySelector(".beyond").remove();
  } catch (error) {
    complain(error);
  }
}
