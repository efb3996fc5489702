"""The text of a sheet that was saved by a word processor, or typed into Canvas."""

import re
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.grading.sheets.files import MEGABYTE, read_files
from grader.storage import as_text

SHEET_BYTES = 4 * MEGABYTE
PICTURE = "\ufffc"
"""Stands for what was drawn and not typed, so that the part is refused and never misread."""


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
        from grader.grading.sheets.markup import markup_text

        return markup_text(text, PICTURE)
    return text


def _from_rtf(rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    for word, sign in (("super", "^"), ("sub", "_")):
        raised = rf"\\{word}\b ?([^{{}}]{{0,200}}?)(?=\\nosupersub|\}})"
        rtf = re.sub(raised, rf" {sign}\\{{\1\\}}", rtf)
    try:
        return str(rtf_to_text(rtf, errors="replace"))  # type: ignore[no-untyped-call]
    except Exception as error:  # striprtf raises whatever a damaged file happens to cause.
        raise InputError("not_text", "It is damaged. Save the answers as a .txt file.") from error
