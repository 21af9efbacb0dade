"""An HTTP server on loopback that stands in for a package registry or the model hub."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers))
        server.may_respond.wait()
        body = server.files.get(self.path)
        status = 404 if body is None else 200
        if server.error_statuses:
            status = server.error_statuses.pop(0)
        elif server.authorization not in (None, self.headers["Authorization"]):
            status = 401
        elif body and server.supports_ranges and (byte_range := self.headers["Range"]):
            first, last = map(int, byte_range.removeprefix("bytes=").split("-"))
            status, body = 206, body[first : last + 1]
        body = b"" if status >= 400 else body
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        for name, value in server.response_headers.items():
            self.send_header(name, value)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.end_headers()
        if self.command == "HEAD":
            return
        if server.truncated_response_count:
            server.truncated_response_count -= 1
            body = body[:1]
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class MockServer(ThreadingHTTPServer):
    """Serves `files` by path, after answering with each of `error_statuses` once."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.response_headers = {}
        self.may_respond = threading.Event()
        self.may_respond.set()
        self.error_statuses = []
        self.truncated_response_count = 0
        self.authorization = None
        self.supports_ranges = True

    def format_url(self, credentials):
        return self.url.replace("://", f"://{credentials}@")


@contextmanager
def run_mock_server():
    with MockServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.may_respond.set()
            server.shutdown()


@contextmanager
def run_mock_hub(monkeypatch):
    """Run a mock server, and point the Hugging Face client at it as HF_ENDPOINT would."""
    from huggingface_hub import close_session, constants, hf_hub_url

    with run_mock_server() as server:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_TOKEN", "hf_mock")
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        assert hf_hub_url("a/b", "c").startswith(server.url)
        try:
            yield server
        finally:
            close_session()
