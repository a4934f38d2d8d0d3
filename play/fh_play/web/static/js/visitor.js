// What the server keeps of a visitor: taking it to another device, downloading it, and deleting it.

import { api } from "./api.js";
import { complain, confirmDanger, openDialog, toast } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { doorway } from "./doorway.js";
import { downloadLink } from "./download.js";
import { linkToCopy } from "./links.js";

const USUAL = {
  kept: "Your stars, matches and scorebook are kept on this server, for this browser. There is no account.",
  action: "Delete everything",
  loss: "Your stars, matches and scorebook will be gone for good. Friends' matches go on without you.",
};
export const ON_THIS_COMPUTER = {
  kept: "Your stars, matches and scorebook are kept on the computer that runs this table.",
  loss: "Your stars, matches and scorebook will be gone for good.",
  hasLink: false,
};
export const IN_A_STUDY = {
  kept: "Your moves, their times and your ratings are kept on this server, for this browser. There is no account.",
  action: "Withdraw",
  loss: "You will leave the study, and all that this server keeps of you will be gone for good.",
};

export function openYourData(refresh, words) {
  const { kept, action, loss, hasLink = true } = { ...USUAL, ...words };
  const link = h("div", h("button", { onclick: showLink }, "Show my private link"));
  async function showLink() {
    try {
      fill(link, linkToCopy(`#/visitor/${(await api.key()).key}`, "your private link"));
      link.querySelector("button").focus();
    } catch (error) {
      complain(error);
    }
  }
  async function forget() {
    await api.forget();
    dialog.close();
    toast("Everything has been deleted.");
    refresh();
  }
  const dialog = openDialog(
    "Your data",
    h("p", kept),
    hasLink && [
      h("h3", "On another device"),
      h("p.quiet", "Open your private link there. Anyone who has it can play as you, so keep it to yourself."),
      link,
    ],
    h(
      "div.buttons.ruled",
      downloadLink(api.dataAddress, "a.button", "Download"),
      h("button.danger", { onclick: () => confirmDanger(`${action}?`, h("p", loss), action, forget) }, action),
    ),
  );
}

/** Where a private link leads. It asks first, since the link may be somebody else's. */
export function showPrivateLink(key, mount) {
  const complaint = h("p.complaint", { role: "alert" });
  async function adopt() {
    try {
      await api.adopt(key);
      location.replace("#/");
    } catch (error) {
      fill(complaint, error.status === 400 ? "This link is cut short. Copy it again." : error.message);
    }
  }
  mount(
    doorway(
      "Carry on here?",
      h("p", "This is a private link. If it is yours, this browser can take up all that you have played."),
      h("p.quiet", "Anything already played in this browser is left behind. To keep it, first copy its own private link, under Your data."),
      complaint,
      h("div.buttons", h("a.button", { href: "#/" }, "Not now"), h("button.primary", { onclick: adopt }, "It is mine")),
    ),
  );
}
