"""The page that lists the nights."""
from html import escape
from pathlib import Path
from urllib.parse import quote

from night.archive import Night

OUTCOMES = {0: "quiet", 1: "regressed"}
LINKS = {"report.html": "report", "report.md": "Markdown", "report.json": "JSON", "junit.xml": "JUnit",
         "report.csv": "CSV", "log.txt": "log"}

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pipediff: nights</title>
<link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }}
body {{ max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }}
table {{ border-collapse: collapse; width: 100%; }}
th, td {{ text-align: left; vertical-align: top; padding: .5rem .75rem; border-bottom: 1px solid #8884; }}
td {{ white-space: nowrap; }}
td.words {{ white-space: normal; overflow-wrap: anywhere; width: 100%; }}
b {{ padding: .1rem .6rem; border-radius: 1rem; color: #fff; background: #9a6700; }}
b.quiet {{ background: #1a7f37; }}
b.regressed {{ background: #cf222e; }}
</style>
<h1>pipediff: nights</h1>
<table>
<tr><th>Started (UTC)<th>Outcome<th>Commit<th>What happened
{rows}
</table>
</html>
"""


def row(folder: Path, night: Night) -> str:
    outcome = "unfinished" if night.status is None else OUTCOMES.get(night.status, "failed")
    if outcome == "quiet" and night.headlines:
        outcome = "passed"
    links = " · ".join(f'<a href="nights/{quote(folder.name)}/{file}">{label}</a>'
                       for file, label in LINKS.items() if (folder / file).exists())
    return (f'<tr><td>{escape(night.started.replace("T", " ").rstrip("Z"))}<td><b class="{outcome}">{outcome}</b>'
            f'<td title="{escape(night.subject)}"><code>{escape(night.commit[:12])}</code><br>{escape(night.machine)}'
            f'<td class="words">{"<br>".join([escape(line) for line in night.headlines] + [links])}')


def index_page(nights: dict[Path, Night]) -> str:
    return PAGE.format(rows="\n".join(row(folder, night) for folder, night in reversed(nights.items())))
