"""How long Chromium takes to open pages of `poem graph`: python benchmarks/speed/viewer.py PAGE.html..."""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

RUNS = 3


def seconds_to_open(browser: Browser, path: Path) -> float:
    """In a new tab, until the first graph has been painted."""
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto(path.absolute().as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return time.perf_counter() - start


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for path in map(Path, sys.argv[1:]):
            seconds = median(seconds_to_open(browser, path) for _ in range(RUNS))
            print(f"{path}: {path.stat().st_size / 1e6:.1f} MB, {seconds:.2f} s")


if __name__ == "__main__":
    main()
