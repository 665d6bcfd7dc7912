"""A server on loopback inside the test's own process."""

import threading
from contextlib import contextmanager

from werkzeug.serving import make_server


@contextmanager
def serve_in_thread(app):
    """Serve a WSGI app for the length of a `with` block, and yield its URL."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
