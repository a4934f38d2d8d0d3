"""Determinization: dealing the cards that a seat cannot see, so that a search has whole games to play out.

`chains` and `evidence` are the parts of the posterior sampler, which starts from the deals of `beliefs` or `uniform`.
`metropolis` is the `counter` bot's own, which a versioned agent has to keep.
"""
