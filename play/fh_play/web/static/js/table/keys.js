// The keyboard. A key presses whichever live button names it in `aria-keyshortcuts`; arrows move among the choices.

const LIVE = ":is(button, a):not(:disabled, [aria-disabled])";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** `extra` maps keys to actions, and comes first. */
export function listenForKeys(stage, signal, extra = {}) {
  const press = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    // By position for the digits, which some layouts put behind Shift.
    const key = event.code.match(/^Digit(\d)$/)?.[1] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const focused = ["Enter", " "].includes(key) && event.target.closest("button, a");
    const named = stage
      .all("[aria-keyshortcuts]:enabled")
      .find((button) => button.getAttribute("aria-keyshortcuts").split(" ").includes(key));
    if (key in extra) extra[key]();
    else if (key in ARROWS) moveFocus(stage, ARROWS[key]);
    else if (named && !focused) named.click();
    else return; // The browser's to deal with.
    event.preventDefault();
  };
  addEventListener("keydown", press, { signal });
}

function moveFocus(stage, [across, down]) {
  const choices = stage.all(`:is(.panel, .hand) ${LIVE}`);
  const at = choices.indexOf(document.activeElement);
  if (at < 0) return choices.at(across + down < 0 ? -1 : 0)?.focus();
  if (across) return choices.at((at + across) % choices.length).focus();
  const from = choices[at].getBoundingClientRect();
  const distance = (choice) => {
    const to = choice.getBoundingClientRect();
    return (to.y - from.y) * down > from.height / 2
      ? Math.hypot(to.x + to.width / 2 - from.x - from.width / 2, to.y - from.y)
      : Infinity;
  };
  choices
    .filter((choice) => distance(choice) < Infinity)
    .sort((a, b) => distance(a) - distance(b))[0]
    ?.focus();
}
