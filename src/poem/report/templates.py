"""Pages without a script, from Jinja templates."""

from importlib.resources.abc import Traversable

from jinja2 import Environment, StrictUndefined

from poem.support.terminal import printable_lines


def render(template: Traversable, **values: object) -> str:
    """Users' text is escaped, and its control characters are spelled out."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return printable_lines(environment.from_string(template.read_text("utf-8")).render(values))
