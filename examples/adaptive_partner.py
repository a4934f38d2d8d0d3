"""An agent that remembers: over a sitting it works out which network its partner bids like, and plays as that one.

Two networks that were trained apart do worse together than either does with itself, so it should pay to match one's
partner. This script measures whether it does. From this folder, the agent can also be entered by name:

fh eval adaptive_partner:Mimic+expert-v1 club --sittings 20
"""

import argparse
import collections

import fh_agents
import fh_eval
from fh_env import ACTIONS, View
from fh_eval.stats import mean_of

USUAL = "expert-v2"
# Loaded once, out here, since there is a `Mimic` for every seat of every sitting.
NETWORKS = {name: fh_agents.load(name) for name in (USUAL, "expert-v1")}


class Mimic:
    """An agent that plays as whichever network would have made the most of its partner's calls."""

    def __init__(self) -> None:
        self.calls_explained = collections.Counter(dict.fromkeys(NETWORKS, 0))

    @property
    def favourite(self) -> str:
        """The name of the network that is most like partner so far. A tie goes to the usual one."""
        [(name, _)] = self.calls_explained.most_common(1)
        return name

    def act(self, view: View) -> int:
        """Return the favourite network's move."""
        if len(view.legal_actions) == 1:
            return view.legal_actions[0]
        return NETWORKS[self.favourite].act(view)

    def end_hand(self, view: View) -> None:
        """Now that partner's cards have been played, ask each network what it would have called with them."""
        partner = (view.seat + 2) % 4
        # A led Joker is played as "JK:C", with the suit that it calls for.
        hand = [play.partition(":")[0] for player, play in view.plays if player == partner]
        if len(hand) < 10 or view.declarer == partner:  # A declarer's discards hide what it was dealt.
            return
        scores_before = [score - points for score, points in zip(view.scores, view.points, strict=True)]
        calls = [call for _, call in view.calls]
        for number, (caller, call) in enumerate(view.calls):
            if caller != partner:
                continue
            partners_view = View.of(
                view.rules, hand=hand, dealer=view.dealer, seat=partner, moves=calls[:number], scores=scores_before
            )
            for name, network in NETWORKS.items():
                if ACTIONS[network.act(partners_view)] == call:
                    self.calls_explained[name] += 1


def main() -> None:
    """Print what `Mimic` gains over its usual network, which is what it would be with no memory, on the same cards."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("partners", nargs="*", default=["expert-v1"])
    parser.add_argument("--sittings", type=int, default=150)
    parser.add_argument("--hands", type=int, default=20)
    options = parser.parse_args()
    length = {"sittings": options.sittings, "hands": options.hands}
    for partner in options.partners:
        adapting = fh_eval.duplicate_sittings([Mimic(), partner], "club", **length)
        unchanging = fh_eval.duplicate_sittings([USUAL, partner], "club", **length)
        gain = mean_of(adapting.outcomes - unchanging.outcomes)
        print(f"With {partner}, adapting gains {gain} points a hand: {adapting.margin} in place of {unchanging.margin}")


if __name__ == "__main__":
    main()
