"""Takes the README's picture of the site. Run it as `python -m docs.site_picture`."""

import tempfile
from pathlib import Path

from tests.site_visitor import Visitor, chromium, serving
from volsim._cli import main as volsim
from volsim._site.build import write_site

TYPED = "not yet", "advance 5s", "why web", "", "twice", "advance 10s"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_site(folder := Path(scratch, "site"), [], None, volsim, print)
        with serving(folder) as server, chromium() as browser:
            visitor = Visitor(browser, server.address, {"width": 1366, "height": 640})
            visitor.go("lesson/life")
            for line in TYPED:
                visitor.type(line)
            visitor.tab.screenshot(path=Path(__file__).with_name("site.png"))


if __name__ == "__main__":
    main()
