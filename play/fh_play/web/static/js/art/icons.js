// Line drawings for buttons and for the eight tables' emblems, and suit signs to set in text.

import { SUIT_PATHS } from "./marks.js";

const ICONS = {
  back: "M15 5 8 12l7 7",
  forward: "M9 5l7 7-7 7",
  first: "M18 5l-7 7 7 7M6 5v14",
  last: "M6 5l7 7-7 7M18 5v14",
  close: "M6 6l12 12M18 6 6 18",
  hint: "M9.5 18h5M10.5 21h3M9 15c0-2-3-3-3-6.5a6 6 0 0 1 12 0c0 3.5-3 4.5-3 6.5Z",
  menu: "M4 7h16M4 12h16M4 17h16",
  pause: "M9 5v14M15 5v14",
  play: "M8 5v14l11-7Z",
  undo: "M8.5 5 4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H10",
  lock: "M6 11h12v9H6ZM8.5 11V8a3.5 3.5 0 0 1 7 0v3M12 14.5v2",
  person: "M12 4a4 4 0 1 0 .01 0M4.5 20.5c.5-4 3.5-5.5 7.5-5.5s7 1.5 7.5 5.5",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  star: "M12 2.5l2.9 6.2 6.6.8-4.9 4.6 1.3 6.7-5.9-3.3-5.9 3.3 1.3-6.7L2.5 9.5l6.6-.8Z",
  table1:
    "M4 10h13v3a6.5 6 0 0 1-13 0ZM17 11h1.5a2.3 2.3 0 0 1 0 4.6H16.3M3 21h15M8 7.5c-1.5-1.5 1.5-2.5 0-4.5M12.5 7.5c-1.5-1.5 1.5-2.5 0-4.5",
  table2:
    "M6 8.5V20a1 1 0 0 0 1 1h8a1 1 0 0 0 1-1V8.5M16 11h2.5A1.5 1.5 0 0 1 20 12.5v4a1.5 1.5 0 0 1-1.5 1.5H16M9.3 12v6M12.7 12v6M6 8.5a2.2 2.2 0 0 1 .6-4.3 2.8 2.8 0 0 1 4.9-.8 2.5 2.5 0 0 1 3.9.8 2.2 2.2 0 0 1 .6 4.3Z",
  table3: "M5 22V3.5M5 4l16 5.5L5 15M8 5v9M11.5 9.5h2M3 22h4M5 2.2v.1",
  table4:
    "M8 22l3-9 3 9M9 19h4M6 22h10M11 2.5a5.3 5.3 0 1 0 .01 0M11 2.5v10.6M5.7 7.8H19M7.3 4.1l7.4 7.4M14.7 4.1l-7.4 7.4M19 7.8l3-2.3v4.6Z",
  table5: "M7 3h10v6a5 5 0 0 1-10 0ZM7 5H3.5c0 4 1.5 5.5 4 6M17 5h3.5c0 4-1.5 5.5-4 6M12 14v4M8.5 18h7l1 3h-9Z",
  table6:
    "M12 1.5l.7 1.8 1.8.7-1.8.7-.7 1.8-.7-1.8L9.5 4l1.8-.7ZM11.5 16.5l.8 2.2 2.2.8-2.2.8-.8 2.2-.8-2.2-2.2-.8 2.2-.8ZM5 8.5l.7 1.8 1.8.7-1.8.7-.7 1.8-.7-1.8L2.5 11l1.8-.7ZM19 6.5l.7 1.8 1.8.7-1.8.7-.7 1.8-.7-1.8L16.5 9l1.8-.7ZM15 13v1.6M14.2 13.8h1.6",
  table7: "M12 3a9 9 0 1 0 .01 0M12 3c-5.5 5-5.5 13 0 18 5.5-5 5.5-13 0-18M3.6 9h16.8M3.6 15h16.8",
  table8: "M5 17 3 7.5l5 4L12 5l4 6.5 5-4L19 17ZM5 20h14M12 3.2v.1M12 13.5v.1",
};

function drawing(className, viewBox, d) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = make("svg");
  svg.setAttribute("class", className);
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(make("path")).setAttribute("d", d);
  return svg;
}

export const icon = (name, extra = "") => drawing(`icon ${extra}`, "0 0 24 24", ICONS[name]);
export const suitSign = (suit) => drawing(`suit suit-${suit}`, "-50 -50 100 100", SUIT_PATHS[suit]);
