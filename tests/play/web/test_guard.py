import pytest

from fh_play.coach.coach import Coach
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
    server.app = create_app(room, Coach(), host, token="sesame")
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
