"""Real Chromium, looking at a built site that is served on the loopback address.

with serve(folder) as address, chromium() as browser:
    visit = Visit(browser, address, width=390, color_scheme="dark")
    page = visit.open("guide.html?model=a")
    assert visit.errors == visit.outside_requests == visit.findings("main") == []
"""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support import ROOT, missing, tool

AXE = ROOT / ".tools/node_modules/axe-core/axe.min.js"
# No name or address resolves but the site's. Playwright's routes would turn the cache off.
OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# A page is gone before V8's best compiler, or its frequent collections, would pay off.
THRIFTY = "--js-flags=--max-opt=2 --min-semi-space-size=64 --single-threaded-gc"


class _QuietHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # A page's thirty files then share a few connections.
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def translate_path(self, path):
        return str(AXE) if path.endswith(f"/{AXE.name}") else super().translate_path(path)

    def send_error(self, code, *arguments):
        """As a static host does: the site's own page, at the address that was asked for."""
        page = next(Path(self.directory).glob("**/404.html"), None) if code == 404 else None
        if not page:
            return super().send_error(code, *arguments)
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", page.stat().st_size)
        self.end_headers()
        return self.command == "GET" and self.wfile.write(page.read_bytes())

    def do_GET(self):
        if self.path == "/favicon.ico":  # Chromium asks for it unbidden.
            self.send_response(204)
            self.end_headers()
        else:
            super().do_GET()


@contextmanager
def serve(folder):
    """Yields the site's address, which ends in a slash."""
    handler = partial(_QuietHandler, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def chromium():
    """Hold it no longer than a module: Playwright allows one at a time in a thread."""
    # The headless shell is the same engine, and opens a tab in half the time.
    path = shutil.which("chromium-headless-shell") or tool("chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=[*OFFLINE, THRIFTY]) as browser,
    ):
        yield browser


def follow(link):
    """Click a link, and wait until the next page's scripts have run."""
    with link.page.expect_navigation():
        link.click()


class Visit:
    """One reader's tab. A request for anything but the site is noted, and fails."""

    def __init__(self, browser, address, width=1280, **options):
        self.address = address
        self.errors, self.outside_requests = [], []
        self.context = browser.new_context(
            viewport={"width": width, "height": 800},
            permissions=["clipboard-read", "clipboard-write"],
            **options,
        )
        self.context.on("request", self._note)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def _note(self, request):
        if not request.url.startswith(self.address):
            self.outside_requests.append(request.url)

    def open(self, path):
        self.page.goto(self.address + path)
        return self.page

    def forget(self):
        """Make this a new reader's tab again, but for the files in its cache."""
        self.page.evaluate("localStorage.clear(), sessionStorage.clear()")
        self.errors.clear()
        self.outside_requests.clear()

    def close(self):
        self.context.close()

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def scrolls_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")

    def findings(self, selector, ignore=(), rules=None):
        """What these rules of axe, or all, find in the selected parts, as `rule: element`."""
        if not AXE.is_file():
            missing("axe-core (npm install --prefix .tools axe-core)")
        if not self.page.evaluate("'axe' in window"):
            self.page.add_script_tag(url=self.address + AXE.name)
        context = {"include": [selector], "exclude": list(ignore)}
        options = {"resultTypes": ["violations"], "selectors": False}
        if rules:
            options["runOnly"] = rules
        run = "async given => (await axe.run(...given)).violations"
        violations = self.page.evaluate(run, [context, options])
        return [
            f"{violation['id']}: {node['html'][:120]}"
            for violation in violations
            for node in violation["nodes"]
        ]
