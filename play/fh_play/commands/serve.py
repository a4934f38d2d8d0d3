"""`fh serve`: the browser table for many visitors and their friends, or for a study's participants."""

from pathlib import Path
from typing import Annotated

import typer

from fh_env import FhError
from fh_env.support.paths import data_folder


def serve(
    host: Annotated[str, typer.Option(help="Listen on this address, or 0.0.0.0 for all.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on, or 0 for any free one.")] = 8600,
    public_url: Annotated[
        str | None, typer.Option(help="The address of a proxy in front of it, such as https://cards.example.org.")
    ] = None,
    study: Annotated[Path | None, typer.Option(help="Serve the study that this file describes, and no more.")] = None,
    guest: Annotated[list[str] | None, typer.Option(help="Offer this agent in free play too; repeatable.")] = None,
    folder: Annotated[Path | None, typer.Option(help="Keep the database here instead of in your data folder.")] = None,
    max_visitors: Annotated[int, typer.Option(min=1, help="Keep the matches of this many visitors.")] = 10_000,
    max_megabytes: Annotated[int, typer.Option(min=1, help="Begin nothing new once this much is stored.")] = 1_000,
) -> None:
    """Serve the table to many visitors, who can invite their friends, or run a study of agents against people."""
    if not host.strip():
        raise FhError("--host takes an address, such as 0.0.0.0")
    if study is not None and guest:
        raise FhError("--guest is for free play, and a study has none: name the agent in one of its arms")

    from fh_play.room.hall import Capacity, Hall
    from fh_play.room.roster import Roster
    from fh_play.room.saves import Saves
    from fh_play.study.conduct import Study, is_a_study
    from fh_play.study.design import Design
    from fh_play.web.access import Access, origin_of
    from fh_play.web.server import serve_visitors

    access = Access(host, is_shared=True, public_origin=None if public_url is None else origin_of(public_url))
    design = None if study is None else Design.read(study)
    roster = Roster(is_public=True)
    for spec in guest or ():
        roster.invite(spec)

    usual_folder = data_folder() / "server" if design is None else design.folder
    saves = Saves(folder or usual_folder)
    if design is None and is_a_study(saves):
        raise FhError(f"{saves.folder} holds a study, whose arms must stay hidden: add --study, or give another folder")
    if design is not None and not is_a_study(saves) and saves.visitor_count() > 0:
        raise FhError(f"{saves.folder} holds a table's matches: give the study a folder of its own")
    hall = Hall(saves, roster, Capacity(max_visitors, max_megabytes))
    serve_visitors(hall, access, port, None if design is None else Study(design, hall))
