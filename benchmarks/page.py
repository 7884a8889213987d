"""How quickly the page of a long run opens and steps. Exits with 1 if a target is missed.

Each run is a Deployment with a disk for each pod, restarted several times. Times in the browser
include style and layout, in headless Chromium at 1920x1080. It needs the `dev` extra.
"""

import os
import platform
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import yaml
from playwright.sync_api import sync_playwright

import volsim

RUNS = (3, 45), (30, 5)  # pods and restarts
LEAST_RECORDS, MOST_OPENING_MS, MOST_STEP_MS = 10_000, 2000, 100

MOVES = """(isJump) => Array.from({ length: 200 }, (_, n) => {
  const slider = document.getElementById("slider");
  const began = performance.now();
  slider.value = isJump ? (n * 7919) % slider.max : Math.floor(slider.max / 2) + n;
  slider.dispatchEvent(new Event("input"));
  document.body.getBoundingClientRect();
  return performance.now() - began;
})"""


def scenario(pods, restarts):
    steps = [{"sleep": "1m"}]
    for number in range(restarts):
        merge = {"spec": {"template": {"metadata": {"annotations": {"restart": str(number)}}}}}
        steps += [{"patch": {"object": "deployment/app", "merge": merge}}, {"sleep": "5m"}]
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    pod = {
        "containers": [{"name": "app", "volumeMounts": [{"name": "data", "mountPath": "/data"}]}],
        "volumes": [{"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": claim}}}],
    }
    spec = {"replicas": pods, "template": {"spec": pod}}
    documents = [
        {"apiVersion": "volsim/v1", "kind": "Scenario", "spec": {"steps": steps}},
        {"kind": "Deployment", "metadata": {"name": "app"}, "spec": spec},
    ]
    return volsim.loads(yaml.dump_all(documents))


def cpu_clock(tab):
    """That of the page's own thread, which other load on the machine hardly affects."""
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable")

    def cpu_ms():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    return cpu_ms


def measure(tab, path, pods, restarts):
    """Whether the targets are met."""
    result = volsim.run(scenario(pods, restarts))
    began = time.process_time()
    result.html(path)
    writing, records = time.process_time() - began, len(result._recorded.trace)
    tab.goto(path.as_uri())
    opening = tab.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart")
    print(
        f"{pods} pods, {restarts} restarts: {records:,} records, "
        f"{int(tab.get_attribute('#slider', 'max')):,} steps, {path.stat().st_size / 1e6:.1f} MB, "
        f"written in {writing:.1f} s of CPU, open in {opening:.0f} ms"
    )
    cpu_ms = cpu_clock(tab)
    is_met = records >= LEAST_RECORDS and opening <= MOST_OPENING_MS
    for name in ("step", "jump"):
        began = cpu_ms()
        times = tab.evaluate(MOVES, name == "jump")
        cpu = (cpu_ms() - began) / len(times)
        usual, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"  a {name}: median {usual:.0f} ms, 95th percentile {slow:.0f} ms, CPU {cpu:.0f} ms")
        is_met &= slow <= MOST_STEP_MS
    return is_met


def main():
    if not (chromium := shutil.which("chromium")):
        sys.exit("There is no `chromium` on the PATH.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        print(f"Chromium {browser.version}, {platform.machine()}, {os.cpu_count()} cores")
        tab = browser.new_page(viewport={"width": 1920, "height": 1080})
        met = [measure(tab, Path(folder, f"{run[0]}.html"), *run) for run in RUNS]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
