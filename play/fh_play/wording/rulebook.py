"""The rules page, written for the rules in force. The kernels apply them; this only explains."""

from collections.abc import Iterator

from fh_env import Rules
from fh_env.notation.names import pretty
from fh_env.rules import SLAM_POINTS, TRICK_POINTS
from fh_env.support.words import NUMBERS, plural


def sections(rules: Rules) -> dict[str, list[str]]:
    """Paragraphs, by heading."""
    writers = {"The aim": _aim, "Bidding": _bidding, "Playing": _playing, "Misère": _misere, "Scoring": _scoring}
    return {title: paragraphs for title, write in writers.items() if (paragraphs := list(write(rules)))}


def tips(rules: Rules) -> list[str]:
    partners = rules.seats == 4
    advice = {
        "Count your likely tricks, add about two for your partner and the kitty, and bid the lot.": partners,
        "Count your likely tricks, add about one for the kitty, and bid the lot.": not partners,
        "If your partner bids a suit and you hold a bower or the Joker, raise.": partners,
        "You have only one call, so bid all that your hand is worth.": rules.one_round and not rules.last_raise,
        "With a good suit that is not worth seven, inkle it. Your partner can then bid it.": rules.inkles and partners,
        "Win the auction as cheaply as you can, and then raise to what your hand is worth.": rules.last_raise,
        "As declarer, lead trumps until the defenders have none. Your aces are then safe.": True,
        "Throw away a whole short suit, so that you can trump it.": True,
        "When your partner is winning the trick, save your high card.": partners,
        "For misère, high cards are harmless if low ones of the same suit guard them. A lone king, or the Joker, is"
        " not.": rules.misere or rules.open_misere,
        f"When they are near {rules.target}, an overbid that fails may be cheaper than letting them play.": True,
    }
    return [tip for tip, applies in advice.items() if applies]


def _aim(rules: Rules) -> Iterator[str]:
    sides = "You and North play against East and West" if rules.seats == 4 else "Each of the three plays alone"
    how = "by keeping such a promise" if rules.must_bid_to_win else "by any points"
    yield (
        f"{sides}, with {rules.pack} cards. Each hand, one side promises to take so many of the ten tricks."
        f" Reach {rules.target} {how} and you win. Sink to −{rules.target} and you lose."
    )


def _bidding(rules: Rules) -> Iterator[str]:
    passing = "Each player calls only once." if rules.one_round else "Once you pass you are out of the auction."
    if not rules.final_pass:
        passes = NUMBERS[rules.passes_to_end]
        passing = f"You may bid again after passing, but {passes} passes in a row after a bid end the auction."
    yield (
        "A bid names six to ten tricks, and trumps. Each must outrank the last: ♠, ♣, ♦, ♥, then no-trumps, then on to"
        f" more tricks. {passing} The last bidder is the declarer, who takes the {NUMBERS[rules.kitty_size]} cards of"
        f" the kitty, throws away any {NUMBERS[rules.kitty_size]}, and leads."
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
    when = "and you may play it at any turn"
    if not rules.joker_free:
        when = "but you may play it only when you have none of the suit led"
    suit = "any suit" if rules.joker_free else "a suit that you have not shown out of"
    if rules.joker_leads_new_suit:
        suit = "a suit that has not been led. Once all four have been, it may lead only to the last trick"
    yield f"No-trumps has no bowers. The Joker wins any trick, {when}. If you lead it, name {suit}."


def _misere(rules: Rules) -> Iterator[str]:
    promise = "a promise to lose every trick, without trumps" + ", while your partner sits out" * (rules.seats == 4)
    if rules.misere:
        when = "at any time" if rules.misere_any_time else "only over a seven" + " or 8♠" * rules.misere_by_value
        name = "Misère" + ", or nullo," * (rules.preset == "american")
        higher = "8♣ or more" if rules.misere_by_value else "any eight"
        yield f"{name} is {promise}. It may be bid {when}, and {higher} beats it."
    if rules.open_misere:
        ladder = list(rules.bid_values)
        needs = f"a bid of {NUMBERS[rules.open_misere_over]} or more" if rules.open_misere_over else "no earlier bid"
        yield (
            f"Open misère is {'the same' if rules.misere else promise}, with your cards face up"
            f"{' after the first trick' * rules.late_exposure}. It needs {needs}, is worth {rules.open_misere_value},"
            f" and ranks just below {pretty(ladder[ladder.index('OMIS') + 1])}."
        )
    if rules.joker_forced_in_misere:
        yield "Whoever holds the Joker must play it as soon as they have none of the suit led."


def _scoring(rules: Rules) -> Iterator[str]:
    slam = f", except that taking all ten, a slam, scores at least {SLAM_POINTS}" * rules.slam
    yield (
        "Make your bid and score the value on its button; fall short and lose as much. Extra tricks earn nothing"
        f"{slam}."
    )
    if rules.discard_credit:
        yield f"The cards thrown away count as {plural(rules.discard_credit, 'trick')} towards a bid for tricks."
    against_misere = ", even against a misère" if rules.misere_defenders_score else ", though not against a misère"
    yield (
        f"Defenders earn {TRICK_POINTS} a trick{against_misere * (rules.misere or rules.open_misere)}"
        f"{f', but never past {rules.target - TRICK_POINTS}' * rules.stop}."
    )
