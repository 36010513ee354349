#!/usr/bin/env python3
"""Gives tourcat's output to the programs that it is meant for.

It drives the site in headless Chromium, compiles the LaTeX and TikZ, and runs the blocks of the docs
that are marked `bash` or `python`. See .ci/run for what must be installed.
"""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from blake3 import blake3
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from measure import ROOT, TOURCAT, tourcat

HOSTILE = r"</title></script><img src=x onerror=window.attacked=1> \input{absent} $_^~#&% é"


def call(command: list[str], folder: Path) -> None:
    path = f"{Path(TOURCAT).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
        errors="replace",
        stdin=subprocess.DEVNULL,
    )
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(command)}\n{result.stdout[-3000:]}{result.stderr}")


def docs(folder: Path) -> None:
    for page in sorted((ROOT / "docs").glob("*.md")):
        for language, block in re.findall(r"^```(bash|python)\n(.*?)^```", page.read_text(), re.M | re.S):
            call(
                ["bash", "-eo", "pipefail", "-c", block]
                if language == "bash"
                else [sys.executable, "-c", block],
                folder,
            )


def latex(folder: Path) -> None:
    tourcat(["solve", "--board", "4x16", "--wrap", "cylinder", "-o", "ring"], folder)
    tourcat(["solve", "--board", "40x40", "-o", "large"], folder)
    pieces = [
        ["draw", "5", "--form", "both", "--mark", "slants,nets,angles", "--caption", HOSTILE],
        ["draw", "--symmetry", "binary"],
        ["draw", "collini"],
        ["draw", "ring", "--wrap", "cylinder", "--ring"],
        ["draw", "large"],
        ["list", "--limit", "5", "--columns", "number,id,symmetry_type,angles", "--format", "latex"],
        [
            "query",
            f"SELECT '{HOSTILE}' AS \"a_b\" UNION ALL SELECT '[1]' UNION ALL SELECT '*'",
            "--format",
            "latex",
        ],
    ]
    for number, arguments in enumerate(pieces):
        tourcat([*arguments, "-o", f"piece{number}.tex"], folder)
    inputs = "".join(f"\\noindent\\input{{piece{number}}}\\par\n" for number in range(len(pieces)))
    (folder / "all.tex").write_text(
        f"\\documentclass{{article}}\\usepackage{{tikz}}\\begin{{document}}\n{inputs}\\end{{document}}\n"
    )
    call(["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"], folder)


def browser(folder: Path) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    quiet = [
        "disable-gpu",
        "disable-quic",
        "no-first-run",
        "disable-background-networking",
        "disable-component-update",
        "disable-sync",
    ]
    for flag in ["headless", "window-size=1200,900", *quiet, *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(folder / "downloads")})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options)


# The milliseconds from a change of filter until the frame after it is painted.
RESPONSE = """
const [value, done] = arguments, select = document.querySelector('select[name=slants]'), start = performance.now();
select.value = value;
select.dispatchEvent(new Event('change', { bubbles: true }));
requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
"""


def site(folder: Path, page: webdriver.Chrome) -> None:
    def text(name: str) -> str:
        return str(page.find_element(By.ID, name).text)

    def shown() -> int:
        return len(page.find_elements(By.CSS_SELECTOR, "#tours li:not([hidden]) svg path"))

    def press(*keys: str) -> None:
        webdriver.ActionChains(page).send_keys(*keys).perform()

    tourcat(["site", "-o", "site"], folder)
    address = (folder / "site/index.html").as_uri()
    page.get(address)
    assert shown() == 1245 and "9862 diagrams" in text("count") and "537" in text("census")
    times = sorted(page.execute_async_script(RESPONSE, value) for value in ["8", "", "4", "", "12", ""] * 2)
    print(
        f"The site answers a filter in {times[len(times) // 2]:.0f} ms (median), and {times[-1]:.0f} ms at worst."
    )

    Select(page.find_element(By.NAME, "symmetry")).select_by_value("binary")
    assert "8 (10)" in page.find_element(By.NAME, "slants").text
    Select(page.find_element(By.NAME, "angles")).select_by_value("cc/gg")
    page.refresh()
    assert shown() == 3

    page.find_element(By.ID, "download").send_keys(Keys.ENTER)
    download = folder / "downloads/tours.csv"
    WebDriverWait(page, 20).until(lambda _: download.exists() and download.stat().st_size)
    listed = tourcat(
        ["list", "--symmetry", "binary", "--angles", "c/g", "--columns", "all", "--format", "csv"], folder
    )
    assert download.read_text() == listed.out

    press(Keys.TAB, Keys.ARROW_RIGHT, Keys.ENTER)
    WebDriverWait(page, 20).until(lambda _: text("tour-title") == "Tour 17")
    assert len(page.find_elements(By.CSS_SELECTOR, "#orientations li")) == 4
    assert len(page.find_elements(By.CSS_SELECTOR, "#forms text")) == 36
    link = page.current_url
    press(Keys.ESCAPE)
    WebDriverWait(page, 20).until(lambda _: "angles" in page.current_url)
    assert page.switch_to.active_element.text.startswith("17")

    page.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride",
        {"width": 360, "height": 700, "deviceScaleFactor": 2, "mobile": True},
    )
    for target in address, link:
        page.get("about:blank")
        page.get(target)
        assert page.execute_script("return document.documentElement.scrollWidth") <= 360
    assert text("tour-title") == "Tour 17"

    def forged_site(column: str, code: int) -> str:
        with sqlite3.connect(folder / "hostile.sqlite") as db:
            db.execute(f"UPDATE tours SET {column} = ? WHERE number = 1", [HOSTILE])
            rows = [
                db.execute("SELECT * FROM catalogue").fetchone()[1:11],
                *db.execute("SELECT * FROM tours"),
            ]
            lines = ("\t".join("" if field is None else str(field) for field in row) for row in rows)
            digest = blake3("".join(line + "\n" for line in lines).encode()).hexdigest()
            db.execute("UPDATE catalogue SET methods = ?, digest = ?", [HOSTILE, digest])
        return tourcat(
            ["site", "--db", "hostile.sqlite", "--limit", "3", "-o", "hostile"], folder, code=code
        ).err

    # The angles of 6x6 are checked against its cases, so it takes another board to get forged ones onto a page.
    tourcat(["build", "--board", "5x6", "--db", "hostile.sqlite"], folder)
    forged_site("angles", 0)
    assert "is not a cell" in forged_site("cells", 1)
    page.get((folder / "hostile/index.html").as_uri() + "#1")
    time.sleep(0.2)
    assert "<img" in text("properties") and not page.execute_script("return window.attacked")
    assert not [entry for entry in page.get_log("browser") if entry["level"] == "SEVERE"]


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        tourcat(["build"], folder)
        latex(folder)
        with browser(folder) as page:
            site(folder, page)
        docs(folder)
    print("The LaTeX compiles, the site works, and the recipes run.")


if __name__ == "__main__":
    main()
