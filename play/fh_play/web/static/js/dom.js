// Making elements. Strings always become text, never markup.

import { icon, suitSign } from "./art/icons.js";
import { SUITS } from "./words.js";

/** `h("button.primary", { onclick }, "Deal")`. The attributes may be left out, and false children are dropped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (children[0]?.constructor === Object) set(element, children.shift());
  return fill(element, ...children);
}

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on"))
      element[name] = value && ((event) => void value(event)); // A false result would cancel it.
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** Text with its suits drawn, since phones turn the characters into emoji. No line ends inside a card or a bid. */
export function suited(text) {
  const parts = text.split(/([(“]?\w*[♠♣♦♥][.,:;?!)”]*)/).map((part) => {
    const suit = Object.keys(SUITS).find((letter) => part.includes(SUITS[letter].sign));
    if (!suit) return part;
    const [rank, punctuation] = part.split(SUITS[suit].sign);
    return h("span.unbroken", rank, suitSign(suit), h("span.unseen", ` ${SUITS[suit].word}`), punctuation);
  });
  return h("span", parts);
}

export const iconButton = (name, label, onclick) =>
  h("button.round", { "aria-label": label, title: label, onclick }, icon(name));

export const select = (name, options, chosen) =>
  h(
    "select",
    { name },
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

export const stars = (won) =>
  h(
    "span.stars",
    { role: "img", "aria-label": `${won} of 3 stars` },
    [1, 2, 3].map((n) => icon("star", n <= won ? "won" : "")),
  );

/** For screen readers. */
export function announce(text) {
  const log = document.getElementById("commentary");
  log.append(h("p", text));
  if (log.children.length > 12) log.firstChild.remove();
}
