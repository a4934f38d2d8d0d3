from fh_play.web import listening


def test_a_busy_port_gets_another():
    with listening.listen(listening.LOOPBACK, 0) as first:
        host, busy_port = first.getsockname()
        with listening.listen(host, busy_port) as second:
            assert second.getsockname()[1] != busy_port


def test_links_for_every_address(monkeypatch):
    monkeypatch.setattr(listening, "_own_addresses", lambda: ["127.0.1.1", "192.0.2.7"])
    assert listening.addresses("0.0.0.0") == ["127.0.0.1", "192.0.2.7"]
    assert listening.addresses("::1") == ["[::1]"]
