"""Keeps test songs and second copies out of the training data."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from .audio import decode
from .catalog import read_table
from .clone import AUDIO_SUFFIXES
from .song import Array, slug

TEST_SETS = ("gtzan", "osu", "quaver", "stepmania", "fof", "fnf_neo", "mdb")
# GTZAN's clips are numbered; Bob Sturm's index names them.
GTZAN_INDEX = ("boblsturm/GTZAN", "fedc781026cf1a20034830f8071c98d93a422016")
EDITS = re.compile(r"(_(cut_ver|tv_size|radio_edit|short_ver|full_ver|cut|edit))+$")


def plain_title(title: str) -> str:
    """A title without its punctuation and without the name of an edit."""
    return EDITS.sub("", slug(title)).replace("_", "")


@dataclass(frozen=True)
class Identity:
    """What tells one song from another."""

    title: str
    seconds: float
    credit: str = ""
    audio: Path | None = None


def is_copy(song: Identity, known: Identity) -> bool:
    """Whether a song has a known one's title, and its length or its artist."""
    if not song.title or song.title != known.title:
        return False
    return abs(song.seconds - known.seconds) < 2 or (
        len(slug(song.credit)) > 2 and slug(song.credit) in slug(known.credit)
    )


def _loudness(samples: Array) -> Array:
    blocks = samples[: len(samples) // 512 * 512].reshape(-1, 512)
    rise: Array = np.diff(np.sqrt((blocks**2).mean(axis=1)))
    return rise


@cache
def _file_loudness(path: Path) -> Array:
    return _loudness(decode(path.read_bytes()))


def _sounds_like(samples: Array, test: Identity) -> bool:
    """Whether the test song's recording is this one; true if it is not there to compare."""
    if test.audio is None:
        return True
    ours, theirs = _loudness(samples), _file_loudness(test.audio)
    size = min(len(ours), len(theirs))
    return bool(np.corrcoef(ours[:size], theirs[:size])[0, 1] > 0.6)


def is_test_song(song: Identity, samples: Array, tests: list[Identity]) -> bool:
    """Whether a song is in a test set. One that was renamed shows by its length and sound."""
    return any(
        is_copy(song, test)
        or (abs(song.seconds - test.seconds) < 0.06 and _sounds_like(samples, test))
        for test in tests
    )


def indexed_titles(index: str) -> set[str]:
    """The titles in lines of "file ::: artist ::: title", with and without their artists."""
    rows = re.findall(r"(?m)^\S+ :::(.*?):::(.*\w.*)", index)
    return {plain_title(name) for artist, title in rows for name in (title, artist + title)}


def names_one_of(name: str, titles: set[str]) -> bool:
    """Whether a file's name is one of the titles, or holds a long one."""
    plain = plain_title(name)
    return plain in titles or any(len(title) > 11 and title in plain for title in titles)


def load_tests(manifests: list[Path]) -> list[Identity]:
    """The songs of the test sets in some manifests."""
    tests = []
    for manifest in manifests:
        for row in read_table(manifest):
            if row["set"] in TEST_SETS:
                base = manifest.parent / row["set"] / row["id"]
                files = (base.with_suffix(suffix) for suffix in AUDIO_SUFFIXES)
                audio = next(filter(Path.exists, files), None)
                title = plain_title(row["id"])
                tests.append(Identity(title, float(row["duration"]), row["credit"], audio))
    return tests
