"""The files of one submission, as {name: bytes}, within stated limits.

Nothing is unpacked to disk and no link is followed. A file that cannot be had is left out with a
notice, and the rest are still graded.
"""

import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from grader.errors import GraderError
from grader.grading.wording import listed

MEGABYTE = 2**20
MOST_BYTES = 64 * MEGABYTE
"""For all the files together, once unpacked."""
MOST_FILES = 1_000
ZIP_DEPTH = 3

_CLUTTER = re.compile(
    r"/(?:\.|~\$|(?:__MACOSX|__pycache__|site-packages|node_modules)(?:/|$))"
    r"|(?:~|/Thumbs\.db|/desktop\.ini)$"
)
_WANTED_FIRST = re.compile(r"(?:answers|solution)[^/]*$", re.IGNORECASE)


class Files(NamedTuple):
    contents: dict[str, bytes]
    notices: list[str]


Source = Path | Mapping[str, bytes] | Files


class Item(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def read_files(source: Source) -> Files:
    """Raises `GraderError` only for a path that does not exist."""
    if isinstance(source, Files):
        return source
    if not isinstance(source, Path):
        items = [Item(n, len(data), partial(io.BytesIO, data)) for n, data in source.items()]
    elif source.is_dir():
        items = list(in_folder(source))
    elif source.exists():
        # The file that was named is never clutter. A pipe has no size, so it may use the limit.
        size = source.stat().st_size if source.is_file() else MOST_BYTES
        items = [Item(source.name.strip(".~"), size, partial(_opened, source))]
    else:
        raise GraderError(f"There is no file or folder {source}.")
    return collect(items)


def collect(items: Iterable[Item]) -> Files:
    collector = _Collector()
    collector.take(items, depth=0)
    return Files(dict(sorted(collector.contents.items())), collector.notices())


def is_clutter(name: str) -> bool:
    """Whether an operating system, an editor or a tool left this file, and not the student."""
    return bool(_CLUTTER.search(f"/{name}"))


def in_folder(root: Path) -> Iterator[Item]:
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (Path(parent, name) for name in names):
            status = path.lstat()
            regular = stat.S_ISREG(status.st_mode)
            opener = partial(_opened, path) if regular else _refuse_link
            yield Item(path.relative_to(root).as_posix(), status.st_size, opener)


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _refuse_link() -> IO[bytes]:
    raise ValueError("it is a link or a device, not a file")


def _safe_name(name: str) -> str:
    printable = "".join(c if c.isprintable() else "_" for c in name)
    return "/".join(p for p in re.split(r"[/\\]|^[A-Za-z]:", printable) if p not in ("", ".", ".."))


class _Collector:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self._bytes_left = MOST_BYTES
        self._files_left = MOST_FILES
        self._left_out: dict[str, list[str]] = {}

    def notices(self) -> list[str]:
        return [f"Not read: {listed(names)}. {why}" for why, names in self._left_out.items()]

    def take(self, items: Iterable[Item], depth: int, folder: str = "") -> None:
        named = (item._replace(name=_safe_name(item.name)) for item in items)
        wanted = [item for item in named if item.name and not is_clutter(item.name)]
        # In this order a stray video or data set cannot crowd out the answers.
        wanted.sort(key=lambda item: (not _WANTED_FIRST.search(item.name), item.size, item.name))
        for item in wanted:
            name = folder + item.name
            if (content := self._read(name, item)) is None:
                continue
            if name.lower().endswith(".zip") or ("." not in name and content[:4] == b"PK\3\4"):
                alone = len(wanted) == 1
                self._unzip(name, content, depth + 1, folder if alone else f"{name}/")
            elif self.contents.setdefault(name, content) != content:
                self.contents[f"copy-{len(self.contents)}/{name}"] = content

    def _read(self, name: str, item: Item) -> bytes | None:
        if not self._files_left:
            why = f"A submission may hold {MOST_FILES:,} files."
        elif item.size > self._bytes_left:
            why = f"A submission may hold {MOST_BYTES // MEGABYTE} MB, once unpacked."
        else:
            self._files_left -= 1
            self._bytes_left -= item.size
            try:
                with item.open() as file:
                    content = file.read(item.size)
            except Exception as error:  # zipfile raises whatever a damaged file happens to cause.
                why = f"It could not be opened: {getattr(error, 'strerror', None) or error}."
            else:
                self._bytes_left += item.size - len(content)
                return content
        self._left_out.setdefault(why, []).append(name)
        return None

    def _unzip(self, name: str, content: bytes, depth: int, folder: str) -> None:
        try:
            if depth > ZIP_DEPTH:
                raise ValueError(f"zips may be nested {ZIP_DEPTH} deep")
            items = in_zip(zipfile.ZipFile(io.BytesIO(content)))
        except Exception as error:  # As above.
            why = f"It is not a readable zip ({error}). Hand in the files themselves."
            self._left_out.setdefault(why, []).append(name)
        else:
            self.take(items, depth, folder)


def in_zip(archive: zipfile.ZipFile) -> list[Item]:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        if stat.S_ISLNK(member.external_attr >> 16):
            return _refuse_link()
        if member.flag_bits & 1:
            raise ValueError("the zip has a password")
        # zipfile puts no bound on how far one block of bzip2 or LZMA expands.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("the zip uses a compression other than the usual Deflate")
        return archive.open(member)

    members = (m for m in archive.infolist() if not m.filename.endswith(("/", "\\")))
    return [Item(m.filename, m.file_size, partial(open_member, m)) for m in members]
