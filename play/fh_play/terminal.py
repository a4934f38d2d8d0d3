"""A match in the terminal, with the person sitting South."""

import contextlib
import itertools
import re
from collections.abc import Mapping

from rich.console import Console
from rich.text import Text

from fh_env import ACTIONS, Agent, Game, IllegalMoveError, MalformedMoveError, Phase, View
from fh_env.notation import parse_cards
from fh_env.notation.names import SOUTH, pretty
from fh_env.position import Position
from fh_env.support.words import plural
from fh_play.room.roster import choose, tell_of_hand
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
    """A table that asks for the person's moves on standard input. `bots` has an agent for each other seat."""

    def __init__(self, game: Game, bots: Mapping[int, Agent], console: Console | None = None) -> None:
        self.game = game
        self.bots = bots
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
            self._say(f"\nYou left the table. {_scores(self.game)}")
        else:
            self._report_match()

    def _play_hand(self) -> None:
        game = self.game
        self.console.rule(f"Hand {game.hand_number} · dealt by {AS_SOUTH[game.dealer]} · {_scores(game)}")
        previous_hand = game.last_hand
        while game.last_hand is previous_hand:
            before = game.view(SOUTH)
            if game.to_act == SOUTH:
                self._show_choices(before)
                self._take_turn()
            else:
                game.step(choose(self.bots[game.view().seat], game))
            hand = game
            if game.last_hand is not None and game.last_hand is not previous_hand:
                hand = game.last_hand  # That move ended the hand, and the game has dealt the next already.
            self._report(before, hand.view(SOUTH))
        assert game.last_hand is not None
        tell_of_hand(self.bots, game.last_hand)

    # Asking the person.

    def _show_choices(self, view: View) -> None:
        if view.exposed and view.declarer != SOUTH:
            self._say(f"  Face up:   {listed(view.exposed)}")
        self._say(f"  Your hand: {listed(view.hand)}")
        if view.phase is Phase.AUCTION:
            by_level = itertools.groupby(view.legal_moves, key=lambda call: re.sub(r"\D", "", call))
            calls = " | ".join(listed(group) for _, group in by_level)
            self._say(f"  Legal:     {calls}", "dim")
        elif view.phase is Phase.PLAY:
            cards = sorted(view.legal_moves, key=lambda move: view.hand.index(move[:2]))
            self._say(f"  Legal:     {listed(cards)}", "dim")

    def _take_turn(self) -> None:
        """Ask until the answer is legal, and make that move."""
        while True:
            answer = self._ask(self._prompt())
            try:
                if self.game.phase is Phase.DISCARD:
                    self._discard(answer)
                else:
                    self._call_or_play(answer)
            except (MalformedMoveError, IllegalMoveError) as error:
                self._say(f"  Sorry, {error}.", "yellow")
            else:
                return

    def _call_or_play(self, answer: str) -> None:
        action = self.game.parse(answer)
        joker_needs_a_suit = any(move.startswith("JK:") for move in self.game.legal_moves)
        if ACTIONS[action] == "JK" and joker_needs_a_suit:
            action = self._ask_for_jokers_suit()
        self.game.step(action)

    def _ask_for_jokers_suit(self) -> int:
        suit = self._ask("As which suit? ")
        try:
            return self.game.parse(f"joker {suit}")
        except MalformedMoveError:
            raise MalformedMoveError("the Joker leads spades, clubs, diamonds or hearts") from None

    def _discard(self, answer: str) -> None:
        """Throw away one card or several. If any is wrong, none is thrown."""
        cards = parse_cards(answer)
        if len(cards) > self._discards_left():
            raise IllegalMoveError(f"you have only {plural(self._discards_left(), 'card')} to throw away")
        trial = self.game.copy()
        for card in cards:
            trial.step(card)
        for card in cards:
            self.game.step(card)

    def _discards_left(self) -> int:
        return self.game.rules.kitty_size - len(self.game.discards)

    def _prompt(self) -> str:
        if self.game.phase is Phase.AUCTION:
            return "You have won the auction. Raise, or pass: " if self.game.is_last_raise else "Your call: "
        if self.game.phase is Phase.DISCARD:
            return f"Throw away {plural(self._discards_left(), 'card')}: "
        return "Your card: " if self.game.trick else "Your lead: "

    def _ask(self, prompt: str) -> str:
        """Return the person's next answer that is not a call for help. If they quit, raise `EOFError`."""
        while True:
            answer = input(prompt).strip()
            if answer.lower() in ("q", "quit", "exit"):
                raise EOFError
            if answer.lower() not in ("", "?", "help"):
                return answer
            self._say(HELP, "dim")

    # Telling the person.

    def _report(self, before: View, after: View) -> None:
        """Tell of the move that came between two of South's views, and of whatever it led to."""
        if before.phase is Phase.AUCTION:
            seat, call = after.calls[-1]
            aside = ", an inkle" if after.rules.is_inkle(call) else ""
            self._say(f"{AS_SOUTH[seat]:>7}: {pretty(call)}{aside}")
            if after.phase is Phase.DISCARD:
                self._report_contract(after)
        elif before.phase is Phase.PLAY:
            seat, card = after.plays[-1]
            self._say(f"{AS_SOUTH[seat]:>7}: {pretty(card)}")
        if after.exposed and not before.exposed:
            self._say(f"The declarer's hand is laid face up: {listed(after.exposed)}")
        if len(after.tricks) > len(before.tricks):
            self._report_trick(after)
        if after.phase is Phase.OVER:
            self._report_hand(after)

    def _report_contract(self, view: View) -> None:
        assert view.declarer is not None and view.contract is not None
        self._say(f"{AS_SOUTH[view.declarer]} won the auction with {pretty(view.contract)}.", "bold")
        if view.sitting_out is not None:
            self._say(f"{AS_SOUTH[view.sitting_out]} will sit this hand out.")
        self._say(f"The kitty: {listed(view.kitty)}" if view.kitty else "")

    def _report_trick(self, view: View) -> None:
        assert view.contract is not None
        taker = AS_SOUTH[view.tricks[-1].winner]
        tally = _by_side(view, view.tricks_won)
        self._say(f"{taker} took trick {len(view.tricks)} in {pretty(view.contract)} ({tally})\n", "cyan")

    def _report_hand(self, view: View) -> None:
        self._say(commentary.headline(view, AS_SOUTH), "bold")
        sides = commentary.side_names(view.rules)
        for side, points, reason in zip(sides, view.points, commentary.reasons(view), strict=True):
            self._say(f"  {side:<12}{points:+5}  {reason}")
        self._say(f"  {_scores(view)}")

    def _report_match(self) -> None:
        if self.game.winner is None:
            result = "A draw."
        elif self.game.winner == SOUTH:
            result = "You win!"
        else:
            result = "You lose."
        ending = commentary.ending(self.game, commentary.side_names(self.game.rules))
        self._say(f"\n{ending} {result}", "bold")

    def _say(self, words: str, style: str = "") -> None:
        text = Text(words, style)
        for pattern, colour in _COLOURS.items():
            text.highlight_regex(pattern, colour)
        self.console.print(text)


def _scores(position: Position) -> str:
    return _by_side(position, position.scores)


def _by_side(position: Position, figures: tuple[int, ...]) -> str:
    sides = commentary.side_names(position.rules)
    return ", ".join(f"{side} {figure}" for side, figure in zip(sides, figures, strict=True))
