// Things that appear over a screen. The browser's own dialog gives them focus and Escape.

import { fill, h, iconButton, suited } from "./dom.js";

export function openDialog(title, ...content) {
  closeDialogs();
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onclick: (event) => event.target === dialog && event.detail < 2 && dialog.close(),
    },
    h(
      "header",
      h("h2", title),
      iconButton("close", "Close", () => dialog.close()),
    ),
    h("div.content", content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

export function confirmGivingUp(giveUp) {
  const no = h("button", { onclick: closeDialogs, autofocus: true }, "Keep it");
  const yes = h(
    "button.danger",
    {
      onclick: () =>
        giveUp()
          .catch((error) => toast(error.message))
          .finally(() => dialog.close()),
    },
    "Give up",
  );
  const dialog = openDialog(
    "Give up this match?",
    h("p", "Its score and its record will be lost. Your stars stay."),
    h("div.buttons", no, yes),
  );
}

export async function openRules() {
  const page = h("article.rules", { tabindex: 0 });
  openDialog("Rules and tips", page);
  page.innerHTML = await fetch("rules.html").then(
    (response) => response.text(),
    () => "The server is not answering.",
  );
  for (const node of [...page.querySelectorAll("p, li")].flatMap((block) => [...block.childNodes])) {
    if (node instanceof Text) node.replaceWith(suited(node.data));
  }
}

let fading;

export function toast(message) {
  const element = fill(document.getElementById("toast"), suited(message));
  clearTimeout(fading);
  fading = setTimeout(() => fill(element), 2000 + 45 * message.length);
}
