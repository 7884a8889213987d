"""The site in headless Chromium: its download, the time to a first answer, and its shell.

It needs the `dev` extra and `chromium`. The site is served on loopback, so the times have no
network in them. CPU time is that of the whole browser, for machines too busy to trust the clock.
An idle machine takes no longer than either, so the lesser is held to the target.
Run it as `python -m benchmarks.site`.
"""

import gzip
import statistics
import tempfile
import time
from pathlib import Path

from tests.site_visitor import Visitor, chromium, serving
from volsim._cli import main as volsim
from volsim._site.build import write_site

VISITS = 3
MOST_BYTES, MOST_TO_FIRST_ANSWER, MOST_FOR_A_COMMAND = 20e6, 10, 0.3
EXPERIMENT = "subpath-held-open"
COMMANDS = (
    *("kubectl get pods", "step", "advance 15s", "next 2", "findmnt", "lsof", "df -h"),
    *("kubectl describe pod a", "kubectl get pod a -o jsonpath={.metadata.uid}"),
    *("kubectl exec a -- ls /", "kubectl delete pod a", "advance 1m", "why a", "diagram"),
    *("journalctl -u kubelet | tail", "back", "kubectl get pods -o yaml", "advance 1h", "why a"),
)
# Timed in the page, from the key until the answer and the picture are in the document.
TIME_A_COMMAND = """async (line) => {
  const input = document.querySelector("#playground-shell .line textarea");
  const answered = new Promise((resolve) => {
    const observer = new MutationObserver(() => (observer.disconnect(), resolve()));
    observer.observe(document.querySelector("#playground-shell .diagram"), { childList: true });
  });
  input.value = line;
  const began = performance.now();
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  await answered;
  return (performance.now() - began) / 1000;
}"""


def cpu_seconds(browser) -> float:
    session = browser.new_browser_cdp_session()
    return sum(each["cpuTime"] for each in session.send("SystemInfo.getProcessInfo")["processInfo"])


def first_answer(browser, visitor: Visitor) -> tuple[float, float]:
    """Opens the playground with nothing cached, and at once runs an experiment that sticks."""
    began, cpu = time.monotonic(), cpu_seconds(browser)
    visitor.tab.goto(f"{visitor.address}#playground")
    visitor.tab.select_option("#experiment", EXPERIMENT)
    visitor.press("Run")
    visitor.tab.wait_for_selector("#result .output")
    return time.monotonic() - began, cpu_seconds(browser) - cpu


def shell_times(browser, visitor: Visitor) -> list[tuple[float, float]]:
    visitor.click("Shell")
    times = []
    for line in COMMANDS:
        cpu = cpu_seconds(browser)
        times.append((visitor.tab.evaluate(TIME_A_COMMAND, line), cpu_seconds(browser) - cpu))
    return times


def medians(samples) -> tuple[float, ...]:
    return tuple(map(statistics.median, zip(*samples, strict=True)))


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "site")
        write_site(folder, [], None, volsim, print)
        openings, sessions = [], []
        with serving(folder) as server:
            for _ in range(VISITS):
                with chromium() as browser:
                    visitor = Visitor(browser, server.address)
                    openings.append(first_answer(browser, visitor))
                    sessions.append(shell_times(browser, visitor))
        files = (path for path in folder.rglob("*") if path.is_file())
        packed = sum(len(gzip.compress(path.read_bytes())) for path in files)
    download = sum(server.sent.values())
    print(f"download: {download / 1e6:.1f} MB, or {packed / 1e6:.1f} MB with gzip")
    print("first answer: {:.1f} s ({:.1f} s of CPU)".format(*medians(openings)))
    commands = [medians(each) for each in zip(*sessions, strict=True)]
    print("a shell command: {:.3f} s ({:.3f} s of CPU) at the median".format(*medians(commands)))
    for (seconds, cpu), line in sorted(zip(commands, COMMANDS, strict=True), reverse=True)[:4]:
        print(f"  {seconds:.3f} s ({cpu:.3f} s of CPU)  {line}")
    return int(
        download >= MOST_BYTES
        or min(medians(openings)) >= MOST_TO_FIRST_ANSWER
        or max(map(min, commands)) >= MOST_FOR_A_COMMAND
    )


if __name__ == "__main__":
    raise SystemExit(main())
