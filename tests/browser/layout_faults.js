// Anything outside the screen, any text cut off by its button, and any two things that overlap.
() => {
  const things = [
    ...document.querySelectorAll(`
    .bar :is(button, a), .plate, .call, .open .card, .kitty .card, .trick .card, .contract, .tally, .last-trick,
    .bidding, .bid, .prompt, .question button, .shortcut button, .result > *, .caption, .controls, .review .buttons > *,
    .hand .card,
    .lobby h1, .venue, .venue > *, .lobby nav > *`),
  ].filter((thing) => thing.checkVisibility({ visibilityProperty: true }));
  const name = (thing) => `${thing.className} ${thing.dataset.card ?? thing.textContent}`;
  const fanned = (a, b) => [".hand", ".open", ".kitty", ".trick"].some((fan) => a.closest(fan)?.contains(b));
  const faults = [];
  for (const [n, a] of things.entries()) {
    const p = a.getBoundingClientRect();
    if (p.left < -1 || p.top < -1 || p.right > innerWidth + 1 || p.bottom > innerHeight + 1)
      faults.push(`off screen: ${name(a)}`);
    if (
      a.matches(".bid, .venue, .scores, .caption, .buttons > *") &&
      (a.scrollWidth > a.clientWidth + 1 || a.scrollHeight > a.clientHeight + 1)
    )
      faults.push(`spills: ${name(a)}`);
    for (const b of things.slice(n + 1)) {
      const q = b.getBoundingClientRect();
      const depth = Math.min(p.right - q.left, q.right - p.left, p.bottom - q.top, q.bottom - p.top);
      if (depth > 1 && !a.contains(b) && !fanned(a, b)) faults.push(`${name(a)} overlaps ${name(b)}`);
    }
  }
  const root = document.documentElement;
  if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) faults.push("the page scrolls");
  return faults;
}
