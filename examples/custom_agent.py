"""An agent of your own, as a learner's partner. From this folder, `fh eval custom_agent:Steady club` rates it."""

import gymnasium

from fh_env import ACTIONS, Phase, View


class Steady:
    """An agent that bids six of a long suit, leads from the top of its hand, and otherwise plays from the bottom."""

    def act(self, view: View) -> int:
        """Make the first legal move among those that it would like."""
        if view.phase is Phase.AUCTION:
            long_suits = [suit for suit in "HDCS" if sum(card[0] == suit for card in view.hand) >= 5]
            wanted = [f"6{suit}" for suit in long_suits] + ["PASS"]
        elif view.phase is Phase.PLAY and view.trick is None:
            wanted = list(view.hand)
        else:
            wanted = list(reversed(view.hand))
        choices = [move for move in wanted if move in view.legal_moves] or view.legal_moves
        return ACTIONS.index(choices[0])


if __name__ == "__main__":
    env = gymnasium.make("fh_env:FiveHundred-v0", partner=Steady(), opponents="beginner", render_mode="ansi")
    env.reset(seed=0)
    learner = Steady()
    over = False
    while not over:
        action = learner.act(env.unwrapped.game.view())
        _, reward, terminated, truncated, _ = env.step(action)
        over = terminated or truncated
    print(env.render())
    print(f"reward {reward:+}")
