"""The gunicorn worker. Its threads keep answering while some wait for Neo4j or for a client."""

import contextlib
import re
import socket
from http import HTTPStatus

from gunicorn.http import Request, RequestParser, errors
from gunicorn.util import write_nonblock

from phrasewalk.web.balancing import BalancedWorker
from phrasewalk.web.parsing import MAX_URL_BYTES
from phrasewalk.web.responses import (
    INTERNAL_ERROR_DETAIL,
    PROBLEM_MEDIA_TYPE,
    build_problem,
    encode_json,
    log_internal_error,
)


class _Request(Request):  # type: ignore[misc]
    def parse(self, unreader: object) -> object:
        try:
            return super().parse(unreader)
        except BlockingIOError:
            # The client stalled, which is not a server error.
            raise errors.NoMoreData from None

    def parse_request_line(self, line: bytes) -> None:
        """Accept `?phrase=帮助`, which curl sends as it was typed and gunicorn would refuse."""
        if not line.isascii():
            line = re.sub(rb"[\x80-\xff]", lambda match: b"%%%02X" % match[0][0], line)
        super().parse_request_line(line)


class Worker(BalancedWorker):
    def init_process(self) -> None:
        RequestParser.mesg_class = _Request
        super().init_process()

    def murder_pending(self) -> None:
        """Expire browsers' idle preconnections at shutdown. The method name is gunicorn's."""
        if not self.alive:
            for connection in self.pending_conns:
                connection.timeout = 0
        super().murder_pending()

    def handle_error(
        self, req: object, client: socket.socket, addr: object, exc: BaseException
    ) -> None:
        """Send a problem document, where gunicorn would send HTML and log the request's URL."""
        status, detail = _get_status_and_detail(exc)
        body = encode_json(build_problem(status, detail))
        head = (
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nConnection: close\r\n"
            f"Content-Type: {PROBLEM_MEDIA_TYPE}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        with contextlib.suppress(OSError):
            write_nonblock(client, head.encode() + body)


def _get_status_and_detail(error: BaseException) -> tuple[int, str]:
    match error:
        case errors.LimitRequestLine():
            return 414, f"The request line is over {MAX_URL_BYTES:,} bytes. Use POST instead."
        case errors.LimitRequestHeaders():
            return 431, "The request has too many headers, or one that is too long."
        case errors.ParseException():
            return 400, "The request is not valid HTTP. Percent-encode any spaces in the URL."
    log_internal_error(error)
    return 500, INTERNAL_ERROR_DETAIL
