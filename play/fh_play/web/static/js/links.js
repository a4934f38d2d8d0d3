// A link to this server, ready to be copied.

import { fill, h } from "./dom.js";

export function linkToCopy(hash, label) {
  const address = new URL(hash, location.origin).href;
  const field = h("input", { type: "text", readonly: true, value: address, "aria-label": label, onfocus: () => field.select() });
  async function copy() {
    field.select();
    try {
      await navigator.clipboard.writeText(address);
    } catch {
      if (!document.execCommand("copy")) return; // Over plain HTTP, a page has only this older way.
    }
    fill(button, "Copied");
    setTimeout(() => fill(button, "Copy"), 2000);
  }
  const button = h("button", { onclick: copy, "aria-label": `Copy ${label}` }, "Copy");
  return h("div.copyable", field, button);
}
