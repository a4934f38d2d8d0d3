import mimetypes
import re

from fh_play.coach.coach import Coach
from fh_play.web.app import create_app
from fh_play.web.routes import studies
from helpers import ROOT
from play.serving import SHARED


def test_a_script_is_served_as_one_whatever_the_system_calls_it(client, server, room, monkeypatch):
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    server.app = create_app(room.hall, Coach())
    reply = client.get(f"{server.address}/js/main.js")
    assert reply.headers["content-type"].startswith("text/javascript")


def test_no_file_outside_the_pages_folder_is_served(client, server):
    for path in ("/missing.js", "/%2e%2e/app.py"):
        assert client.get(server.address + path).json() == {"error": "Not Found"}


def test_the_reference_lists_exactly_the_routes_that_exist(room):
    table = create_app(room.hall, Coach(), SHARED).routes[0]
    routes = set()
    for route in [*table.routes, *studies.ROUTES]:
        path = route.path.replace("{match_id}", "ID").replace("{number:int}", "N")
        routes |= {f"{method} /api{path}" for method in route.methods - {"HEAD"}}
    reference = (ROOT / "docs" / "http.md").read_text("utf-8")
    assert set(re.findall(r"`((?:GET|POST|DELETE) /api/[\w/-]+)", reference)) == routes
