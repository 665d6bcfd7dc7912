from socket import AF_INET, AF_INET6, create_server
from types import SimpleNamespace

import psutil
import pytest

from crowdclean.core.errors import SettingsError
from crowdclean.web.addresses import make_shared_url, require_free_port

INTERFACES = {
    "loopback": [(AF_INET, "127.0.0.1"), (AF_INET6, "::1")],
    "unplugged": [(AF_INET, "198.51.100.1")],
    "docker0": [(AF_INET, "192.0.2.1")],
    "wifi": [(AF_INET6, "fe80::1%wifi"), (AF_INET6, "2001:db8::7"), (AF_INET, "203.0.113.7")],
}


def plug_in(monkeypatch, *connected):
    """Give the machine the interfaces above, of which these are up."""
    addresses = {}
    for name, pairs in INTERFACES.items():
        addresses[name] = [SimpleNamespace(family=family, address=text) for family, text in pairs]
    states = {name: SimpleNamespace(isup=name in connected) for name in INTERFACES}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)


@pytest.mark.parametrize(
    ("address", "online", "offline"),
    [
        ("127.0.0.1", "127.0.0.1", "127.0.0.1"),
        ("::1", "[::1]", "[::1]"),
        ("0.0.0.0", "203.0.113.7", "127.0.0.1"),
        ("::", "[2001:db8::7]", "[::1]"),
    ],
)
def test_a_link_names_an_address_that_a_browser_can_open(monkeypatch, address, online, offline):
    plug_in(monkeypatch, "loopback", "docker0", "wifi")
    assert make_shared_url(address, 81) == f"http://{online}:81"
    plug_in(monkeypatch, "loopback")
    assert make_shared_url(address, 81) == f"http://{offline}:81"


def test_a_port_that_no_link_could_name_is_refused():
    with pytest.raises(SettingsError, match="from 1 to 65535"):
        require_free_port("localhost", 0)


def test_a_busy_port_is_called_so():
    with create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(SettingsError, match=f"^The port {port} is in use"):
            require_free_port("localhost", port)
