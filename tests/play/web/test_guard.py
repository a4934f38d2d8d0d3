import pytest

from fh_env import FhError
from fh_play.coach.coach import Coach
from fh_play.web.access import Access, origin_of
from fh_play.web.app import create_app


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8500", "Origin": "http://localhost:8500"}, 200),
        ({"Host": "[::1]:8500"}, 200),
        ({"Host": "elsewhere.example:8500"}, 403),
        ({"Host": "localhost.elsewhere.example"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:8501"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_host_and_origin(client, room, headers, status):
    assert client.post("matches", json={"table": 1}, headers=headers).status_code == status
    assert len(room.open_matches()) == (1 if status == 200 else 0)


@pytest.mark.parametrize("host", ["127.0.0.2", "0.0.0.0"])
def test_host_needs_the_token(client, server, room, host):
    server.app = create_app(room.hall, Coach(), Access(host, token="sesame"))
    client.base_url = server.address
    client.headers["Host"] = "127.0.0.2:8500"
    for path in ("/", "/api/lobby", "/js/main.js", "/?token=wrong", "/?token=sésame", "/?token="):
        assert client.get(path).status_code == 401
    welcome = client.get("/?token=sesame")
    assert welcome.headers["location"] == "/"
    client.headers["Cookie"] = welcome.headers["set-cookie"].partition(";")[0]
    assert client.get("/api/lobby").status_code == 200
    assert client.get("/api/lobby", headers={"Host": "elsewhere.example:8500"}).status_code == 403


def test_the_page_may_load_nothing_from_elsewhere(client, server):
    assert client.get(server.address).headers["content-security-policy"].startswith("default-src 'self';")


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("cards.example", "https://cards.example", 200),
        ("127.0.0.1:8600", "https://cards.example", 200),  # A proxy that does not pass the host on.
        ("cards.example", "http://cards.example", 403),
        ("cards.example", "https://cards.example:8443", 403),
        ("cards.example", "https://elsewhere.example", 403),
        ("elsewhere.example", "https://cards.example", 403),
    ],
)
def test_behind_a_proxy_only_the_public_origin_is_let_in(client, server, room, host, origin, status):
    server.app = create_app(room.hall, Coach(), Access(is_shared=True, public_origin="https://cards.example"))
    assert client.post("matches", json={"table": 1}, headers={"Host": host, "Origin": origin}).status_code == status


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Cards.Example:443/ ", "https://cards.example"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://kärten.example", "https://xn--krten-gra.example"),
    ],
)
def test_a_public_address_is_read_as_a_browser_would(typed, origin):
    assert origin_of(typed) == origin


@pytest.mark.parametrize("typed", ["cards.example", "https://cards.example/500", "ftp://a", "https://a:b", "https://"])
def test_a_public_address_must_be_a_whole_site(typed):
    with pytest.raises(FhError, match="no path"):
        origin_of(typed)
