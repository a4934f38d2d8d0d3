// The Joker is a kookaburra in cap and bells: Australian players call this card "the bird".

import { INK, PAPER, RED, doubleEnded, figure, star } from "./marks.js";

export const PURPLE = "#5b2d8e";
const GOLD = "#e9b43b";
const BROWN = "#6f4a2e";
const CREAM = "#f8eed8";

const leaf = (x, y, turn, fill) => `<g transform="translate(${x} ${y}) rotate(${turn})">
  <path d="M0 0C9 10 8 26-1 38-6 26-7 10 0 0Z" fill="${fill}"/><path d="M0 2Q2 18-1 34" fill="none" stroke-width=".6"/></g>`;

const BIRD = `
  <circle cy="-8" r="68" fill="#fbe7b4" stroke="${GOLD}"/>
  <path d="M-16 44-40 112Q-30 120-18 116L8 52Z" fill="#b9692f"/>
  <path d="M-26 73-4 80M-30 85-9 92M-35 97-13 104" stroke="${BROWN}" stroke-width="4.5" stroke-linecap="butt"/>
  ${leaf(44, 62, -22, "#6f9c78")}${leaf(36, 64, 12, "#4d7f62")}${leaf(-54, 72, 22, "#6f9c78")}${leaf(-60, 72, 52, "#4d7f62")}
  <path d="M-70 68C-30 58 20 60 50 52L64 38 68 42 56 58C20 72-30 68-68 77Z" fill="#b8a48c"/>
  <path d="M-26-24C-44 0-40 40-18 56 4 66 30 50 35 20 37 2 32-14 24-26Z" fill="${CREAM}"/>
  <path d="M12 10q4 3 8 0M20 20q4 3 8 0M9 26q4 3 8 0M15 37q4 3 8 0M3 44q4 3 8 0" fill="none" stroke="#c3a87e"/>
  <path d="M-26-14C-6-16 6 4 2 26-2 46-22 64-40 72-46 44-44 6-26-14Z" fill="${BROWN}"/>
  <path d="M-8 30Q-16 50-32 63M-18 32Q-24 48-36 58M-28 30Q-31 42-38 51" fill="none" stroke="#3f2817"/>
  <g fill="#7cc4e0" stroke="none">${[
    [-24, 4],
    [-14, 5],
    [-29, 15],
    [-19, 16],
    [-9, 16],
  ]
    .map(([x, y]) => `<path d="M${x - 4} ${y}h8q0 8-4 9-4-1-4-9Z"/>`)
    .join("")}</g>
  <path d="M0 57v9M5 57v9M15 54v9M20 52v10" stroke="#6b6258" stroke-width="3.4"/>
  <path d="M-30-24-38-6-22-11-18 4-5-8 4 6 12-8 26 2 26-12 39-12 26-28Z" fill="${RED}"/>
  ${[
    [-38, -6],
    [-18, 4],
    [4, 6],
    [26, 2],
    [39, -12],
  ]
    .map(([x, y]) => `<circle cx="${x}" cy="${y}" r="3" fill="${GOLD}"/>`)
    .join("")}
  <path d="M-32-40C-36-62-18-74 2-73 20-72 30-60 31-48 32-30 20-16-2-16-20-16-30-26-32-40Z" fill="${CREAM}"/>
  <path d="M22-52C10-58-8-56-32-44L-31-34C-16-38-8-44 4-42 12-42 18-45 22-47Z" fill="${BROWN}" stroke="none"/>
  <path d="M16-42 66-34C54-26 32-26 21-32Z" fill="#e6c993"/>
  <path d="M16-42 24-55C42-57 60-53 73-45Z" fill="#3b3338"/>
  <circle cx="8" cy="-50" r="5.4" fill="${PAPER}"/><circle cx="9" cy="-50" r="3.4" fill="${INK}"/>
  <circle cx="10.2" cy="-51.4" r="1.2" fill="#fff" stroke="none"/>
  <path d="M-28-62C-30-76-38-82-48-76-48-100-18-102-6-72Z" fill="${PURPLE}"/>
  <path d="M2-74C12-102 42-106 48-86 36-90 26-82 22-66Z" fill="#1f7a68"/>
  <path d="M-16-68C-20-92-12-112 10-114 2-102 10-88 12-70Z" fill="${RED}"/>
  <path d="M-32-64Q-6-80 24-70L25-62Q-6-71-31-55Z" fill="${GOLD}"/>
  ${[
    [-48, -72],
    [13, -114],
    [49, -82],
  ]
    .map(([x, y]) => `<circle cx="${x}" cy="${y}" r="4.6" fill="${GOLD}"/>`)
    .join("")}`;

export function joker() {
  const letters = [..."JOKER"].map((letter, n) => figure(letter, -76, -88 + 24 * n, 0.5, PURPLE, 8.5));
  return `<g transform="translate(0 2) scale(.92)" stroke="${INK}" stroke-width="1.3" stroke-linejoin="round" stroke-linecap="round">${BIRD}</g>
    ${doubleEnded(star(-76, -116, 15, PURPLE) + letters.join(""))}`;
}
