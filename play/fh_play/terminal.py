"""A match in the terminal, with the person sitting South."""

import contextlib
import re
from collections.abc import Mapping
from itertools import groupby

from rich.console import Console
from rich.text import Text

from fh_env import ACTIONS, Agent, Game, IllegalMoveError, MalformedMoveError, Phase, View
from fh_env.notation.names import SOUTH, pretty
from fh_env.position import Position
from fh_env.support.words import plural
from fh_play.room.roster import choose
from fh_play.wording import commentary
from fh_play.wording.commentary import AS_SOUTH, listed

HELP = "Type a call (7h, 7 no trumps, misere, p) or a card (10h, HT, ♥10, joker, joker hearts). 'quit' leaves."

_COLOURS = {
    r"\w*♠": "bold bright_blue",
    r"\w*♣": "bold green",
    r"\w*♦": "bold dark_orange",
    r"\w*♥": "bold red",
    r"Joker|\d+NT|(open )?misère": "bold magenta",
}


class TerminalTable:
    def __init__(self, game: Game, bots: Mapping[int, Agent], console: Console | None = None) -> None:
        self.game, self.bots = game, bots
        self.console = console or Console(highlight=False)

    def run(self) -> None:
        """Play until the match ends or the person leaves."""
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (gives input() its arrow keys)
        self._say(HELP, "dim")
        try:
            while not self.game.is_over:
                self._play_hand()
        except (EOFError, KeyboardInterrupt):
            self._say(f"\nYou left the table. {self._scores(self.game)}")
            return
        result = {None: "A draw.", SOUTH: "You win!"}.get(self.game.winner, "You lose.")
        self._say(f"\n{commentary.ending(self.game, commentary.side_names(self.game.rules))} {result}", "bold")

    def _play_hand(self) -> None:
        game, previous = self.game, self.game.last_hand
        self.console.rule(f"Hand {game.hand_number} · dealt by {AS_SOUTH[game.dealer]} · {self._scores(game)}")
        while game.last_hand is previous:
            before = game.view(SOUTH)
            if game.to_act == SOUTH:
                self._show_choices(before)
                self._take_turn()
            else:
                game.step(choose(self.bots[game.view().seat], game))
            hand = game if game.last_hand is previous or game.last_hand is None else game.last_hand
            self._report(before, hand.view(SOUTH))

    def _show_choices(self, view: View) -> None:
        if view.exposed and view.declarer != SOUTH:
            self._say(f"  Face up:   {listed(view.exposed)}")
        self._say(f"  Your hand: {listed(view.hand)}")
        if view.phase is Phase.AUCTION:
            levels = groupby(view.legal_moves, lambda name: re.sub(r"\D", "", name))
            self._say("  Legal:     " + " | ".join(listed(calls) for _, calls in levels), "dim")
        elif view.phase is Phase.PLAY:
            order = {card: place for place, card in enumerate(view.hand)}
            self._say(f"  Legal:     {listed(sorted(view.legal_moves, key=lambda name: order[name[:2]]))}", "dim")

    def _take_turn(self) -> None:
        """Ask until the answer is legal."""
        game = self.game
        while True:
            text = self._ask(self._prompt())
            try:
                if game.phase is Phase.DISCARD:
                    return self._discard(text)
                action = game.parse(text)
                if ACTIONS[action] == "JK" and any(name.startswith("JK:") for name in game.legal_moves):
                    action = self._name_suit()
                return game.step(action)
            except (MalformedMoveError, IllegalMoveError) as error:
                self._say(f"  Sorry, {error}.", "yellow")

    def _name_suit(self) -> int:
        try:
            return self.game.parse("joker " + self._ask("As which suit? "))
        except MalformedMoveError:
            raise MalformedMoveError("the Joker leads spades, clubs, diamonds or hearts") from None

    def _discard(self, text: str) -> None:
        """One card or several. If any is wrong, none is thrown."""
        try:
            cards = [self.game.parse(text)]
        except MalformedMoveError:
            cards = [self.game.parse(word) for word in text.split("," if "," in text else None)]
        if len(cards) > (left := self._discards_left()):
            raise IllegalMoveError(f"you have only {plural(left, 'card')} to throw away")
        for game in (self.game.copy(), self.game):
            for card in cards:
                game.step(card)

    def _discards_left(self) -> int:
        return self.game.rules.kitty_size - len(self.game.discards)

    def _prompt(self) -> str:
        if self.game.phase is Phase.AUCTION:
            return "You have won the auction. Raise, or pass: " if self.game.is_last_raise else "Your call: "
        if self.game.phase is Phase.DISCARD:
            return f"Throw away {plural(self._discards_left(), 'card')}: "
        return "Your card: " if self.game.trick else "Your lead: "

    def _ask(self, prompt: str) -> str:
        while (text := input(prompt).strip()).lower() in ("", "?", "help"):
            self._say(HELP, "dim")
        if text.lower() in ("q", "quit", "exit"):
            raise EOFError
        return text

    def _report(self, before: View, after: View) -> None:
        """Tell of the move between two of South's views."""
        if before.phase is not Phase.DISCARD:
            seat, name = (after.calls if before.phase is Phase.AUCTION else after.plays)[-1]
            self._say(f"{AS_SOUTH[seat]:>7}: {pretty(name)}{', an inkle' * after.rules.is_inkle(name)}")
        if before.phase is Phase.AUCTION and after.phase is Phase.DISCARD:
            self._announce_contract(after)
        if after.exposed and not before.exposed:
            self._say(f"The declarer's hand is laid face up: {listed(after.exposed)}")
        if len(after.tricks) > len(before.tricks):
            sides = zip(commentary.side_names(after.rules), after.tricks_won, strict=True)
            tally = ", ".join(f"{name} {won}" for name, won in sides)
            taker = AS_SOUTH[after.tricks[-1].winner]
            self._say(f"{taker} took trick {len(after.tricks)} in {pretty(after.contract or '')} ({tally})\n", "cyan")
        if after.phase is Phase.OVER:
            self._say(commentary.headline(after, AS_SOUTH), "bold")
            rows = zip(commentary.side_names(after.rules), after.points, commentary.reasons(after), strict=True)
            for name, points, reason in rows:
                self._say(f"  {name:<12}{points:+5}  {reason}")
            self._say(f"  {self._scores(after)}")

    def _announce_contract(self, view: View) -> None:
        self._say(f"{AS_SOUTH[view.declarer or SOUTH]} won the auction with {pretty(view.contract or '')}.", "bold")
        if view.sitting_out is not None:
            self._say(f"{AS_SOUTH[view.sitting_out]} will sit this hand out.")
        self._say(f"The kitty: {listed(view.kitty)}" if view.kitty else "")

    @staticmethod
    def _scores(position: Position) -> str:
        sides = zip(commentary.side_names(position.rules), position.scores, strict=True)
        return ", ".join(f"{name} {score}" for name, score in sides)

    def _say(self, words: str, style: str = "") -> None:
        text = Text(words, style)
        for pattern, colour in _COLOURS.items():
            text.highlight_regex(pattern, colour)
        self.console.print(text)
