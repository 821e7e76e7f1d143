"""Make the machine seem offline, with nothing listening on it either."""

from __future__ import annotations

import errno
import os
import re
import sys
from typing import Any, Callable, NoReturn

from .callers import is_library_loading, library_frames
from .replacing import replace

_LOCAL = r"|localhost|127\.[\d.]+|0\.0\.0\.0|::1?"
_SCREEN = "/tmp/.X11-unix/"
_REASONS = {
    errno.ECONNREFUSED: "Connection refused",
    errno.ENETUNREACH: "Network is unreachable",
    errno.EADDRNOTAVAIL: "Cannot assign requested address",
}
"""Windows' `strerror` does not know these."""


def _text(host: Any) -> str:
    return os.fsdecode(bytes(host) if isinstance(host, bytearray) else host or "")


def _is_local(host: Any) -> bool:
    return bool(re.fullmatch(_LOCAL, _text(host)))


def _needs_look_up(host: Any) -> bool:
    socket, name = sys.modules["_socket"], _text(host).partition("%")[0]
    try:
        socket.inet_pton(socket.AF_INET6 if ":" in name else socket.AF_INET, name)
    except OSError:
        return name not in ("", "localhost", "<broadcast>")
    return False


def _host_of(address: Any) -> str:
    """Give "" for an address that is not the internet's, such as the path of a Unix socket."""
    has_host = isinstance(address, tuple) and isinstance(address[0], (str, bytes))
    return _text(address[0]) if has_host else ""


def _describe(address: Any) -> str:
    if isinstance(address, (str, bytes)):
        return os.path.basename(_text(address).lstrip("\0"))
    host = _host_of(address).rpartition("@")[2]  # urllib leaves a URL's password in the host
    host = f"[{host}]" if ":" in host else host
    port = address[1] if isinstance(address, tuple) and len(address) > 1 else None
    return (f"{host}:{port}" if port else host) if host else f"port {port}"


def _is_making_pair() -> bool:
    """Say whether this is `socketpair`, which on Windows connects to itself on loopback."""
    return any(frame.f_code.co_name.endswith("socketpair") for frame in library_frames())


def _fail(code: int) -> NoReturn:
    raise OSError(code, _REASONS[code])


def _fail_look_up() -> NoReturn:
    socket = sys.modules["_socket"]
    raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")


class Network:
    """Each `check_` method raises the error that an offline machine would give."""

    def __init__(self, report: Callable[[str], object]) -> None:
        self._report = report

    def check_connect(self, address: Any, verb: str = "connecting to") -> None:
        is_screen = isinstance(address, (str, bytes)) and _SCREEN in _text(address)
        if address is None or is_screen or _is_making_pair():
            return
        self._report(f"{verb} {_describe(address)}")
        if _needs_look_up(_host_of(address)):
            _fail_look_up()
        _fail(errno.ECONNREFUSED if _is_local(_host_of(address)) else errno.ENETUNREACH)

    def check_send(self, address: Any) -> None:
        self.check_connect(address, "sending to")

    def check_listen(self, address: Any) -> None:
        if _is_making_pair():
            return
        if not (is_library_loading() and address == ("::1", 0)):  # urllib3 tries out IPv6 so
            self._report(f"listening on {_describe(address)}")
        _fail(errno.EADDRNOTAVAIL)

    def check_name(self, host: Any, port: Any = None) -> None:
        if _needs_look_up(host):
            self._report(f"{'connecting to' if port else 'looking up'} {_describe((host, port))}")
            _fail_look_up()

    def check_address(self, host: Any) -> None:
        """Refuse to find the name of an address."""
        if not (_is_local(host) or host == sys.modules["_socket"].gethostname()):
            self._report(f"looking up {_text(host)}")
        _fail_look_up()

    def guard_socket(self, module: Any) -> None:
        """Check before the audit hook can: C looks a host's name up before it raises the event."""
        socket, real = module.socket, module.socket.__base__

        def checking(name: str, check: Callable[..., object]) -> None:
            def call(sock: Any, *args: Any) -> Any:
                check(sock, *args)
                return getattr(real, name)(sock, *args)

            if hasattr(real, name):
                setattr(socket, name, call)

        def connect_ex(sock: Any, address: Any) -> Any:
            try:
                self.check_connect(address)
            except module.gaierror:
                raise
            except OSError as error:
                return error.errno
            return real.connect_ex(sock, address)

        def send_to(sock: Any, data: Any, *args: Any) -> Any:
            try:
                self.check_send(args[-1])
            except ConnectionRefusedError:  # a datagram that nobody takes is lost with no error
                return memoryview(data).nbytes
            return real.sendto(sock, data, *args)

        def on_loopback(find: Any) -> Any:
            def call(host: Any, *args: Any, **options: Any) -> Any:
                return find("127.0.0.1" if host == module.gethostname() else host, *args, **options)

            return call

        def find_all(host: Any) -> Any:
            return host, [], [module.gethostbyname(host)]

        checking("connect", lambda sock, address: self.check_connect(address))
        checking("bind", lambda sock, address: self.check_listen(address))
        checking("listen", lambda sock, *args: self.check_listen(("", 0)))
        checking("sendmsg", lambda sock, *args: self.check_send(args[3] if args[3:] else None))
        socket.connect_ex, socket.sendto = connect_ex, send_to
        finders = {n: on_loopback(getattr(module, n)) for n in ("gethostbyname", "getaddrinfo")}
        replace(module, {**finders, "gethostbyname_ex": find_all})

    def guard_proactor(self, module: Any) -> None:
        """Guard asyncio on Windows, which does not call the socket's methods."""
        proactor = module.IocpProactor
        proactor.connect = lambda _, sock, address: self.check_connect(address)
        real = proactor.sendto

        def send_to(own: Any, sock: Any, data: Any, flags: int = 0, addr: Any = None) -> Any:
            self.check_send(addr)
            return real(own, sock, data, flags, addr)

        proactor.sendto = send_to
