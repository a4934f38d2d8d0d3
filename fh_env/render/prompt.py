"""All that a seat knows, as a prompt for a language model. Moves have the names that `Game.step` takes."""

from collections.abc import Iterable, Iterator

from fh_env.notation.names import SEAT_NAMES, SUIT_LETTERS, SUIT_WORDS
from fh_env.position import Move, Phase, Position
from fh_env.render import captions
from fh_env.rules import HAND_SIZE, Rules

_PACKS = {
    33: "seven to ace",
    43: "five to ace in the black suits, four to ace in the red",
    45: "four to ace",
    53: "two to ace",
}
_SUITS = dict(zip(SUIT_LETTERS, SUIT_WORDS, strict=True))


def rules_summary(rules: Rules) -> str:
    """Return the rules in force, with no word of those that are not."""
    return "\n".join([*_deal(rules), *_auction(rules), *_play(rules), *_scoring(rules)])


def _deal(rules: Rules) -> Iterator[str]:
    sides = "South and North against West and East" if rules.seats == 4 else "South, West and North, each alone"
    yield f"The game is Five Hundred. Seats go clockwise: {sides}."
    yield (
        f"The pack has {rules.pack} cards: {_PACKS[rules.pack]}, and a Joker. Each seat is dealt ten, and"
        f" {rules.kitty_size} form a kitty."
    )
    unused = rules.pack - rules.seats * HAND_SIZE - rules.kitty_size
    if unused:
        yield f"The other {unused} cards are never seen or played."
    yield "A card is its suit (S, C, D, H) and rank: HT is the ten of hearts, and JK the Joker."


def _auction(rules: Rules) -> Iterator[str]:
    yield (
        "A bid is 6 to 10 tricks in S, C, D, H or NT (no-trumps), lowest first, and must outrank the last. 6S is worth"
        " 40, each strain up adds 20, and each trick 100."
    )
    if rules.one_round:
        yield "Each seat calls once, and the highest bid is the contract."
    elif rules.final_pass:
        yield "A pass is final, and the auction ends when only the highest bidder is left."
    else:
        passes = "two" if rules.passes_to_end == 2 else "three"
        yield f"A seat that passed may bid again. After a bid, {passes} passes in a row end the auction."
    yield "If nobody bids, the hand is thrown in."
    if rules.inkles:
        yield "Only the first two callers may bid 6, as a signal: if it stays the highest bid, the hand is thrown in."
    if rules.last_raise:
        yield "Whoever wins with 6 to 9 tricks then calls once more: PASS, or more tricks in the same strain."
    promise = "is a bid to take no trick, without trumps or a partner"
    ladder = list(rules.bid_values)
    if rules.misere:
        over = "a seven or 8S" if rules.misere_by_value else "a seven"
        when = "at any time" if rules.misere_any_time else f"only over {over}"
        rank = "just above" if rules.misere_by_value else "below"
        yield f"MIS (misère, 250) {promise}. It may be bid {when}, and ranks {rank} 8S."
    if rules.open_misere:
        below = ladder[ladder.index("OMIS") - 1]
        above = ladder[ladder.index("OMIS") + 1]
        when = f"only over a bid of {rules.open_misere_over} or more" if rules.open_misere_over else "at any time"
        yield (
            f"OMIS (open misère, {rules.open_misere_value}) {promise}, with the hand face up after the"
            f" {'first trick' if rules.late_exposure else 'discard'}. It may be bid {when}, and ranks between {below}"
            f" and {above}."
        )


def _play(rules: Rules) -> Iterator[str]:
    yield f"The highest bidder takes the kitty, discards {rules.kitty_size} cards one at a time, and leads."
    yield (
        "Follow suit if you can. The highest trump wins the trick, or else the highest card of the suit led, and its"
        " player leads next."
    )
    if rules.misere or rules.open_misere:
        yield "A misère fails, and the hand ends, as soon as its bidder takes a trick."
    yield (
        "Trumps rank: Joker, jack of trumps, the other jack of that colour, then A K Q T and down. The Joker and that"
        " other jack belong to the trump suit."
    )
    when = "at any turn" if rules.joker_free else "only when you cannot follow suit"
    yield (
        f"Without trumps the Joker wins any trick. It may be played {when}. To lead it, name the suit to follow, as in"
        " JK:H."
    )
    if not rules.joker_free or rules.joker_leads_new_suit:
        yield "That cannot be a suit that you have shown out of."
    if rules.joker_leads_new_suit:
        yield "It must be a suit not yet led; after all four, it may lead only the last trick."
    if rules.joker_forced_in_misere:
        yield "In misère, a seat that cannot follow suit must play the Joker."


def _scoring(rules: Rules) -> Iterator[str]:
    yield "Making the bid scores its value, with nothing for extra tricks, and failing loses it."
    if (rules.misere or rules.open_misere) and not rules.misere_defenders_score:
        yield "Defenders score 10 for each trick, except against a misère."
    else:
        yield "Defenders score 10 for each trick."
    if rules.discard_credit:
        yield f"The discards count as {rules.discard_credit} of the tricks bid."
    if rules.slam:
        yield "Taking all ten tricks in play scores at least 250."
    how = " by making a bid" if rules.must_bid_to_win else ""
    yield f"A side wins on reaching {rules.target}{how}, and loses on falling to -{rules.target}."
    if rules.stop:
        yield f"Defenders' points stop at {rules.target - 10}."


def to_prompt(view: Position) -> str:
    """Return a prompt for a language model from a `View`: the rules, the whole hand so far, and the legal moves."""
    seat = int(view.table["viewer"])
    if seat < 0:
        raise ValueError("a prompt is for one seat: give game.view(), as the game itself shows every card")
    known = "\n".join(f"{label}: {fact}" for label, fact in _facts(view, seat) if fact)
    request = f"{captions.prompt(view)}."
    if view.legal_moves:
        request += ' End your reply with "Action:" and one of the legal moves.'
    return f"{rules_summary(view.rules)}\n\n{known}\n\n{request}"


def _facts(view: Position, seat: int) -> Iterator[tuple[str, str]]:
    """Yield what the seat knows, each fact with its label. An empty fact is not shown."""
    yield "You are", SEAT_NAMES[seat]
    yield "Score", captions.by_side(view.rules, view.scores)
    yield "Dealer", SEAT_NAMES[view.dealer]
    yield "Calls", _moves(view.calls) or "none yet"
    if view.phase is not Phase.AUCTION:
        yield "Contract", captions.headline(view, str)
    if view.trumps:
        yield "Trumps", _SUITS[view.trumps]
    if view.sitting_out is not None:
        yield "Sitting out", SEAT_NAMES[view.sitting_out]
    yield "You took from the kitty", " ".join(view.kitty)
    yield "You discarded", " ".join(view.discards)
    for number, trick in enumerate(view.tricks, 1):
        yield f"Trick {number}", f"{_moves(trick.plays)}; won by {SEAT_NAMES[trick.winner]}"
    if view.tricks:
        yield "Tricks won", captions.by_side(view.rules, view.tricks_won)
    for other, suits in enumerate(view.voids):
        yield f"{SEAT_NAMES[other]} has shown out of", ", ".join(_SUITS[suit] for suit in suits)
    for other, cards in enumerate(view.visible_hands):
        if other != seat:
            yield f"{SEAT_NAMES[other]}'s hand, face up", " ".join(cards)
    if view.trick:
        yield "This trick", f"{_moves(view.trick.plays)}; {_SUITS[view.trick.led]} led"
    yield "Your hand", " ".join(view.visible_hands[seat])
    yield "Legal moves", " ".join(view.legal_moves)


def _moves(moves: Iterable[Move]) -> str:
    return ", ".join(f"{SEAT_NAMES[seat]} {name}" for seat, name in moves)
