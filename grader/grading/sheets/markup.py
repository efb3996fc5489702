"""The text of an HTML page or of a Word document's XML, with its powers and fractions kept."""

import re
from contextlib import suppress
from html.parser import HTMLParser

_BLOCKS = ("p", "div", "li", "tr", "pre", "h1", "h2", "h3", "h4", "w:p")
# Flattened, x² would be x2 and ½ would be 12.
_AROUND = {
    **dict.fromkeys(("sup", "m:sup", "superscript"), ("^(", ")")),
    **dict.fromkeys(("sub", "m:sub", "subscript"), ("_{", "}")),
    **dict.fromkeys(_BLOCKS, ("\n", "\n")),
    **dict.fromkeys(("td", "th", "w:tab"), ("", " ")),
    **dict.fromkeys(("br", "w:br", "w:cr"), ("\n", "")),
    "w:nobreakhyphen": ("-", ""),
    "m:num": ("((", ")/"),
    "m:den": ("(", "))"),
}
_UNSEEN = ("title", "script", "style", "del", "s", "strike", "w:del", "w:movefrom", "w:instrtext")
_WORD_LAYOUTS = ("nary", "rad", "acc", "bar", "d", "m", "eqarr", "limlow", "limupp", "spre", "type")
_DRAWN = ("img", "math", "w:drawing", "w:object", "w:sym", *(f"m:{n}" for n in _WORD_LAYOUTS))


class _Reader(HTMLParser):
    def __init__(self, picture: str) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._picture = picture
        self._unseen: list[str] = []
        self._in_run, self._after_run = False, ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen.append(tag)
        elif tag in _DRAWN:
            # Canvas keeps the LaTeX of an equation that was made in its editor.
            self.handle_data(dict(attrs).get("data-equation-content") or self._picture)
        elif tag == "w:vertalign" and self._in_run:
            before, self._after_run = _AROUND.get(dict(attrs).get("w:val") or "", ("", ""))
            self.handle_data(before)
        elif tag in _AROUND:
            self.handle_data(_AROUND[tag][0])
        self._in_run |= tag == "w:r"

    def handle_endtag(self, tag: str) -> None:
        if self._unseen[-1:] == [tag]:
            self._unseen.pop()
        elif tag == "w:r":
            self.handle_data(self._after_run)
            self._in_run, self._after_run = False, ""
        elif tag in _AROUND:
            self.handle_data(_AROUND[tag][1])

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(data)


def markup_text(markup: str, picture: str) -> str:
    """`picture` is put for each image, and for each layout of Word's equation editor."""
    reader = _Reader(picture)
    with suppress(AssertionError):  # Its way to refuse a malformed <![ section.
        # A last tag flushes the text. `close` would too, but takes minutes over unclosed tags.
        reader.feed(f"{markup}<br>")
    return re.sub(r"\n+", "\n", "".join(reader.pieces).replace("\xa0", " ")).lstrip("\n")
