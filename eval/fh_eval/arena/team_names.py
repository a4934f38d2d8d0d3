"""Reading a team as it is typed. This needs no kernel, so a command can check its teams at once."""

import os


def names_in(team: str) -> list[str]:
    """Split a team such as `expert+club` into its members, unless the whole of it names a file."""
    is_a_file = os.path.isfile(team)  # noqa: PTH113 - Path raises on an overlong name.
    return [team] if is_a_file else team.split("+")
