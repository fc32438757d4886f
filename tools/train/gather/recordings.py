"""Gathers the sets of real recordings."""

import posixpath
from collections.abc import Callable

from . import (
    audio,
    read_beatles,
    read_dwi,
    read_funkin,
    read_guitar,
    read_jku,
    read_osu,
    read_stepmania,
)
from .align import align, align_taps
from .catalog import Source
from .clone import Clone
from .screen import Identity, is_copy, is_test_song, plain_title
from .song import RATE, Song, UnusableError
from .store import SetWriter


def _read_simfile(clone: Clone, path: str) -> Song:
    read = read_dwi.read if path.lower().endswith(".dwi") else read_stepmania.read
    return read(clone, path)


READERS: dict[str, Callable[[Clone, str], Song]] = {
    "jku": read_jku.read,
    "simfile": _read_simfile,
    "funkin": read_funkin.read,
    "guitar": read_guitar.read,
    "osu": read_osu.read,
    "beatles": read_beatles.read,
}
# Of two files that differ only in suffix, the one that comes first here is read.
PREFERENCE = (".ssc", ".sm", ".dwi", ".chart", ".mid", ".ogg", ".mp3", ".wav")


def _one_for_each_song(paths: list[str]) -> list[str]:
    chosen: dict[str, str] = {}
    for suffix in (*PREFERENCE, ""):
        for path in paths:
            if path.lower().endswith(suffix):
                chosen.setdefault(posixpath.splitext(path)[0].lower(), path)
    return sorted(chosen.values())


class Recordings:
    """Reads, screens and aligns songs, and remembers them so as to know their copies."""

    def __init__(self, tests: list[Identity], known: list[Identity]) -> None:
        self._tests = tests
        self._known = known
        self._blobs: set[str] = set()

    def _prepare(self, clone: Clone, song: Song) -> Identity:
        blob = " ".join(sorted(clone.blobs[path] for path in song.stems))
        if blob in self._blobs:
            raise UnusableError("duplicate")
        song.audio = audio.mix([audio.decode(clone.read(path)) for path in song.stems])
        identity = Identity(plain_title(song.title), len(song.audio) / RATE, song.artist)
        if is_test_song(identity, song.audio, self._tests):
            raise UnusableError("in a test set")
        if any(is_copy(identity, other) for other in self._known):
            raise UnusableError("duplicate")
        if song.search:
            (align_taps if song.tapped else align)(song, song.search)
        self._blobs.add(blob)
        self._known.append(identity)
        return identity

    def gather(self, source: Source, clone: Clone, writer: SetWriter) -> None:
        """Write every usable song of a source."""
        for path in _one_for_each_song(clone.matching(source.pattern)):
            try:
                song = READERS[source.reader](clone, path)
                identity = self._prepare(clone, song)
            except UnusableError as error:
                writer.drop(source, path, str(error))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                writer.drop(source, path, f"malformed: {error!r}")
            else:
                writer.add(source, song, identity)
