"""The text of a sheet that was saved by a word processor, or typed into Canvas."""

import re
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.grading.files import MEGABYTE, read_files
from grader.storage import as_text

SHEET_BYTES = 4 * MEGABYTE
# What is shown as a power or a fraction must not be flattened: x² is not x2, and ½ is not 12.
_AROUND = {
    **dict.fromkeys(("sup", "m:sup"), ("^(", ")")),
    **dict.fromkeys(("sub", "m:sub"), ("_{", "}")),
    **dict.fromkeys(("p", "div", "li", "tr", "pre", "h1", "h2", "h3", "h4", "w:p"), ("\n", "\n")),
    **dict.fromkeys(("td", "th", "w:tab"), ("", " ")),
    **dict.fromkeys(("br", "w:br", "w:cr"), ("\n", "")),
    "w:nobreakhyphen": ("-", ""),
    "m:num": ("((", ")/"),
    "m:den": ("(", "))"),
}
_WORD_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_UNSEEN = ("head", "title", "script", "style", "del", "s", "strike", "w:del", "w:instrtext")
# These become a character that no answer may hold, so the part is refused and never misread.
_DRAWN = ("img", "math", "w:drawing", "w:object", "w:sym", "m:nary", "m:rad", "m:acc", "m:bar")
_DRAWN_TOO = ("m:d", "m:m", "m:eqarr", "m:limlow", "m:limupp", "m:groupchr", "m:spre", "m:type")
PICTURE = "\ufffc"


def sheet_text(name: str, content: bytes) -> str:
    """Raises `InputError` for a file that holds no text to grade."""
    suffix = PurePosixPath(name.lower()).suffix
    is_word = content.startswith(b"PK\3\4")
    if is_word:
        content = read_files({"document.zip": content}).contents.get("word/document.xml", b"\0")
    if len(content) > SHEET_BYTES:
        raise InputError("too_long", f"A sheet may hold {SHEET_BYTES // MEGABYTE} MB.")
    text = as_text(content)
    if text.startswith("%PDF") or "\0" in text[:20]:
        raise InputError(
            "not_text", "It is not plain text. Save the answers as UTF-8 in a .txt file."
        )
    if text.startswith(r"{\rtf"):
        return _from_rtf(text)
    if is_word or suffix in (".html", ".htm"):
        return _from_markup(text)
    return text


def _from_rtf(rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    for word, sign in (("super", "^"), ("sub", "_")):
        raised = rf"\\{word}\b ?([^{{}}]{{0,200}}?)(?=\\nosupersub|\}})"
        rtf = re.sub(raised, rf" {sign}\\{{\1\\}}", rtf)
    try:
        return str(rtf_to_text(rtf, errors="replace"))
    except Exception as error:  # striprtf raises whatever a damaged file happens to cause.
        raise InputError("not_text", "It is damaged. Save the answers as a .txt file.") from error


def _from_markup(markup: str) -> str:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{markup}</div>", "html.parser")
    for tag in page.find_all(True):
        script = tag.find("w:vertalign") if tag.name == "w:r" else None
        name = _WORD_SCRIPTS.get(str(script.get("w:val")), "") if script else tag.name
        if name in _UNSEEN:
            tag.extract()
        elif name in _DRAWN + _DRAWN_TOO:
            # Canvas keeps the LaTeX of an equation that was made in its editor.
            tag.replace_with(str(tag.get("data-equation-content") or PICTURE))
        elif name in _AROUND and (name not in ("m:sup", "m:sub") or tag.get_text()):
            tag.insert(0, _AROUND[name][0])
            tag.append(_AROUND[name][1])
    return re.sub(r"\n+", "\n", page.get_text().replace("\xa0", " ")).lstrip("\n")
