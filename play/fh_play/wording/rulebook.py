"""The rules page, written for the rules in force. The kernels apply them; this only explains."""

from collections.abc import Iterator

from fh_env import Rules
from fh_env.notation.names import pretty
from fh_env.rules import SLAM_POINTS, TRICK_POINTS
from fh_env.support.words import NUMBERS, plural


def sections(rules: Rules) -> dict[str, list[str]]:
    """Return the page's paragraphs, by heading. A heading with nothing under it is left out."""
    paragraphs = {
        "The aim": [_aim(rules)],
        "Bidding": list(_bidding(rules)),
        "Playing": list(_playing(rules)),
        "Misère": list(_misere(rules)),
        "Scoring": list(_scoring(rules)),
    }
    return {heading: section for heading, section in paragraphs.items() if section}


def tips(rules: Rules) -> list[str]:
    """Return the tips for a beginner that hold under these rules."""
    has_partners = rules.seats == 4
    advice = []
    if has_partners:
        advice.append("Count your likely tricks, add about two for your partner and the kitty, and bid the lot.")
        advice.append("If your partner bids a suit and you hold a bower or the Joker, raise.")
    else:
        advice.append("Count your likely tricks, add about one for the kitty, and bid the lot.")
    if rules.one_round and not rules.last_raise:
        advice.append("You have only one call, so bid all that your hand is worth.")
    if rules.inkles and has_partners:
        advice.append("With a good suit that is not worth seven, inkle it. Your partner can then bid it.")
    if rules.last_raise:
        advice.append("Win the auction as cheaply as you can, and then raise to what your hand is worth.")
    advice.append("As declarer, lead trumps until the defenders have none. Your aces are then safe.")
    advice.append("Throw away a whole short suit, so that you can trump it.")
    if has_partners:
        advice.append("When your partner is winning the trick, save your high card.")
    if rules.misere or rules.open_misere:
        advice.append(
            "For misère, high cards are harmless if low ones of the same suit guard them."
            " A lone king, or the Joker, is not."
        )
    advice.append(f"When they are near {rules.target}, an overbid that fails may be cheaper than letting them play.")
    return advice


def _aim(rules: Rules) -> str:
    sides = "You and North play against East and West" if rules.seats == 4 else "Each of the three plays alone"
    how = "by keeping such a promise" if rules.must_bid_to_win else "by any points"
    return (
        f"{sides}, with {rules.pack} cards. Each hand, one side promises to take so many of the ten tricks."
        f" Reach {rules.target} {how} and you win. Sink to −{rules.target} and you lose."
    )


def _bidding(rules: Rules) -> Iterator[str]:
    if not rules.final_pass:
        passes = NUMBERS[rules.passes_to_end]
        passing = f"You may bid again after passing, but {passes} passes in a row after a bid end the auction."
    elif rules.one_round:
        passing = "Each player calls only once."
    else:
        passing = "Once you pass you are out of the auction."
    kitty_size = NUMBERS[rules.kitty_size]
    yield (
        "A bid names six to ten tricks, and trumps. Each must outrank the last: ♠, ♣, ♦, ♥, then no-trumps, then on to"
        f" more tricks. {passing} The last bidder is the declarer, who takes the {kitty_size} cards of the kitty,"
        f" throws away any {kitty_size}, and leads."
    )
    if rules.inkles:
        yield (
            "A bid of six is an inkle, which only the first two callers may make. It is a signal, and is never played:"
            " if nobody bids higher, the hand is thrown in."
        )
    if rules.last_raise:
        yield "Before taking the kitty, the declarer may raise the bid once more, to more tricks with the same trumps."


def _playing(rules: Rules) -> Iterator[str]:
    yield (
        "Follow the suit led if you can; otherwise play anything. The highest trump takes the trick, or else the"
        " highest card of the suit led."
    )
    yield (
        "The top trump is the Joker. Next comes the jack of trumps, the right bower; then the other jack of that"
        " colour, the left bower; then ace, king, queen, ten and down. With ♥ as trumps, the J♦ is a heart in every"
        " way."
    )
    if rules.joker_free:
        when = "and you may play it at any turn"
    else:
        when = "but you may play it only when you have none of the suit led"
    if rules.joker_leads_new_suit:
        suit = "a suit that has not been led. Once all four have been, it may lead only to the last trick"
    elif rules.joker_free:
        suit = "any suit"
    else:
        suit = "a suit that you have not shown out of"
    yield f"No-trumps has no bowers. The Joker wins any trick, {when}. If you lead it, name {suit}."


def _misere(rules: Rules) -> Iterator[str]:
    promise = "a promise to lose every trick, without trumps"
    if rules.seats == 4:
        promise += ", while your partner sits out"
    if rules.misere:
        yield _closed_misere(rules, promise)
    if rules.open_misere:
        yield _open_misere(rules, "the same" if rules.misere else promise)
    if rules.joker_forced_in_misere:
        yield "Whoever holds the Joker must play it as soon as they have none of the suit led."


def _closed_misere(rules: Rules, promise: str) -> str:
    name = "Misère, or nullo," if rules.preset == "american" else "Misère"
    if rules.misere_any_time:
        when = "at any time"
    elif rules.misere_by_value:
        when = "only over a seven or 8♠"
    else:
        when = "only over a seven"
    higher = "8♣ or more" if rules.misere_by_value else "any eight"
    return f"{name} is {promise}. It may be bid {when}, and {higher} beats it."


def _open_misere(rules: Rules, promise: str) -> str:
    exposure = "face up after the first trick" if rules.late_exposure else "face up"
    needs = f"a bid of {NUMBERS[rules.open_misere_over]} or more" if rules.open_misere_over else "no earlier bid"
    bids = list(rules.bid_values)
    next_bid = bids[bids.index("OMIS") + 1]
    return (
        f"Open misère is {promise}, with your cards {exposure}. It needs {needs}, is worth {rules.open_misere_value},"
        f" and ranks just below {pretty(next_bid)}."
    )


def _scoring(rules: Rules) -> Iterator[str]:
    extra_tricks = "Extra tricks earn nothing"
    if rules.slam:
        extra_tricks += f", except that taking all ten, a slam, scores at least {SLAM_POINTS}"
    yield f"Make your bid and score the value on its button; fall short and lose as much. {extra_tricks}."

    if rules.discard_credit:
        yield f"The cards thrown away count as {plural(rules.discard_credit, 'trick')} towards a bid for tricks."

    defence = f"Defenders earn {TRICK_POINTS} a trick"
    if rules.misere_defenders_score:
        defence += ", even against a misère"
    elif rules.misere or rules.open_misere:
        defence += ", though not against a misère"
    if rules.stop:
        defence += f", but never past {rules.target - TRICK_POINTS}"
    yield f"{defence}."
