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
    """The rules in force, with no word of those that are not."""
    misere = rules.misere or rules.open_misere
    unused = rules.pack - rules.seats * HAND_SIZE - rules.kitty_size
    lines = {
        "The game is Five Hundred. Seats go clockwise: "
        + (
            "South and North against West and East." if rules.seats == 4 else "South, West and North, each alone."
        ): True,
        f"The pack has {rules.pack} cards: {_PACKS[rules.pack]}, and a Joker. Each seat is dealt ten, and"
        f" {rules.kitty_size} form a kitty.": True,
        f"The other {unused} cards are never seen or played.": unused > 0,
        "A card is its suit (S, C, D, H) and rank: HT is the ten of hearts, and JK the Joker.": True,
        "A bid is 6 to 10 tricks in S, C, D, H or NT (no-trumps), lowest first, and must outrank the last. 6S is worth"
        " 40, each strain up adds 20, and each trick 100.": True,
        **dict.fromkeys(_auction(rules), True),
        f"The highest bidder takes the kitty, discards {rules.kitty_size} cards one at a time, and leads.": True,
        "Follow suit if you can. The highest trump wins the trick, or else the highest card of the suit led, and its"
        " player leads next.": True,
        "A misère fails, and the hand ends, as soon as its bidder takes a trick.": misere,
        "Trumps rank: Joker, jack of trumps, the other jack of that colour, then A K Q T and down. The Joker and that"
        " other jack belong to the trump suit.": True,
        "Without trumps the Joker wins any trick. It may be played "
        + ("at any turn" if rules.joker_free else "only when you cannot follow suit")
        + ". To lead it, name the suit to follow, as in JK:H.": True,
        "That cannot be a suit that you have shown out of.": not rules.joker_free or rules.joker_leads_new_suit,
        "It must be a suit not yet led; after all four, it may lead only the last trick.": rules.joker_leads_new_suit,
        "In misère, a seat that cannot follow suit must play the Joker.": rules.joker_forced_in_misere,
        "Making the bid scores its value, with nothing for extra tricks, and failing loses it.": True,
        "Defenders score 10 for each trick"
        + (", except against a misère." if misere and not rules.misere_defenders_score else "."): True,
        f"The discards count as {rules.discard_credit} of the tricks bid.": rules.discard_credit > 0,
        "Taking all ten tricks in play scores at least 250.": rules.slam,
        f"A side wins on reaching {rules.target}{' by making a bid' * rules.must_bid_to_win}, and loses on falling to"
        f" -{rules.target}.": True,
        f"Defenders' points stop at {rules.target - 10}.": rules.stop,
    }
    return "\n".join(line for line, applies in lines.items() if applies)


def _auction(rules: Rules) -> Iterator[str]:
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
    promise, ladder = "is a bid to take no trick, without trumps or a partner", list(rules.bid_values)
    if rules.misere:
        when = "at any time" if rules.misere_any_time else "only over a seven" + " or 8S" * rules.misere_by_value
        rank = "just above" if rules.misere_by_value else "below"
        yield f"MIS (misère, 250) {promise}. It may be bid {when}, and ranks {rank} 8S."
    if rules.open_misere:
        below, _, above = ladder[ladder.index("OMIS") - 1 :][:3]
        when = f"only over a bid of {rules.open_misere_over} or more" if rules.open_misere_over else "at any time"
        yield (
            f"OMIS (open misère, {rules.open_misere_value}) {promise}, with the hand face up after the"
            f" {'first trick' if rules.late_exposure else 'discard'}. It may be bid {when}, and ranks between {below}"
            f" and {above}."
        )


def to_prompt(view: Position) -> str:
    """For a `View`: the rules, the whole hand so far, and the legal moves."""
    rules, seat = view.rules, int(view.table["viewer"])
    if seat < 0:
        raise ValueError("a prompt is for one seat: give game.view(), as the game itself shows every card")

    def by_side(values: Iterable[int]) -> str:
        return ", ".join(f"{captions.side_name(rules, side)} {value}" for side, value in enumerate(values))

    others = {SEAT_NAMES[other]: cards for other, cards in enumerate(view.visible_hands) if cards and other != seat}
    voids = {SEAT_NAMES[other]: map(_SUITS.get, suits) for other, suits in enumerate(view.voids) if suits}
    facts = {
        "You are": SEAT_NAMES[seat],
        "Score": by_side(view.scores),
        "Dealer": SEAT_NAMES[view.dealer],
        "Calls": _moves(view.calls) or "none yet",
        "Contract": captions.headline(view, str) if view.phase is not Phase.AUCTION else "",
        "Trumps": _SUITS.get(view.trumps or "", ""),
        "Sitting out": "" if view.sitting_out is None else SEAT_NAMES[view.sitting_out],
        "You took from the kitty": " ".join(view.kitty),
        "You discarded": " ".join(view.discards),
        **{
            f"Trick {number}": f"{_moves(trick.plays)}; won by {SEAT_NAMES[trick.winner]}"
            for number, trick in enumerate(view.tricks, 1)
        },
        "Tricks won": by_side(view.tricks_won) if view.tricks else "",
        **{f"{name} has shown out of": ", ".join(map(str, suits)) for name, suits in voids.items()},
        **{f"{name}'s hand, face up": " ".join(cards) for name, cards in others.items()},
        "This trick": f"{_moves(trick.plays)}; {_SUITS[trick.led]} led" if (trick := view.trick) else "",
        "Your hand": " ".join(view.visible_hands[seat]),
        "Legal moves": " ".join(view.legal_moves),
    }
    known = "\n".join(f"{label}: {fact}" for label, fact in facts.items() if fact)
    asking = ' End your reply with "Action:" and one of the legal moves.' * bool(view.legal_moves)
    return f"{rules_summary(rules)}\n\n{known}\n\n{captions.prompt(view)}.{asking}"


def _moves(moves: Iterable[Move]) -> str:
    return ", ".join(f"{SEAT_NAMES[seat]} {name}" for seat, name in moves)
