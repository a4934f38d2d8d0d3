"""The `club` bot: a sound, orthodox player that follows rules and never searches."""

from fh_agents.bots.club.bot import Club as Club
