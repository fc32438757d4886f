"""Reads files out of a git clone, bare or not, at a pinned commit."""

import posixpath
import re
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

AUDIO_SUFFIXES = (".ogg", ".opus", ".mp3", ".wav", ".flac", ".egg")


class Clone:
    """One commit's files. A file whose contents the clone lacks is listed in `absent`."""

    def __init__(self, folder: Path, commit: str) -> None:
        self._folder = folder
        self._git = ["git", "-C", str(folder)]
        listing = subprocess.run(
            [*self._git, "ls-tree", "-r", "-l", "-z", commit], capture_output=True, check=False
        )
        if listing.returncode:
            raise FileNotFoundError(f"{folder} is not a clone that holds commit {commit}")
        self.blobs: dict[str, str] = {}
        self.absent: set[str] = set()
        self._folders: dict[str, list[str]] = defaultdict(list)
        text = listing.stdout.decode(errors="replace")
        for blob, size, path in re.findall(r"\d+ blob (\w+) +(\S+)\t([^\0]+)\0", text):
            if size.isdigit():
                self.blobs[path] = blob
                self._folders[posixpath.dirname(path)].append(path)
            else:
                self.absent.add(path)

    def neighbour(self, repo: str, commit: str) -> "Clone":
        """The clone of another repository, kept in the same place as this one."""
        return open_clone(self._folder.parent.parent, repo, commit)

    def matching(self, pattern: str) -> list[str]:
        """The paths that match a regular expression in full, whatever their case."""
        return sorted(filter(re.compile(pattern, re.IGNORECASE).fullmatch, self.blobs))

    def beside(self, path: str) -> list[str]:
        """The files in the same folder as `path`."""
        return self._folders[posixpath.dirname(path)]

    def read(self, path: str) -> bytes:
        """A file's contents."""
        command = [*self._git, "cat-file", "blob", self.blobs[path]]
        return subprocess.run(command, capture_output=True, check=True).stdout

    def text(self, path: str) -> str:
        """A file's contents as text with Unix line ends."""
        data = self.read(path)
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        return data.decode(encoding, errors="replace").replace("\r\n", "\n")

    def find_audio(self, chart: str, named: str) -> str | None:
        """The recording of a chart that names it as `named`, perhaps wrongly or not at all."""
        wanted = stem(named.replace("\\", "/")).lower() or stem(chart).lower()
        near = [p for p in self.beside(chart) if is_audio(p)]
        for path in near:
            if stem(path).lower() == wanted:
                return path
        folder = posixpath.dirname(chart)
        if any(posixpath.dirname(p) == folder and is_audio(p) for p in self.absent):
            return None
        if not near:
            near = [p for p in self.blobs if is_audio(p) and stem(p).lower() == wanted]
        return near[0] if len(near) == 1 else None


@cache
def open_clone(clones: Path, repo: str, commit: str) -> Clone:
    """The clone of OWNER/NAME among `clones`."""
    return Clone(clones / repo.replace("/", "+") / "repo", commit)


def stem(path: str) -> str:
    """A file's name without its folder and suffix."""
    return posixpath.splitext(posixpath.basename(path))[0]


def folder_name(path: str) -> str:
    """The name of the folder that holds a file."""
    return posixpath.basename(posixpath.dirname(path))


def is_audio(path: str) -> bool:
    """Whether the suffix is that of a recording."""
    return path.lower().endswith(AUDIO_SUFFIXES)
