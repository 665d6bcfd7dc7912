"""The address on which the server listens, and the URLs at which it is reached."""

import errno
import socket
import threading
import webbrowser
from contextlib import suppress
from ipaddress import ip_address

import psutil

from crowdclean.core.errors import SettingsError

_USUAL_PORTS = range(8000, 8020)
_LOOPBACK_FOR_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}

# How the names of containers', virtual machines' and VPNs' interfaces begin. They come last.
_VIRTUAL_INTERFACES = (
    *("docker", "br-", "bridge", "veth", "vEthernet", "virbr", "vmnet", "vboxnet"),
    *("tun", "utun", "tap", "wg", "tailscale"),
)


def require_free_port(host: str, port: int) -> str:
    """Return the host's IP address, after checking that the port on it is free.

    The web server would silently share a port that another server is using, so this tries it first.

    Raises:
        SettingsError: The host is unknown, or the port is busy or not allowed.
    """
    if port == 0:  # The system would choose another one for each process, and no link has it.
        raise SettingsError("The port 0 cannot be used. Choose one from 1 to 65535.")
    name = "127.0.0.1" if host == "localhost" else host.strip("[]")
    try:
        candidates = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)
        family, *_, socket_address = candidates[0]
        address = str(socket_address[0])
        socket.create_server((address, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise SettingsError(_word_refusal(host, port, error)) from None
    return address


def _word_refusal(host: str, port: int, error: Exception) -> str:
    if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
        return (
            f"The port {port} is in use, perhaps by a server that you started earlier. "
            "Choose another with --port, or stop that server."
        )
    return f"{host}, port {port} cannot be used ({error}). Choose another with --port or --host."


def find_free_port(host: str) -> int:
    """Return a free port from 8000 up or, if there is none, 8000 for the usual refusal."""
    for port in _USUAL_PORTS:
        with suppress(SettingsError):
            require_free_port(host, port)
            return port
    return _USUAL_PORTS[0]


def open_in_browser(link: str) -> None:
    """Open a link without waiting, since a browser that runs in the terminal would block."""
    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


def make_local_url(address: str, port: int) -> str:
    """Return the URL at which this machine reaches a server that listens on this address."""
    host = _LOOPBACK_FOR_WILDCARD.get(address, address)
    if ":" in host:
        return f"http://[{host}]:{port}"
    return f"http://{host}:{port}"


def make_shared_url(address: str, port: int) -> str:
    """Return the URL to hand out for a server that listens on this address.

    A browser cannot open an address that means every interface, and other machines often cannot
    look up this one's name. So the first address that it has on a network takes their place.
    """
    if address not in _LOOPBACK_FOR_WILDCARD:
        return make_local_url(address, port)
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    candidates = [*_list_network_addresses(family), address]
    return make_local_url(candidates[0], port)


def _list_network_addresses(family: socket.AddressFamily) -> list[str]:
    connected = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = []
    interfaces = psutil.net_if_addrs()
    for name in sorted(interfaces, key=lambda name: name.startswith(_VIRTUAL_INTERFACES)):
        for entry in interfaces[name]:
            if name in connected and entry.family == family and _is_routed(entry.address):
                addresses.append(entry.address)
    return addresses


def _is_routed(address: str) -> bool:
    parsed = ip_address(address)
    return not parsed.is_loopback and not parsed.is_link_local
