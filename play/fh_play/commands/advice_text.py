"""What `fh advise` prints."""

from collections.abc import Mapping

from fh_env import Phase, View
from fh_env.notation.names import STRAIN_NAMES, pretty
from fh_env.render import to_text
from fh_eval.commands import shared
from fh_eval.grids import grid
from fh_play.coach.advice import Advice
from fh_play.wording.commentary import listed


def print_advice(view: View, advice: Advice) -> None:
    """Print the position, the advice with its reason, and what each option is worth."""
    print(f"{to_text(view)}\n")
    _show_choice(view, advice)
    _show_options(view, advice)
    if advice.chances:
        _show_chances(advice.chances)


def _show_choice(view: View, advice: Advice) -> None:
    moves = listed(advice.choice)
    if advice.choice == ("PASS",):
        choice = "pass"
    elif view.phase is Phase.AUCTION:
        choice = f"bid {moves}"
    elif view.phase is Phase.DISCARD:
        choice = f"throw away {moves}"
    else:
        choice = f"play {moves}" if view.trick else f"lead {moves}"
    reason = advice.reason[0].upper() + advice.reason[1:]
    print(f"The coach would {choice}. {reason}.\n")


def _show_options(view: View, advice: Advice) -> None:
    rows = grid("Move", "Points", "Behind", "Contract makes")
    best = advice.options[0]
    for option in advice.options:
        behind = "" if option is best else f"{best.points - option.points:.0f} ± {option.error:.0f}"
        chance = "" if option.chance is None else f"{option.chance:.0%}"
        rows.add_row(listed(option.moves), f"{round(option.points):+}", behind, chance)
    shared.console().print(rows)
    which = "the bid then standing is made, if it wins" if view.phase is Phase.AUCTION else "the contract is then made"
    print(
        "\nPoints: what the hand is then worth to your side, allowing for the score. The advice is the top row."
        "\nBehind: how far that is behind the advice, with its 95% margin of error. A lead within luck counts as 0."
        f"\nContract makes: how often {which}."
    )


def _show_chances(chances: Mapping[str, float]) -> None:
    print("\nThe chance of making each bid, if it wins the auction:\n")
    percentages = {bid: f"{chance:.0%}" for bid, chance in chances.items()}
    strain_signs = [pretty(f"6{strain}").removeprefix("6") for strain in STRAIN_NAMES]
    rows = grid("Tricks", *strain_signs)
    for level in range(6, 11):
        row = [percentages.get(f"{level}{strain}", "") for strain in STRAIN_NAMES]
        if any(row):
            rows.add_row(str(level), *row)
    shared.console().print(rows)
    miseres = [f"{pretty(bid)} {percentages[bid]}" for bid in ("MIS", "OMIS") if bid in percentages]
    if miseres:
        print(", ".join(miseres).capitalize())
