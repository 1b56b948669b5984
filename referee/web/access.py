"""Who may see and do what.

Children are at this table, so pictures and controls are never public.
"""

import ipaddress
import secrets
import socket
import time
from collections import OrderedDict, deque
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "umpire"
LARGEST_BODY_BYTES = 16_384
REQUESTS_A_SECOND, BURST = 60, 300
MOST_CLIENTS, MOST_UMPIRES = 1024, 32
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None


def box_name() -> str:
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def is_the_boxs_own_screen(request: HTTPConnection) -> bool:
    address = _address(request.client.host) if request.client else None
    return bool(address and address.is_loopback)


class Umpires:
    """The box's own screen, and phones that were let in since it started."""

    def __init__(self) -> None:
        self._tokens: deque[str] = deque(maxlen=MOST_UMPIRES)
        self.admitted = 0

    def admit(self, token: str) -> None:
        self._tokens.append(token)
        self.admitted += 1

    def include(self, request: HTTPConnection) -> bool:
        shown = request.cookies.get(COOKIE, "").encode()
        return is_the_boxs_own_screen(request) or any(
            secrets.compare_digest(shown, t.encode()) for t in list(self._tokens)
        )


class Doorkeeper:
    """Refuses other sites' pages, borrowed host names, large bodies and floods."""

    def __init__(self, app: ASGIApp, *, lan: bool) -> None:
        self._app, self._lan = app, lan
        self._allowances: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def _is_our_name(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if address := _address(name):
            return self._lan or address.is_loopback
        return name == "localhost" or (
            self._lan and name in (box_name(), box_name().removesuffix(".local"))
        )

    def _is_a_flood(self, client: str) -> bool:
        now_s = time.monotonic()
        allowance, then_s = self._allowances.pop(client, (BURST, now_s))
        allowance = min(BURST, allowance + (now_s - then_s) * REQUESTS_A_SECOND)
        self._allowances[client] = (max(0, allowance - 1), now_s)
        if len(self._allowances) > MOST_CLIENTS:
            self._allowances.popitem(last=False)
        return allowance < 1

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        if self._is_a_flood(scope["client"][0] if scope.get("client") else ""):
            return 429, "That is too many requests. Wait a moment."
        if not self._is_our_name(host):
            return 421, "That is not this box's name. Use the address that it printed."
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (
            scope["path"].startswith("/api")
            and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        ):
            return 403, "Only the referee's own page may ask for that."
        if (
            "transfer-encoding" in headers
            or not length.isdecimal()
            or len(length) > 9
            or int(length) > LARGEST_BODY_BYTES
        ):
            return (
                413,
                f"A request must state its length, and be at most {LARGEST_BODY_BYTES} bytes.",
            )
        if scope["method"] == "POST" and not headers.get("content-type", "").startswith(
            "application/json"
        ):
            return 415, "Send JSON, with the type application/json."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, with_headers)
