"""What every HTML page shares: one file, its own style and script, and nothing else allowed to load."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from reviewer.prose import count, signed, spans, visible

_TEMPLATES = Path(__file__).parent / "templates"


def render_page(template: Path, /, **values: object) -> str:
    """A relative path names one of ours. Any other template can extend our `page.html`."""
    environment = Environment(
        loader=FileSystemLoader([_TEMPLATES / template.parent, _TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=_prose, visible=visible, signed=signed, counted=count)
    style, script = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    page = environment.get_template(template.name)
    return page.render(style=Markup(style), script=Markup(script), policy=policy, **values) + "\n"


def _prose(sentence: str) -> Markup:
    runs = spans(visible(sentence))
    return Markup().join(
        Markup("<code>{}</code>").format(text) if is_code else text for text, is_code in runs
    )


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
