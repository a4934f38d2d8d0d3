// The one guard against a double click, and against a key pressed twice. The second press lands on whatever has taken
// the first one's place, or does the same thing again. So it counts only on a control that is meant to be pressed
// over and over: one whose `data-repeats` is the same as the first's, even if it has been drawn afresh.

const BOUNCE = 400; // ms

let firstKey = {};
let secondKey = {};
let pressed;

export function ignoreSecondPresses() {
  addEventListener("keydown", noteKey, { capture: true });
  addEventListener("pointerdown", () => (firstKey = secondKey = {}), { capture: true });
  // Every key that presses a control does so by a click, whether it is Enter, Space or a shortcut.
  addEventListener("click", guard, { capture: true });
}

const isRecent = (key) => Date.now() - key.at < BOUNCE;

function noteKey(event) {
  const key = { code: event.code, at: Date.now(), isHeld: event.repeat };
  if (key.isHeld || (key.code === firstKey.code && isRecent(firstKey))) {
    secondKey = key;
    if (event.key === "Escape") event.stopPropagation(); // It may close another dialog, but not leave the screen.
  } else {
    firstKey = key;
    secondKey = {};
  }
}

function guard(event) {
  const control = event.target.closest("button, a");
  const thing = control ? control.dataset.repeats : (event.target.closest("dialog") ?? "the screen");
  const isByKey = event.detail === 0;
  const isSecond = isByKey ? isRecent(secondKey) : event.detail > 1;
  if (!isSecond) pressed = thing;
  else if (thing === undefined || thing !== pressed || (isByKey && secondKey.isHeld)) {
    event.preventDefault();
    event.stopPropagation();
  }
}
