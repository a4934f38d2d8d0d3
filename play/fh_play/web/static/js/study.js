// A study, in place of the lobby: consent, each sitting and its rating, and thanks.

import { api } from "./api.js";
import { complain } from "./dialogs.js";
import { h } from "./dom.js";
import { doorway } from "./doorway.js";
import { IN_A_STUDY, openYourData } from "./visitor.js";
import { counted } from "./words.js";

export function showStudy(study, mount, refresh) {
  const step = (request) => () => request().then(refresh, (error) => (error.status === 409 ? refresh() : complain(error)));
  const yourData = h("button.link", { onclick: () => openYourData(refresh, IN_A_STUDY) }, "Your data, or withdraw");
  const content = { consent, ready, playing: ready, rating, done }[study.stage](study, step);
  mount(doorway(study.title, study.stage !== "consent" && progress(study), content, study.stage !== "consent" && yourData));
}

const paragraphs = (texts) => texts.map((text) => h("p", text));

function progress({ stage, sitting, sittings }) {
  const finished = stage === "playing" ? sitting - 1 : sitting;
  const marks = Array.from({ length: sittings }, (_, n) => h("i", { "data-done": n < finished }));
  return h("div.sittings", { role: "img", "aria-label": `${finished} of ${counted(sittings, "sitting")} finished` }, marks);
}

function consent(study, step) {
  return [
    h("div.prose", paragraphs(study.consent)),
    h(
      "p.quiet",
      `You will play ${counted(study.sittings, "sitting")} of ${counted(study.hands, "hand")}. `,
      "Nothing is kept unless you agree, and you can withdraw at any time.",
    ),
    h("div.buttons", h("button.primary", { onclick: step(api.consent) }, "I agree to take part")),
  ];
}

function ready({ stage, sitting, sittings, hands }) {
  const isUnderWay = stage === "playing";
  const sitDown = () => api.sitting().then(({ id }) => (location.hash = `#/match/${id}`), complain);
  return [
    h("h2", `Sitting ${isUnderWay ? sitting : sitting + 1} of ${sittings}`),
    h(
      "p",
      `You sit South for ${counted(hands, "hand")}, with North as your partner. `,
      "Each hand is scored on its own, and nobody wins at 500: score as much more than your opponents as you can.",
    ),
    h("div.buttons", h("button.primary", { onclick: sitDown }, isUnderWay ? "Carry on" : "Take your seat")),
  ];
}

function rating({ sitting, question, ratings }, step) {
  const choice = (value) => h("label", h("input", { type: "radio", name: "rating", value, required: true }), value);
  const rate = (value) => step(() => api.rate(sitting, value))();
  function send(event) {
    event.preventDefault();
    rate(Number(new FormData(event.target).get("rating")));
  }
  return h(
    "form",
    { onsubmit: send },
    h("fieldset.segments", h("legend", question), ratings.map(choice)),
    h("p.scale", h("small", "Lowest"), h("small", "Highest")),
    h("div.buttons", h("button", { type: "button", onclick: () => rate(null) }, "Skip"), h("button.primary", "Send")),
  );
}

const done = ({ thanks }) => h("div.prose", paragraphs(thanks));
