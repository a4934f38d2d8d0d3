// Every card's picture, put into a style sheet once. An element then needs only `data-card`.

import { court } from "./courts.js";
import { PURPLE, joker } from "./joker.js";
import { PAPER, colourOf, doubleEnded, figure, pip, star } from "./marks.js";

const column = (...ys) =>
  ys.flatMap((y) => [
    [-33, y],
    [33, y],
  ]);
const middle = (...ys) => ys.map((y) => [0, y]);
const PIPS = {
  2: middle(-84, 84),
  3: middle(-84, 0, 84),
  4: column(-84, 84),
  5: [...column(-84, 84), ...middle(0)],
  6: column(-84, 0, 84),
  7: [...column(-84, 0, 84), ...middle(-42)],
  8: [...column(-84, 0, 84), ...middle(-42, 42)],
  9: [...column(-87, -29, 29, 87), ...middle(0)],
  T: [...column(-87, -29, 29, 87), ...middle(-58, 58)],
};

function ace(suit) {
  const rays = Array.from(
    { length: 32 },
    (_, n) => `<path d="M0-59V${n % 2 ? -64 : -69}" transform="rotate(${n * 11.25})"/>`,
  );
  const halo = `<g fill="none" stroke="#cfa23f" stroke-width="1.4"><circle r="55"/>${rays.join("")}</g>`;
  return halo + pip(suit, 0, suit === "H" ? 4 : -1, 78);
}

function face(name) {
  if (name === "JK") return joker();
  const [suit, rank] = name;
  const index = figure(rank, -75, -108, 0.98, colourOf(suit)) + pip(suit, -75, -66, 33);
  const pips = PIPS[rank]?.map(([x, y]) => pip(suit, x, y, 41, { turn: y > 0 ? 180 : 0 })).join("");
  return (pips ?? (rank === "A" ? ace(suit) : court(suit, rank))) + doubleEnded(index);
}

// For where a whole card would be too small to read.
function tile(name) {
  if (name === "JK") return star(0, 4, 88, PURPLE);
  const [suit, rank] = name;
  return figure(rank, 0, -62, 2.8, colourOf(suit), 6.5) + pip(suit, 0, 66, 116);
}

function back() {
  const [wine, gold] = ["#7d1f2d", "#e6c47c"];
  const southernCross = [
    [0, -27, 7],
    [0, 28, 8.5],
    [-23, -3, 7],
    [22, -9, 6.5],
    [11, 9, 3.6],
  ];
  return `<pattern id="weave" width="20" height="20" patternUnits="userSpaceOnUse">
      <path d="M10 0 20 10 10 20 0 10Z" fill="none" stroke="${gold}" stroke-width=".9" opacity=".55"/>${star(10, 10, 3.6, gold, 4)}
    </pattern>
    <rect x="-90" y="-130" width="180" height="260" rx="9" fill="${wine}"/>
    <rect x="-80" y="-120" width="160" height="240" rx="4" fill="url(#weave)" stroke="${gold}" stroke-width="2"/>
    <circle r="52" fill="${wine}" stroke="${gold}" stroke-width="2.5"/><circle r="46" fill="#5c1421" stroke="${gold}"/>
    ${southernCross.map(([x, y, radius]) => star(x, y, radius, gold, 7)).join("")}`;
}

function picture(art) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -140 200 280">
    <rect x="-100" y="-140" width="200" height="280" fill="${PAPER}"/>${art}</svg>`;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
}

export function printCards() {
  const [sheet] = document.styleSheets;
  const add = (rule) => sheet.insertRule(rule, sheet.cssRules.length);
  add(`:root { --back: ${picture(back())} }`);
  for (const name of ["JK", ...[..."SCDH"].flatMap((suit) => [..."23456789TJQKA"].map((rank) => suit + rank))]) {
    add(`[data-card="${name}"] { --face: ${picture(face(name))}; --tile: ${picture(tile(name))} }`);
  }
}
