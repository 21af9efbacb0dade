"""An empty Flask route on the service's gunicorn: the baseline of bench/http_speed.py."""

import argparse
import socket

from flask import Flask

from phrasewalk.web.server import GunicornApplication


def create_app() -> Flask:
    app = Flask(__name__)
    app.add_url_rule("/readyz", "empty", lambda: "")
    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--workers", type=int, required=True)
    arguments = parser.parse_args()
    listener = socket.create_server(("127.0.0.1", arguments.port))
    GunicornApplication(create_app, listener, workers=arguments.workers).run()
