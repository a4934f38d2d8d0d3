"""The scripted bots: `random`, `beginner`, `club` and `counter`.

Their kernels share some words. Cards, seats and bids come in sets, as the bits of an integer. `out` is the set of cards
that the seat cannot see, a master is a card that none of those outranks in its suit, and an ally is a partner or, with
three seats, the other defender.
"""
