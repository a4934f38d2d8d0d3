// A match in progress. The server moves the bots at once and pushes each position. They wait in a queue here, and are
// shown at the person's pace.

import { api } from "../api.js";
import { icon } from "../art/icons.js";
import { closeDialogs, complain, openDialog, refill, toast } from "../dialogs.js";
import { announce, fill, h, iconButton, set } from "../dom.js";
import { takeFocus } from "../focus.js";
import { absentee, awaited, playersSheet, withStatus } from "../friends/players.js";
import { confirmGivingUp } from "../giving-up.js";
import { practiceOrigin } from "../lobby/seating.js";
import { recall, remember } from "../memory.js";
import { Feed } from "./feed.js";
import { listenForKeys } from "./keys.js";
import { deal, showMove } from "./motion.js";
import { pause } from "./pace.js";
import { handResult, matchResult, onward } from "./results.js";
import { menu, scoreSheet } from "./sheets.js";
import { Stage } from "./stage.js";
import { Turn, biddingGrid, prompt, shortcut } from "./turn.js";

const THINKING = { auction: 850, discard: 1500, play: 520 }; // ms that a bot seems to take

export async function showMatch(id, mount, signal) {
  const match = await api.match(id);
  if (signal.aborted) return;
  const table = new Table(match, signal);
  mount(table.stage.element);
  table.begin();
}

class Table {
  #queue = []; // Positions that have come and are yet to be shown. The last is `latest`.
  #isShowing = false;
  #isAsking = false;
  #isPaused = false;
  #offered = null; // The position whose choices are on the stage.
  #trouble = null;
  #turn = null;
  #result = null;
  #dealing;
  #sheet; // The open menu, score sheet or list of players, which is kept up to date.
  #givingUp;
  #takeBack = set(
    iconButton("undo", "Take back", () => this.#mayTakeBack && this.#ask(() => api.takeBack(this.latest))),
    { "aria-keyshortcuts": "U" },
  );
  #skip = shortcut("North plays alone", "Skip to the result", () => this.#skipToResult());
  #comeBack = shortcut("A bot is playing for you", "Take your seat", () => this.#ask(() => api.comeBack(this.match)));
  #hint = h(
    "button.hint",
    { onclick: () => this.#askHint(), "aria-label": "Hint", "aria-keyshortcuts": "H" },
    icon("hint"),
    h("span", "Hint"),
  );
  #pause = iconButton("pause", "Pause", () => this.#setPaused(!this.#isPaused));
  #offline = h("p.offline", { role: "status" });

  constructor(match, signal) {
    Object.assign(this, { match, latest: match, signal });
    const menuButton = set(
      iconButton("menu", "Menu", () => this.#openMenu()),
      { "aria-keyshortcuts": "M" },
    );
    this.back = wayBack(match);
    this.stage = new Stage(withStatus(match), this.back, [
      match.is_casual && this.#takeBack,
      match.watching && this.#pause,
      match.has_hints && this.#hint,
      menuButton,
    ]);
    this.stage.element.append(this.#offline);
    set(this.stage.scores, { onclick: () => this.#openScoreSheet(), "aria-keyshortcuts": "S" });
    set(this.stage.lastTrick, { "aria-keyshortcuts": "L" });
    listenForKeys(this.stage, signal);
    this.feed = new Feed(this, signal);
    signal.addEventListener("abort", () => callAttention(false));
  }

  async begin() {
    const { match, stage } = this;
    stage.draw(match.frame);
    this.#isShowing = true;
    this.#withdrawChoices();
    if (recall(`paused ${match.id}`)) this.#setPaused(true);
    if (recall(`score sheet ${match.id}`)) this.#openScoreSheet();
    else if (match.awaits === "seats" && match.friends.some((friend) => friend.invitation)) this.#openPlayers();
    remember(`score sheet ${match.id}`, false);
    this.feed.open();
    if (!match.frame.calls.length) await deal(stage);
    this.#isShowing = false;
    this.#catchUp();
  }

  // What the feed tells.

  hear(next) {
    if (next.turn < this.latest.turn || JSON.stringify(next) === JSON.stringify(this.latest)) return;
    if (next.taken_back !== this.latest.taken_back) this.#queue = [];
    else if (next.turn === this.latest.turn) this.#queue.pop(); // Only the people have changed.
    this.#queue.push((this.latest = next));
    this.#trouble = null;
    callAttention(next.among_friends && next.awaits === "you");
    this.#catchUp();
  }

  trouble(error) {
    if (this.signal.aborted || this.#givingUp?.isLeaving) return;
    if (error.status === 404 || error.status === 409) {
      toast(error.message);
      return location.replace("#/");
    }
    this.#trouble = error;
    this.#offered = null;
    this.#catchUp();
  }

  connected(isConnected) {
    const hasComeBack = isConnected && this.#offline.hasChildNodes();
    fill(this.#offline, !isConnected && "Reconnecting…");
    if (hasComeBack && this.#trouble) this.#clearTrouble();
  }

  // Showing positions.

  /** Show the waiting positions one after another, and then offer whatever comes next. */
  async #catchUp() {
    if (this.#isShowing) return;
    this.#isShowing = true;
    try {
      while (this.#queue.length && !this.#isHeld && !this.signal.aborted) await this.#showNext();
    } finally {
      this.#isShowing = false;
    }
    if (!this.#isAsking && !this.signal.aborted) this.#offer();
  }

  async #showNext() {
    const { stage, match: before } = this;
    if (this.#queue[0].turn !== before.turn) {
      this.#withdrawChoices();
      if (before.awaits === "bot" && follows(before, this.#queue[0])) await pause(THINKING[before.frame.phase]);
      if (this.#isHeld || this.signal.aborted) return;
    }
    if (document.hidden) this.#queue = [this.latest];
    const next = (this.match = this.#queue.shift());
    stage.heading = withStatus(next);
    this.#updateDialogs(before);
    if (next.turn === before.turn) stage.drawSeats();
    else if (follows(before, next) && !document.hidden) {
      if (next.frame.number !== before.frame.number) this.#showWaiting();
      await showMove(stage, before.frame, next.frame);
    } else {
      if (next.taken_back !== before.taken_back && next.among_friends) toast("A move has been taken back.");
      stage.draw(next.frame);
    }
  }

  get #isHeld() {
    return this.#isPaused || this.#givingUp?.open;
  }

  get #mayTakeBack() {
    return this.match.may.take_back && this.latest.may.take_back;
  }

  #withdrawChoices() {
    this.#offered = this.#turn = null;
    clearTimeout(this.#dealing);
    set(this.#hint, { "aria-disabled": true });
    set(this.#takeBack, { "aria-disabled": !this.#mayTakeBack });
    set(this.stage.element, { "data-awaits": null });
    this.stage.advise(null);
    this.stage.hand.offer();
    if (!this.match.result || !this.#result?.element.isConnected) this.#showWaiting();
  }

  #showWaiting() {
    const { match, stage } = this;
    const { frame, players, awaits } = match;
    const name = ["bot", "friend"].includes(awaits) && players[frame.to_act]?.name;
    const away = absentee(match);
    if (match.friends?.[0].has_stand_in) stage.show("prompt", this.#comeBack);
    else if (awaits === "seats") stage.show("prompt", shortcut(awaited(match), "Players", () => this.#openPlayers()));
    else if (away) stage.show("prompt", shortcut(`${away.name} is away`, "Let a bot play", () => this.#standIn(away.seat)));
    else if (frame.phase === "auction") stage.show("bidding", biddingGrid(match, name ? `${name} to call` : ""));
    else if (frame.phase === "discard" && name) stage.show("prompt", prompt(`${name} has the kitty, and is throwing away`));
    else if (awaits === "friend") stage.show("prompt", prompt(awaited(match)));
    else stage.show("prompt", match.may.skip && this.#skip);
  }

  #offer() {
    const { match, stage } = this;
    if (this.#offered === match) return;
    const isSameTurn = this.#turn && match.awaits === "you"; // Then the picks and the hint stay as they are.
    if (!isSameTurn || this.#trouble) this.#withdrawChoices();
    this.#offered = match;
    if (this.#trouble) return this.#showTrouble(this.#trouble);
    set(stage.element, { "data-awaits": (match.awaits !== "bot" || this.#isHeld) && match.awaits, "data-turn": match.turn });
    if (match.result) this.#showResult();
    else if (match.awaits === "you" && !isSameTurn) this.#offerTurn();
  }

  #offerTurn() {
    const { match } = this;
    const offeredAt = performance.now();
    const seconds = () => Math.round(performance.now() - offeredAt) / 1000;
    set(this.#hint, { "aria-disabled": null });
    this.#turn = new Turn(this.stage, match, {
      submit: (moves) => this.#ask(() => api.play(match, { moves, seconds: seconds() })),
      claim: () => this.#ask(() => api.claim(match)),
    });
  }

  #showTrouble({ status, message }) {
    const tryAgain = () => {
      this.#clearTrouble();
      this.feed.open();
    };
    const retry = h("button.primary", { onclick: tryAgain }, "Try again");
    const mayGiveUp = status === 400 && !this.match.original && !this.match.length;
    const giveUp = mayGiveUp && h("button.danger", { onclick: () => this.#askToGiveUp() }, "Give up");
    this.stage.show(
      "trouble",
      h("div.question", { role: "alert" }, h("p.prompt.trouble", message), h("div.buttons", retry, giveUp)),
    );
    takeFocus(retry);
  }

  #clearTrouble() {
    this.#trouble = this.#offered = null;
    this.#catchUp();
  }

  #showResult() {
    const { match, stage } = this;
    const carryOn = () => {
      if (match.ending) {
        remember(`ended ${match.id}`, true);
        this.#showResult();
      } else if (match.awaits === "nothing") location.hash = this.back.address;
      else this.#ask(() => api.deal(match));
    };
    const isFinal = Boolean(match.ending && recall(`ended ${match.id}`));
    const isShown = this.#result?.element.isConnected && this.#result.turn === match.turn;
    if (!isShown || this.#result.isFinal !== isFinal) {
      const element = isFinal ? matchResult(match) : handResult(match);
      this.#result = { element, isFinal, turn: match.turn };
      stage.show("result", element);
      announce(element.innerText);
    }
    const { element } = this.#result;
    // The end of a match is not to be skipped by the key that led to it.
    if (isFinal) return takeFocus(element);
    const comeBack = () => this.#ask(() => api.comeBack(match));
    const button = onward(element, match, { carryOn, comeBack, standIn: (seat) => this.#standIn(seat) });
    if (!isShown) takeFocus(button);
    if (match.watching && !this.#isHeld)
      this.#dealing = setTimeout(async () => {
        await pause(3000);
        if (!this.#isHeld && !this.signal.aborted && this.#offered === match) carryOn();
      }, 600);
  }

  // Asking the server.

  /** Send a request that changes the match. One is on its way at a time. */
  async #ask(request) {
    if (this.#isAsking) return;
    this.#isAsking = true;
    this.#withdrawChoices();
    try {
      const reply = await request().catch((error) => this.#recover(error));
      if (reply.turn > this.latest.turn) this.hear(reply); // Of the same turn, a push may be the newer.
    } catch (error) {
      this.trouble(error);
    }
    this.#isAsking = false;
    this.#catchUp();
  }

  async #recover(error) {
    if (error.status !== 409) throw error;
    const latest = await api.match(this.match.id);
    closeDialogs();
    toast(latest.among_friends ? error.message : "This match has moved on. Here is where it stands.");
    return latest;
  }

  #standIn(seat) {
    this.#ask(() => api.standIn(this.match, { seat }));
  }

  #skipToResult() {
    this.#ask(async () => {
      const reply = await api.skip(this.latest);
      this.hear(reply);
      this.#queue = this.#queue.slice(-1);
      return reply;
    });
  }

  async #askHint() {
    const turn = this.#turn;
    if (!turn) return;
    try {
      const reply = await api.hint(this.match.id);
      if (turn === this.#turn && reply.turn === this.match.turn) turn.showHints(reply);
    } catch (error) {
      if (turn === this.#turn) complain(error);
    }
  }

  // Dialogs.

  #openSheet(title, content) {
    this.#sheet = { content, dialog: openDialog(title, content(this.match)) };
  }

  #openMenu() {
    const actions = {
      openScoreSheet: () => this.#openScoreSheet(),
      openPlayers: () => this.#openPlayers(),
      giveUp: () => this.#askToGiveUp(),
    };
    this.#openSheet(this.match.title, (match) => menu(match, actions));
  }

  #openScoreSheet() {
    this.#openSheet("Score sheet", scoreSheet);
  }

  #openPlayers() {
    this.#openSheet("Players", (match) => playersSheet(match, (seat) => this.#standIn(seat)));
    this.#sheet.isForGathering = this.match.awaits === "seats";
  }

  /** Play goes on behind a dialog. Redrawing one loses the reader's place, so do it only when it has something new. */
  #updateDialogs(before) {
    if (!this.#sheet?.dialog.open) return;
    const { dialog, content, isForGathering } = this.#sheet;
    if (isForGathering && this.match.awaits !== "seats") dialog.close();
    else if (h("div", content(before)).textContent !== h("div", content(this.match)).textContent)
      refill(dialog, content(this.match));
  }

  /** The table stands still for the answer, so that it is about the match that the question describes. */
  #askToGiveUp() {
    this.#givingUp = confirmGivingUp(this.match, () => (location.hash = "#/"));
    this.#givingUp.addEventListener("close", () => this.#givingUp.isLeaving || this.#carryOn());
  }

  #setPaused(isPaused) {
    this.#isPaused = isPaused;
    remember(`paused ${this.match.id}`, isPaused);
    const label = isPaused ? "Carry on" : "Pause";
    fill(set(this.#pause, { "aria-label": label, title: label }), icon(isPaused ? "play" : "pause"));
    this.#carryOn();
  }

  #carryOn() {
    this.#offered = null;
    this.#catchUp();
  }
}

function wayBack({ id, original, length }) {
  if (original) return { label: "Leave practice", address: practiceOrigin(id) ?? `#/match/${original.match}` };
  return { label: length ? "Back to the study" : "All tables", address: "#/" };
}

/** Friends may be waiting while this tab is behind another. */
function callAttention(isWanted) {
  document.title = isWanted ? "Your turn · Five Hundred" : "Five Hundred";
}

/** Whether one move, or one whole discard, leads from `before` to `next`. A claim, or a lost connection, makes more. */
function follows(before, next) {
  if (next.taken_back !== before.taken_back) return false;
  const discarded =
    before.frame.phase === "discard" && next.frame.phase === "play" && !next.frame.trick && !next.frame.last_trick;
  return next.turn === before.turn + 1 || (discarded && next.frame.number === before.frame.number);
}
