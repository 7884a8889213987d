"""Serves a site on loopback, and drives it in headless Chromium as a visitor would."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
PATIENCE = 300_000  # ms; no test is timed, and a search on a busy machine is slow
LAPTOP = {"width": 1366, "height": 768}


class _Handler(SimpleHTTPRequestHandler):
    """Serves files with no special headers, as any static host does."""

    def guess_type(self, path):
        """Knows only the types that every host does."""
        known = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
        return known.get(Path(path).suffix, "application/octet-stream")

    def do_POST(self):
        self.server.posted.put(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(204)
        self.end_headers()

    def copyfile(self, source, output):
        content = source.read()
        self.server.sent[self.path] = len(content)
        output.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder: Path):
    """Gives a server with the site's `address`, below its root, and what it has `sent`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder.parent))
    server.address = f"http://127.0.0.1:{server.server_port}/{folder.name}/"
    server.sent, server.posted = {}, Queue()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def chromium():
    """Gives a browser in which no host's name resolves."""
    with sync_playwright() as playwright:
        no_network = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[no_network])
        try:
            yield browser
        finally:
            browser.close()


class Visitor:
    """Someone at the site. An error, an alert or a request for anything else is a complaint."""

    def __init__(self, browser, address, viewport=LAPTOP):
        self.address, self.complaints = address, []
        self.context = browser.new_context(viewport=viewport)
        self.context.set_default_timeout(PATIENCE)
        self.context.on("request", self._requested)
        self.tab = tab = self.context.new_page()
        tab.on("pageerror", lambda error: self.complaints.append(str(error)))
        tab.on("dialog", lambda dialog: (self.complaints.append("an alert"), dialog.dismiss()))

    def _requested(self, request):
        is_own = request.url.startswith((self.address, "blob:", "data:")) and "?" not in request.url
        if request.method != "GET" or not is_own:
            self.complaints.append(f"a request for {request.url}")

    def go(self, place=""):
        self.tab.goto(f"{self.address}#{place}")
        self.tab.wait_for_selector(f"main#{place.partition('/')[0] or 'home'}")
        self.wait()

    def reload(self):
        self.tab.reload()
        self.tab.wait_for_selector("main:visible")
        self.wait()

    def wait(self):
        """Waits until Python has answered all that the page has asked."""
        self.tab.wait_for_selector("body[data-waiting='0']")

    def press(self, label):
        self.tab.get_by_role("button", name=label, exact=True).click()

    def click(self, label):
        self.press(label)
        self.wait()

    def type(self, line):
        """Enters a line at the prompt, and returns what has been added above it."""
        before = self.text(".log")
        self.tab.locator(".line textarea:visible").fill(line)
        self.tab.keyboard.press("Enter")
        self.wait()
        return self.text(".log").removeprefix(before)

    def editor(self, file):
        return self.tab.locator(f"textarea[aria-label='{file}']:visible")

    def text(self, selector):
        return "\n".join(self.tab.locator(f"{selector}:visible").all_text_contents())
