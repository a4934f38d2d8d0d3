// Suit pips and rank figures, as paths, so that a card looks the same whatever fonts a device has.

export const INK = "#1b1d29";
export const RED = "#c5202e";
export const PAPER = "#fffdf7";

// Each fills a square of 100 about the origin.
export const SUIT_PATHS = {
  S: "M0-50C8-32 44-12 44 12 44 26 34 34 23 34 15 34 8 30 4 23 5 36 9 44 17 49H-17C-9 44-5 36-4 23-8 30-15 34-23 34-34 34-44 26-44 12-44-12-8-32 0-50Z",
  C: "M-13-8A22.5 22.5 0 1 1 13-8 22.5 22.5 0 1 1 4 21C5 35 9 44 17 49H-17C-9 44-5 35-4 21A22.5 22.5 0 1 1-13-8Z",
  D: "M0-50Q17-22 40 0 17 22 0 50-17 22-40 0-17-22 0-50Z",
  H: "M0 47C-9 29-46 6-46-20-46-36-35-46-23-46-11-46-3-38 0-27 3-38 11-46 23-46 35-46 46-36 46-20 46 6 9 29 0 47Z",
};

// Centre lines, 36 high about the origin.
const FIGURES = {
  2: "M-10-9C-10-21 10-21 10-8 10 1-9 7-10 18H11",
  3: "M-9-18H9L-2-4C15-5 14 18-1 18Q-8 18-11 12",
  4: "M6 18V-18L-12 8H13",
  5: "M9-18H-7L-9-1C0-9 11-3 11 7 11 20-6 21-10 13",
  6: "M7-17C-5-21-11-9-11 4V7A10.8 10.8 0 1 0-11 6.9",
  7: "M-11-18H11C3-7-2 5-3 18",
  8: "M0-2C-12-2-12-18 0-18S12-2 0-2C-14-2-14 18 0 18S14-2 0-2Z",
  9: "M-7 17C5 21 11 9 11-4V-7A10.8 10.8 0 1 0 11-6.9",
  T: "M-16-14-11-18V18M0-9C0-21 16-21 16-9V9C16 21 0 21 0 9Z",
  J: "M0-18H12M7-18V8C7 21-10 21-10 9",
  Q: "M-11-6C-11-22 11-22 11-6V5C11 21-11 21-11 5ZM1 8 12 21",
  K: "M-9-18V18M11-18-9 5M-2-3 12 18",
  A: "M-12 18 0-18 12 18M-8 8H8",
  O: "M-11-6C-11-22 11-22 11-6V6C11 22-11 22-11 6Z",
  E: "M10-18H-9V18H10M-9 0H7",
  R: "M-9 18V-18H1C14-18 14 2 1 2H-9M1 2 11 18",
};

export const colourOf = (suit) => ("DH".includes(suit) ? RED : INK);

export function pip(suit, x, y, size, { fill = colourOf(suit), turn = 0 } = {}) {
  return `<path d="${SUIT_PATHS[suit]}" fill="${fill}" transform="translate(${x} ${y}) rotate(${turn}) scale(${size / 100})"/>`;
}

export function figure(rank, x, y, scale, colour, weight = 6) {
  return `<path d="${FIGURES[rank]}" transform="translate(${x} ${y}) scale(${scale})" fill="none" stroke="${colour}"
    stroke-width="${weight}" stroke-linecap="round" stroke-linejoin="round"/>`;
}

export function star(x, y, radius, fill, points = 5, waist = 0.45) {
  const corners = Array.from({ length: 2 * points }, (_, n) => {
    const reach = n % 2 ? radius * waist : radius;
    const angle = (Math.PI * n) / points;
    return `${(x + reach * Math.sin(angle)).toFixed(1)},${(y - reach * Math.cos(angle)).toFixed(1)}`;
  });
  return `<polygon points="${corners.join(" ")}" fill="${fill}"/>`;
}

export const mirrored = (half) => `${half}<g transform="scale(-1 1)">${half}</g>`;
export const doubleEnded = (half) => `${half}<g transform="rotate(180)">${half}</g>`;
