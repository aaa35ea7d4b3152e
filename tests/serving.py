"""A web server on loopback that answers as it is told."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answers = self.server.answers.get(self.path, [404])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer == "silence":
            self.rfile.read()  # until the client gives up
            return
        status, body = (answer, b"") if isinstance(answer, int) else (200, b"half" if answer == "cut" else answer)
        self.send_response(status)
        self.send_header("Content-Length", str(2 * len(body) if answer == "cut" else len(body)))
        if status == 429:
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serve():
    """`answers` maps a path to what it gets in turn: bytes, a status, "cut" or "silence". The last one repeats."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.answers, running.address = [], {}, f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield running
        finally:
            running.shutdown()
