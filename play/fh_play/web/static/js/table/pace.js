// How long things take. Reduced motion removes the movement but keeps the pauses, so play can still be followed.

export const SPEEDS = { Relaxed: 1.7, Normal: 1, Quick: 0.45, Instant: 0 };

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
let chosen = "Normal";
try {
  if (Object.hasOwn(SPEEDS, localStorage.speed)) chosen = localStorage.speed;
} catch {} // Storage may be switched off.

export const speed = () => chosen;

export function setSpeed(name) {
  chosen = name;
  document.documentElement.style.setProperty("--pace", Math.min(SPEEDS[name], 1.2));
  try {
    localStorage.speed = name;
  } catch {}
}

export const pause = (ms) => SPEEDS[chosen] && new Promise((done) => setTimeout(done, ms * SPEEDS[chosen]));

export async function animate(element, keyframes, { duration = 300, delay = 0, fill = "backwards" } = {}) {
  const scale = Math.min(SPEEDS[chosen], 1.2);
  if (!element || !scale || stillness.matches) return;
  const timing = { duration: duration * scale, delay: delay * scale, easing: "cubic-bezier(.2, .7, .25, 1)", fill };
  await element.animate(keyframes, timing).finished.catch(() => {});
}

setSpeed(chosen);
