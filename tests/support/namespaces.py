"""A small LAN of network namespaces, made and removed here."""

import os
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager

from tests.support.terminal import MAZERACE


class NoNamespaces(Exception):
    pass


def ip(command):
    subprocess.run(["ip", *command.split()], check=True, capture_output=True)


@contextmanager
def two_machines():
    """A host and a friend, who share one network. Each also has another, which the other cannot reach."""
    if sys.platform != "linux" or not shutil.which("ip") or os.geteuid():
        raise NoNamespaces("network namespaces need Linux, root and iproute2")
    names = host, friend = [f"mazerace-{role}-{secrets.token_hex(3)}" for role in ("host", "friend")]
    try:
        ip(f"netns add {host}")
    except subprocess.CalledProcessError as error:
        raise NoNamespaces(f"network namespaces cannot be made here: {error.stderr.decode().strip()}") from error
    try:
        ip(f"netns add {friend}")
        for name, network in zip(names, ("198.51.100", "203.0.113"), strict=True):
            ip(f"-n {name} link add other type veth peer name nowhere")
            ip(f"-n {name} addr add {network}.1/24 dev other")
        ip(f"-n {host} link add shared type veth peer name shared netns {friend}")
        for number, name in enumerate(names, 1):
            ip(f"-n {name} addr add 192.0.2.{number}/24 dev shared")
            for device in ("lo", "other", "nowhere", "shared"):
                ip(f"-n {name} link set {device} up")
        yield [("netns", "exec", name, MAZERACE) for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], capture_output=True)
