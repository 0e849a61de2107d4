"""A page that holds its style, script and data, so that it works as one file and offline."""

import json
from collections.abc import Sequence
from importlib.resources.abc import Traversable


def single_page(parts: Traversable, data: object, scripts: Sequence[str] = ()) -> str:
    """`parts` is a folder with page.html, page.css, and page.js, which runs after any other `scripts` there."""
    # No `<` may reach the page, or code could end the script element.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    html, style = (parts.joinpath(name).read_text("utf-8") for name in ("page.html", "page.css"))
    script = "\n".join(parts.joinpath(f"{name}.js").read_text("utf-8") for name in (*scripts, "page"))
    return html.replace("/*STYLE*/", style).replace("/*SCRIPT*/", script).replace("/*DATA*/", text)
