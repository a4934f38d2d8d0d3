// Things that appear over a screen. The browser's own dialog gives them focus and Escape.

import { fill, h, iconButton, suited } from "./dom.js";
import { rescueFocus } from "./focus.js";

export function openDialog(title, ...content) {
  closeDialogs();
  return stackDialog(title, ...content);
}

/** Over any that is open, which is as it was when this one closes. */
export function stackDialog(title, ...content) {
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => {
        dialog.remove();
        rescueFocus();
      },
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    h(
      "header",
      h("h2", title),
      iconButton("close", "Close", () => dialog.close()),
    ),
    h("p.trouble", { role: "alert" }),
    h("div.content", content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Ask before something that cannot be undone. If `action` fails, the question stays, with the reason. */
export function confirmDanger(question, content, label, action) {
  let isActing = false;
  async function act() {
    if (isActing) return;
    isActing = true;
    try {
      await action();
      dialog.close();
    } catch (error) {
      complain(error);
    }
    isActing = false;
  }
  const keep = h("button", { onclick: () => dialog.close(), autofocus: true }, "Keep it");
  const dialog = stackDialog(question, content, h("div.buttons", keep, h("button.danger", { onclick: act }, label)));
  return dialog;
}

export function refill(dialog, ...content) {
  fill(dialog.querySelector(".content"), content);
  rescueFocus();
}

export function closeDialogs() {
  for (const dialog of [...document.querySelectorAll("dialog")].reverse()) dialog.close();
}

/** Say what went wrong, where it can be seen: a toast would lie behind a dialog's backdrop. */
export function complain({ message }) {
  const place = [...document.querySelectorAll("dialog[open] > .trouble")].at(-1);
  if (place) fill(place, message && suited(message));
  else toast(message);
}

let fading;

export function toast(message) {
  const element = fill(document.getElementById("toast"), suited(message));
  clearTimeout(fading);
  fading = setTimeout(() => fill(element), 2000 + 45 * message.length);
}
