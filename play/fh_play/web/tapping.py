"""What Analyse tells the page of a real hand that is being tapped in, with the person as South."""

from typing import NamedTuple

from fh_env import IllegalMoveError, Phase, Rules, View
from fh_env.notation.names import ACTIONS, SEAT_NAMES, SOUTH, action_index, card_names, pretty
from fh_env.piles import pile_of
from fh_env.recollection import Recollection
from fh_env.rules import HAND_SIZE
from fh_env.support.words import plural
from fh_play.errors import BadRequest
from fh_play.web.bodies import TappedHand
from fh_play.web.frames import Json
from fh_play.wording import commentary
from fh_play.wording.commentary import AS_SOUTH


class _Question(NamedTuple):
    wants: str
    """This is "card", "call" or "nothing"."""
    prompt: str
    choices: list[str]


def position(hand: TappedHand) -> Json:
    """Say what has been tapped in so far, what may be tapped next, and whether advice may be asked for."""
    rules = Rules.of(hand.rules)
    reply: Json = {"pack": card_names(rules.cards), "bids": rules.bid_values}
    if len(hand.taps) < HAND_SIZE:
        held = pile_of(hand.taps, rules, 0)
        prompt = f"Tap your cards as dealt: {HAND_SIZE - len(hand.taps)} to go"
        question = _Question("card", prompt, list(card_names(rules.cards ^ held)))
        return {**reply, **question._asdict(), "hand": card_names(held), "story": {}, "now": "", "may_ask": False}

    known = _recollection(hand)
    return {
        **reply,
        **_next_question(known)._asdict(),
        "hand": known.visible_hands[SOUTH],
        "story": _story(known),
        "now": _now(known),
        "may_ask": known.to_act == SOUTH and not _has_cards_to_name(known),
    }


def view(hand: TappedHand) -> View:
    """Return South's view of a hand, once every card that South has seen has been tapped."""
    known = _recollection(hand)
    if _has_cards_to_name(known):
        raise BadRequest("some cards that you have seen are still to be named")
    return View(known.rules, known.concealed())


def _recollection(hand: TappedHand) -> Recollection:
    known = Recollection(Rules.of(hand.rules), SOUTH, hand.taps[:HAND_SIZE], hand.dealer, hand.scores)
    for tap in hand.taps[HAND_SIZE:]:
        if _has_cards_to_name(known):
            known.turn_up(tap)
        else:
            _step(known, tap)
        known.finish_unseen_discard()
    return known


def _step(known: Recollection, tap: str) -> None:
    """Make a move. A refusal says which, since a change of dealer or game can spoil one that was tapped long ago."""
    seat = known.to_act
    try:
        known.step(tap)
    except IllegalMoveError as error:
        whose = "" if seat is None else f" by {SEAT_NAMES[seat]}"
        raise BadRequest(f"{pretty(ACTIONS[action_index(tap)])}{whose}: {error}") from error


def _has_cards_to_name(known: Recollection) -> bool:
    """Say whether South has seen a kitty or an open misère that is not all tapped in yet."""
    return bool(known.kitty_due or known.exposed_due)


def _story(known: Recollection) -> dict[str, str]:
    story = commentary.story(known, AS_SOUTH)
    if known.declarer is not None and known.declarer != SOUTH:
        story.pop("Discard", None)  # The cards that stand for another seat's discards are only placeholders.
        exposed = known.visible_hands[known.declarer]
        if exposed:
            story["Face up"] = commentary.listed(exposed)
    return story


def _now(known: Recollection) -> str:
    """Tell what the next tap follows: the trick on the table, or else the last one, or the latest calls."""
    if known.trick is not None:
        return commentary.told(known.trick.plays, AS_SOUTH)
    if known.tricks:
        return f"{AS_SOUTH[known.tricks[-1].winner]} took trick {len(known.tricks)}"
    return commentary.told(known.calls[-known.rules.seats :], AS_SOUTH)


def _next_question(known: Recollection) -> _Question:
    if known.kitty_due:
        return _Question("card", f"Tap the cards of the kitty: {known.kitty_due} to go", list(known.unseen))
    if known.exposed_due:
        assert known.declarer is not None
        prompt = f"Tap the cards of {SEAT_NAMES[known.declarer]}'s open misère: {known.exposed_due} to go"
        return _Question("card", prompt, list(known.unseen))
    if known.to_act is None:
        return _Question("nothing", commentary.headline(known, AS_SOUTH), [])

    who = "you" if known.to_act == SOUTH else SEAT_NAMES[known.to_act]
    if known.phase is Phase.AUCTION:
        return _Question("call", f"What did {who} call?", known.possible_moves)
    if known.phase is Phase.DISCARD:
        left = plural(known.rules.kitty_size - len(known.discards), "card")
        return _Question("card", f"What did you throw away? {left} to go", known.possible_moves)
    assert known.contract is not None
    verb = "play" if known.trick else "lead"
    return _Question("card", f"What did {who} {verb} in {pretty(known.contract)}?", known.possible_moves)
