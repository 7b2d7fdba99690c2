"""Finds this computer's address on the LAN by asking the system, without sending anything."""

from __future__ import annotations

import socket
import struct
import sys
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network

from dicetower.user_input import quote
from shared_rules.errors import Refusal

# Likeliest to be a home's Wi-Fi first. An address that the internet reaches is never picked.
_PRIVATE = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
# Containers, virtual machines and VPNs, which no phone in the room is on.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "lxc", "lxd", "podman", "cni")
_TUNNELS = ("tun", "tap", "utun", "wg", "tailscale", "zt", "ppp")
_RUNNING = 0x40
NO_LAN = (
    "this computer has no address on a private network: join the Wi-Fi that the players are on, "
    "or name the address with --lan-address"
)


def lan_addresses() -> list[str]:
    """Returns this computer's addresses on the LAN, the likeliest first."""
    found = [
        (rank, address)
        for name, address in _interfaces()
        for rank, network in enumerate(_PRIVATE)
        if IPv4Address(address) in network and not name.startswith(_VIRTUAL + _TUNNELS)
    ]
    return [address for _, address in sorted(found, key=lambda each: each[0])]


def read_address(text: str) -> str:
    try:
        address = IPv4Address(text.strip())
    except ValueError:
        raise Refusal(f"--lan-address takes one such as 192.168.1.20, not {quote(text)}") from None
    if address.is_unspecified or address.is_multicast or address.is_reserved:
        raise Refusal(f"--lan-address takes one address of this computer, and {address} is not one")
    return str(address)


def _interfaces() -> list[tuple[str, str]]:
    """Lists the name and IPv4 address of each network interface that is up."""
    found: list[tuple[str, str]] = []
    if sys.platform == "win32":  # It answers for its own name from its list of adapters.
        with suppress(OSError):
            found = [("", each) for each in socket.gethostbyname_ex(socket.gethostname())[2]]
    else:
        import fcntl

        linux = sys.platform == "linux"  # SIOCGIFFLAGS and SIOCGIFADDR, or else as BSD has them.
        get_flags, get_address = (0x8913, 0x8915) if linux else (0xC0206911, 0xC0206921)
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                request = struct.pack("16s24x", name.encode())
                with suppress(OSError):  # It has no IPv4 address.
                    (flags,) = struct.unpack_from("H", fcntl.ioctl(handle, get_flags, request), 16)
                    address = socket.inet_ntoa(fcntl.ioctl(handle, get_address, request)[20:24])
                    found += [(name, address)] if flags & _RUNNING else []
    return found
