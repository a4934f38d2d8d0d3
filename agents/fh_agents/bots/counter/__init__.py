"""The `counter` bot: it deals the cards it cannot see, as the hand so far suggests, and plays its choices out."""

from fh_agents.bots.counter.bot import Counter as Counter
