"""An agent of your own, as a learner's partner. From this folder, `fh eval custom_agent:Steady club` rates it."""

import gymnasium

from fh_env import ACTIONS, Phase, View


class Steady:
    """Bids six of a long suit. Leads from the top of its hand, and otherwise plays from the bottom."""

    def act(self, view: View) -> int:
        if view.phase is Phase.AUCTION:
            long_suits = [suit for suit in "HDCS" if sum(card[0] == suit for card in view.hand) >= 5]
            wanted = [*(f"6{suit}" for suit in long_suits), "PASS"]
        elif view.phase is Phase.PLAY and view.trick is None:
            wanted = list(view.hand)
        else:
            wanted = list(reversed(view.hand))
        legal = view.legal_moves
        return ACTIONS.index(next((move for move in wanted if move in legal), legal[0]))


if __name__ == "__main__":
    env = gymnasium.make("fh_env:FiveHundred-v0", partner=Steady(), opponents="beginner", render_mode="ansi")
    env.reset(seed=0)
    learner, over = Steady(), False
    while not over:
        _, reward, terminated, truncated, _ = env.step(learner.act(env.unwrapped.game.view()))
        over = terminated or truncated
    print(env.render(), f"reward {reward:+}", sep="\n")
