"""A page that holds its style, script and data, so that it works as one file and offline."""

import json
from importlib.resources.abc import Traversable


def single_page(parts: Traversable, data: object) -> str:
    """`parts` is a folder with page.html, page.css and page.js."""
    # No `<` may reach the page, or code could end the script element.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    html, style, script = (parts.joinpath(name).read_text("utf-8") for name in ("page.html", "page.css", "page.js"))
    return html.replace("/*STYLE*/", style).replace("/*SCRIPT*/", script).replace("/*DATA*/", text)
