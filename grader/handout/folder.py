"""Writing a handout over an earlier one, without losing an edit or leaving a key behind."""

import json
import shutil
from pathlib import Path
from zlib import crc32

from grader.errors import GraderError
from grader.handout.packing import CHECKER
from grader.storage import write_atomically

_RECORD = f"{CHECKER}/written.json"
_RECORD_FORMAT = 1


def write_handout(folder: Path, files: dict[str, bytes]) -> None:
    own = {name: crc32(data) for name, data in files.items() if not name.startswith(f"{CHECKER}/")}
    earlier = _earlier(folder)
    present = [name for name in {*own, *earlier} if (folder / name).exists()]
    for name in sorted(present):
        if crc32((folder / name).read_bytes()) not in (own.get(name), earlier.get(name)):
            raise GraderError(
                f"{folder / name} was edited or is not from a handout, so nothing was written. "
                "Move it away, or choose another --out."
            )
    for name in present:
        (folder / name).unlink()
    if earlier:
        shutil.rmtree(folder / CHECKER)
    write_atomically(folder / _RECORD, json.dumps({"format": _RECORD_FORMAT, "files": own}))
    for name, content in files.items():
        write_atomically(folder / name, content)


def _earlier(folder: Path) -> dict[str, int]:
    """The checksum of each file for students that the last handout put here."""
    if not (folder / CHECKER).exists():
        return {}
    try:
        return dict(json.loads((folder / _RECORD).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        problem = f"{folder / CHECKER} is not from a handout. Choose another --out."
        raise GraderError(problem) from None
