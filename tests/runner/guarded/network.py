"""Calls a port on loopback in every ordinary way, and prints what happens."""

import _socket
import asyncio
import errno
import http.client
import http.server
import smtplib
import socket
import sys
import urllib.request

ADDRESS = HOST, PORT = "127.0.0.1", int(sys.argv[1])


def attempt(call, *args):
    try:
        print(call(*args))
    except OSError as error:
        print(errno.errorcode[getattr(error, "reason", error).errno].replace("WSA", ""))


async def call():
    await asyncio.sleep(0.01)
    await asyncio.open_connection(*ADDRESS)


opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
attempt(opener.open, f"http://{HOST}:{PORT}/scores?token=secret")
attempt(http.client.HTTPConnection(*ADDRESS).request, "POST", "/", b"12")
attempt(smtplib.SMTP, HOST, PORT, "localhost")
attempt(asyncio.run, call())
attempt(_socket.socket().connect, ADDRESS)
attempt(_socket.socket(type=socket.SOCK_DGRAM).sendto, b"12", ADDRESS)
attempt(http.server.HTTPServer, (HOST, 0), None)
print(socket.socket().connect_ex(ADDRESS) == errno.ECONNREFUSED)
print(socket.socket(type=socket.SOCK_DGRAM).sendto(b"12", ADDRESS))
one, other = socket.socketpair()
one.send(b"pair"), print(other.recv(4))
socket.create_connection(ADDRESS)
