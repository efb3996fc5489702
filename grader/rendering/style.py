"""The style sheet and the font that rendered maths needs."""

from base64 import b64encode
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).with_name("assets")


@cache
def standalone_css() -> str:
    """With the font inside it, for a page that is a single file."""
    font = b64encode((ASSETS / "maths.woff2").read_bytes()).decode()
    css = (ASSETS / "maths.css").read_text(encoding="utf-8")
    return css.replace("maths.woff2", f"data:font/woff2;base64,{font}")
