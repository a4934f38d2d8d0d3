// Kings, queens and jacks. Each is one half figure, above the card's centre, and its turned copy.

import { INK, PAPER, colourOf, doubleEnded, mirrored, pip, star } from "./marks.js";

const GOLD = "#e9b43b";
const SKIN = "#fbe0c4";
const STEEL = "#dbe3ec";
const LEAF = "#3f8557";
const LIPS = "#c0353c";

const LIVERIES = {
  S: { robe: "#27427f", trim: "#b92c36", ground: "#e6ecf5", hair: { K: "#e8e8ee", Q: "#38303f", J: "#6a4328" } },
  C: { robe: "#1f6a4e", trim: "#27427f", ground: "#e6f0e2", hair: { K: "#7b5030", Q: "#b5532a", J: "#dca645" } },
  D: { robe: "#d4602a", trim: "#1d6a78", ground: "#fbeed3", hair: { K: "#c06a2d", Q: "#6a4328", J: "#40343a" } },
  H: { robe: "#bf2633", trim: "#27427f", ground: "#fbe6e0", hair: { K: "#dcc9a4", Q: "#eec564", J: "#b5532a" } },
};

// Notched at two corners for the indices.
const FRAME =
  "M-48-122H76Q82-122 82-116V40Q82 44 78 44H56Q52 44 52 48V118Q52 122 48 122H-76Q-82 122-82 116V-40Q-82-44-78-44H-56Q-52-44-52-48V-118Q-52-122-48-122Z";

const shape = (d, fill) => `<path d="${d}" fill="${fill}"/>`;
const line = (d, colour = INK, width = 1.1) =>
  `<path d="${d}" fill="none" stroke="${colour}" stroke-width="${width}"/>`;
const disc = (x, y, r, fill) => `<circle cx="${x}" cy="${y}" r="${r}" fill="${fill}"/>`;
const flat = (art) => `<g stroke="none">${art}</g>`;
const rod = (d, colour, width) => line(d, INK, width + 2.4) + line(d, colour, width);

function face(glance, { lashes = false } = {}) {
  const eye =
    shape("M3.5-74Q8-78 12.5-74 8-71 3.5-74Z", PAPER) + (lashes ? line("M3.5-74Q8-78.5 14-75", INK, 1.5) : "");
  return [
    shape("M-17-90H17V-72C17-59 8-51 0-51S-17-59-17-72Z", SKIN),
    flat(mirrored(`<circle cx="10.5" cy="-65.5" r="3.6" fill="#f3b09b" opacity=".7"/>`)),
    `<g stroke-width=".9">${mirrored(eye)}</g>`,
    flat(disc(glance - 8, -74.3, 1.9, INK) + disc(glance + 8, -74.3, 1.9, INK)),
    mirrored(line("M3.5-79.5Q8-82.5 13.5-79.5")),
    line(`M${glance * 0.6}-75L${glance * 2.6}-66Q0-64 ${-glance * 1.6}-65.5`, INK, 0.9),
  ].join("");
}

const lips = (y) => flat(shape(`M-5 ${y}Q-2 ${y - 2.4} 0 ${y - 1} 2 ${y - 2.4} 5 ${y} 0 ${y + 4.6}-5 ${y}Z`, LIPS));

function robe({ robe, trim }) {
  const brocade = [
    [50, -27],
    [60, -15],
    [48, -13],
    [67, -6],
    [56, -4],
  ].map(([x, y]) => star(x, y, 3.4, GOLD, 4));
  return mirrored(
    shape("M0-52H14C26-44 48-46 60-34 70-24 74-12 75 0H0Z", robe) +
      flat(brocade.join("")) +
      shape("M28-45Q35-44 42-42C40-28 40-14 42 0H30Z", trim) +
      line("M35.5-39Q34-20 36-3", GOLD, 2.4).replace("/>", ' stroke-dasharray=".1 5.5"/>'),
  );
}

function king(suit, livery, glance) {
  const hair = livery.hair.K;
  const ermine = [
    [20, -39],
    [29, -37],
    [24, -27],
    [20, -16],
    [23, -6],
  ].map(([x, y]) => shape(`M${x} ${y - 3}l1.7 6h-3.4Z`, INK));
  return [
    robe(livery),
    shape("M-18-48H18V0H-18Z", GOLD),
    line("M-16-24 0-16 16-24M-16-17 0-9 16-17M-16-10 0-2 16-10", livery.trim, 2.4),
    mirrored(shape("M12-52C22-46 34-48 38-41 32-30 28-16 30 0H15C13-16 16-30 10-42Z", PAPER) + flat(ermine.join(""))),
    mirrored(
      shape("M14-92C26-88 25-72 27-64 34-60 31-48 22-49 16-49 13-54 13-60Z", hair) +
        line("M20-84Q22-70 22-62C28-60 26-52 21-55", INK, 0.8),
    ),
    face(glance),
    shape("M-17-69C-14-63-8-62 0-62S14-63 17-69C20-52 12-38 0-29-12-38-20-52-17-69Z", hair),
    line("M0-51V-36M-6-52Q-7-45-4-39M6-52Q7-45 4-39M-12-55Q-12-49-9-44M12-55Q12-49 9-44", INK, 0.7),
    lips(-57),
    mirrored(shape("M0-63C5-66 9-60 15-62 12-55 4-57 0-60Z", hair)),
    shape("M-20-94C-24-116 24-116 20-94Z", livery.robe),
    shape("M-19-91-26-110-14-101-10-112-4.5-102 0-114 4.5-102 10-112 14-101 26-110 19-91Z", GOLD),
    mirrored(disc(26, -111, 2.6, PAPER) + disc(10, -113, 2.2, PAPER)) + disc(0, -116, 2.8, livery.trim),
    shape("M-20-93Q0-97 20-93L19-85Q0-89-19-85Z", GOLD),
    flat(disc(0, -91, 2.4, colourOf(suit)) + mirrored(disc(11, -90.3, 1.8, livery.trim))),
  ].join("");
}

function queen(suit, livery, glance) {
  const hair = livery.hair.Q;
  const pearls = [
    [11, -44],
    [8, -40],
    [4, -37.5],
  ].map(([x, y]) => disc(x, y, 2, PAPER));
  return [
    shape("M0-104C26-104 30-80 34-64 37-54 43-48 46-40H-46C-43-48-37-54-34-64-30-80-26-104 0-104Z", livery.trim),
    mirrored(line("M22-92C28-78 29-60 39-44", GOLD, 1.6)),
    robe(livery),
    shape("M-29-44H29L31 0H-31Z", livery.robe),
    shape("M-16-28H16L10 0H-10Z", PAPER),
    line("M-13-22 11-13-10-4M13-22-11-13 10-4", livery.trim, 1.5),
    shape("M-7-56H7C7-48 14-47 24-45 20-32 10-27 0-27S-20-32-24-45C-14-47-7-48-7-56Z", SKIN),
    rod("M25-44C21-31 10-26 0-26S-21-31-25-44", GOLD, 3.4),
    `<g stroke-width=".8">${mirrored(pearls.join("")) + disc(0, -35.5, 3, colourOf(suit))}</g>`,
    face(glance, { lashes: true }),
    lips(-59),
    mirrored(
      shape(
        "M0-96C14-98 24-88 23-74 23-64 28-58 26-48 25-41 29-38 27-32 18-35 16-44 17-52 13-58 17-66 16-74 14-82 5-83 0-89Z",
        hair,
      ) + line("M5-91C16-88 20-80 19.5-70 19-62 23-56 21.5-48Q21-42 24-37", INK, 0.7),
    ),
    shape(
      "M-17-93-21-107Q-14-101-10-102L-9-110Q-4-104-3-106L0-115 3-106Q4-104 9-110L10-102Q14-101 21-107L17-93Q0-99-17-93Z",
      GOLD,
    ),
    mirrored(disc(21, -108, 2.2, PAPER) + disc(9, -111, 2, PAPER)) + disc(0, -116, 2.4, PAPER),
    flat(pip(suit, 0, -101.5, 7)),
  ].join("");
}

function jack(suit, livery, glance) {
  const hair = livery.hair.J;
  const plume = shape(
    "M-8-102C-14-118-34-122-46-108-40-109-38-107-41-101-35-104-32-102-32-97-24-104-16-102-8-98Z",
    PAPER,
  );
  return [
    robe({ robe: livery.trim, trim: GOLD }),
    shape("M-29-45-12-51H12L29-45 31 0H-31Z", livery.robe),
    mirrored(line("M22-38V-3M14-30V-3", GOLD, 1.3)),
    shape("M-5-42H5V0H-5Z", GOLD) + flat([-29, -19, -9].map((y) => disc(0, y, 2, livery.trim)).join("")),
    shape("M-8-56H8V-44L0-39-8-44Z", SKIN),
    mirrored(shape("M0-40 9-52 25-46Q23-36 13-31Z", PAPER)),
    mirrored(
      shape("M12-92C25-90 24-74 25-66 31-62 28-52 20-53 15-53 13-57 13-62Z", hair) +
        line("M20-82V-65C25-63 24-57 20-58.5", INK, 0.8),
    ),
    face(glance),
    lips(-59),
    shape("M-18-90H18V-78Q14-84 11-85-3-81-12-85-15-83-18-77Z", hair),
    shape("M-21-90C-34-96-24-110-4-111 16-113 38-103 31-94Q27-90 21-89Z", livery.robe),
    plume + line("M-10-101Q-22-114-38-111", INK, 0.7),
    shape("M-21-94Q0-99 22-93L20-86Q0-91-20-87Z", GOLD),
    disc(-10, -96, 5.5, PAPER) + flat(pip(suit, -10, -96, 7)),
  ].join("");
}

function flower(petals, colour, heart) {
  const petal = (n) =>
    `<ellipse cy="-9" rx="${36 / petals}" ry="7.5" fill="${colour}" transform="rotate(${(360 * n) / petals})"/>`;
  return [
    rod("M0-14C-4-40 4-56 0-80", LEAF, 2),
    shape("M0-44C2-56 10-60 17-60 16-50 8-44 0-44ZM0-54C-2-63-8-67-15-67-14-58-7-54 0-54Z", LEAF),
    `<g transform="translate(0 -88)">${Array.from({ length: petals }, (_, n) => petal(n)).join("")}${disc(0, 0, 5, heart)}</g>`,
  ].join("");
}

const sword = () =>
  shape("M-5-42V-104L0-116 5-104V-42Z", STEEL) +
  line("M0-106V-44", INK, 0.7) +
  rod("M0-40V-12", GOLD, 4) +
  rod("M-13-44Q0-37 13-44", GOLD, 3.6) +
  disc(0, -10, 4, GOLD);
const staff = () => rod("M0-4V-104", "#8a5a30", 3.2);
const axe = () =>
  staff() + shape("M2-100Q11-100 16-108C25-98 25-82 16-73Q11-82 2-83ZM-2-98-13-91-2-85ZM-3-104 0-117 3-104Z", STEEL);
const spear = () => staff() + shape("M0-118C9-104 7-98 0-90-7-98-9-104 0-118Z", STEEL) + rod("M-6-88H6", GOLD, 2.6);
const sceptre = (suit) =>
  rod("M0-4V-86", GOLD, 3.6) +
  disc(0, -56, 4, GOLD) +
  disc(0, -81, 5, GOLD) +
  disc(0, -99, 14, GOLD) +
  disc(0, -99, 10.5, PAPER) +
  flat(pip(suit, 0, -99, 14));
const pennon = (suit) =>
  staff() + disc(0, -107, 3.6, GOLD) + shape("M2-102H25L19-89 25-76H2Z", PAPER) + flat(pip(suit, 11, -89, 13));

const HELD = {
  SK: sword,
  HK: sword,
  DK: axe,
  CK: () => sceptre("C"),
  SQ: () => sceptre("S"),
  HQ: () => flower(5, "#d8414c", GOLD),
  DQ: () => flower(10, GOLD, "#8a5a30"),
  CQ: () => flower(8, PAPER, GOLD),
  SJ: spear,
  HJ: axe,
  DJ: () => pennon("D"),
  CJ: () => pennon("C"),
};

const HAND =
  shape("M-8-31Q-8-35-3-35H5Q9-35 9-31V-21Q9-17 4-17H-4Q-9-19-8-31Z", SKIN) +
  line("M1-30.5H9M1-26H9M1-21.5H9", INK, 0.7);

export function court(suit, rank) {
  const livery = LIVERIES[suit];
  const glance = "SD".includes(suit) === (rank === "Q") ? 1.1 : -1.1;
  const half = [
    `<circle cy="-72" r="43" fill="${PAPER}" stroke="${GOLD}" stroke-width=".8"/>`,
    { K: king, Q: queen, J: jack }[rank](suit, livery, glance),
    `<g transform="translate(53 0)">${HELD[suit + rank]()}${HAND}</g>`,
  ].join("");
  return `${shape(FRAME, livery.ground)}
    <g stroke="${INK}" stroke-width="1.2" stroke-linejoin="round" stroke-linecap="round">
      ${doubleEnded(half)}${shape("M-82-3.5H82V3.5H-82Z", GOLD)}${disc(0, 0, 13, GOLD)}${disc(0, 0, 10, PAPER)}
    </g>${pip(suit, 0, 0, 13)}${line(FRAME, livery.robe, 1.8)}`;
}
