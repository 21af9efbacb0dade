"""A loopback proxy in front of a real Neo4j, which injects the faults of networks and clusters."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

# The proxy offers only Bolt 5.4, whose handshake has a fixed length.
_HANDSHAKE = bytes.fromhex("6060b017 00000405") + bytes(12)
_RUN, _ROUTE, _SUCCESS, _FAILURE = b"\xb3\x10", b"\xb3\x66", b"\xb1\x70", b"\xb1\x7f"


def _pack(value):
    """Encode a value in PackStream."""
    match value:
        case str():
            return b"\xd1" + len(value.encode()).to_bytes(2) + value.encode()
        case list():
            return bytes([0x90 + len(value)]) + b"".join(map(_pack, value))
        case dict():
            items = b"".join(_pack(key) + _pack(item) for key, item in value.items())
            return bytes([0xA0 + len(value)]) + items
    return b"\xc9" + value.to_bytes(2)


def _pack_database_field(name):
    return b"\x82db" + bytes([0x80 + len(name)]) + name.encode()


def _split_run(message):
    """Return the query of a RUN message, and its remaining fields."""
    start = {0xD0: 4, 0xD1: 5}.get(message[2], 3)
    end = start + (int.from_bytes(message[3:start]) or message[2] & 0x0F)
    return message[start:end].decode(), message[end:]


async def _read_message(reader):
    message = b""
    while (size := int.from_bytes(await reader.readexactly(2))) or not message:
        message += await reader.readexactly(size)
    return message


def _write_message(writer, message):
    chunks = [message[start : start + 65_535] for start in range(0, len(message), 65_535)]
    writer.write(b"".join(len(chunk).to_bytes(2) + chunk for chunk in [*chunks, b""]))


class _Connection:
    def __init__(self, client_writer):
        self.client_writer = client_writer
        self.is_dropped = False
        self.fault = None


class BoltProxy:
    """One cluster member. `faults` holds (text, fault) pairs, each applied to one query that
    contains the text. A fault is an error code, or LOST_COMMIT."""

    LOST_COMMIT = "The transaction commits, and the connection closes before the response."

    def __init__(self, upstream_uri):
        self._upstream = urlsplit(upstream_uri)
        self.connections = set()
        self.faults = []
        self.readers = [self]
        self.database_name = "neo4j"
        # A lagging member reports the previous generation to a read that has no bookmarks.
        self.is_lagging = False
        self.is_frozen = False
        self.may_connect = threading.Event()
        self.may_connect.set()
        self.queries = []
        self.route_count = 0
        self.authority = None

    def drop_connections(self):
        """Discard all further traffic of the open connections, without closing them."""
        for connection in list(self.connections):
            connection.is_dropped = True

    def _build_routing_table(self):
        members = {"ROUTE": [self], "WRITE": [self], "READ": self.readers}
        servers = [
            {"role": role, "addresses": [proxy.authority for proxy in proxies]}
            for role, proxies in members.items()
        ]
        return {"rt": {"ttl": 300, "db": self.database_name, "servers": servers}}

    def _rewrite_run(self, connection, message):
        query, fields = _split_run(message)
        self.queries.append(query)
        if entry := next((entry for entry in self.faults if entry[0] in query), None):
            self.faults.remove(entry)
            connection.fault = entry[1]
            if connection.fault != self.LOST_COMMIT:
                query = "A syntax error, whose code the proxy replaces"
        if self.is_lagging and b"\x89bookmarks" not in fields:
            query = query.replace("graph.generation AS live", "graph.generation - 1 AS live")
            query = query.replace(
                "properties(graph)", "graph {.*, generation: graph.generation - 1}"
            )
        return _RUN + _pack(query) + fields

    async def _forward_requests(self, connection, reader, writer):
        while message := await _read_message(reader):
            if connection.is_dropped or self.is_frozen:
                continue
            if self.database_name != "neo4j":
                for old, new in ("neo4j", "absent"), (self.database_name, "neo4j"):
                    message = message.replace(_pack_database_field(old), _pack_database_field(new))
            if message.startswith(_ROUTE) and _pack_database_field("absent") not in message:
                self.route_count += 1
                response = _SUCCESS + _pack(self._build_routing_table())
                _write_message(connection.client_writer, response)
            elif message.startswith(_RUN):
                _write_message(writer, self._rewrite_run(connection, message))
            else:
                _write_message(writer, message)

    async def _forward_responses(self, connection, reader):
        while message := await _read_message(reader):
            if connection.fault == self.LOST_COMMIT and b"\x88bookmark" in message:
                return
            if connection.fault and message.startswith(_FAILURE):
                message = _FAILURE + _pack({"code": connection.fault, "message": "Injected."})
                connection.fault = None
            message = message.replace(
                _pack_database_field("neo4j"), _pack_database_field(self.database_name)
            )
            _write_message(connection.client_writer, message)

    async def handle_client(self, client_reader, client_writer):
        connection, writers, tasks = _Connection(client_writer), [client_writer], []
        self.connections.add(connection)
        try:
            with suppress(OSError, EOFError, asyncio.CancelledError):
                await client_reader.readexactly(len(_HANDSHAKE))
                await asyncio.to_thread(self.may_connect.wait)
                reader, writer = await asyncio.open_connection("127.0.0.1", self._upstream.port)
                writers.append(writer)
                writer.write(_HANDSHAKE)
                client_writer.write(await reader.readexactly(4))
                tasks = [
                    asyncio.create_task(self._forward_requests(connection, client_reader, writer)),
                    asyncio.create_task(self._forward_responses(connection, reader)),
                ]
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for writer in writers:
                writer.transport.abort()
            for task in tasks:
                task.cancel()
            self.connections.remove(connection)
            await asyncio.gather(*tasks, return_exceptions=True)


@contextmanager
def run_bolt_proxy(upstream_uri, ssl_context=None):
    proxy = BoltProxy(upstream_uri)
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    loop = runner.get_loop()
    server = loop.run_until_complete(
        asyncio.start_server(proxy.handle_client, "127.0.0.1", 0, ssl=ssl_context)
    )
    proxy.authority = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield proxy
    finally:
        proxy.may_connect.set()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        # The loop runs once more, to start the handlers of connections that were just accepted.
        for listener in server.sockets:
            loop.remove_reader(listener)
        loop.run_until_complete(asyncio.sleep(0.01))
        server.close()
        runner.close()
