"""Reads recordings of the Beatles, with the beats that Isophonics marked on another edition."""

import re

import numpy as np

from .clone import Clone, stem
from .song import Array, Song, UnusableError, slug

LABELS_REPO = "CPJKU/beat_this_annotations"
LABELS_COMMIT = "c3c47fd37d3074d9f8119f18bbf460f909609f22"
LABELS = r"beatles/annotations/beats/.*\.beats"
# Less than a beat wide: the attacks alone cannot tell one beat from the next.
SEARCH = (-0.03, 0.22)


def _key(name: str) -> str:
    """A title without its track number, artist, remarks and punctuation."""
    words = slug(re.sub(r"(?i)\(.*?\)|^[\d\W_]*(the\W*)?(beatles)?[\d\W_]*", "", name))
    return words.replace("_", "")


def parse(text: str) -> tuple[Array, Array | None]:
    """The beats, and their places if every beat has one."""
    rows = [line.split() for line in text.splitlines() if line.strip()]
    beats = np.array([row[0] for row in rows], float)
    places = np.array([row[1] if len(row) > 1 else 0 for row in rows], int)
    return beats, places if 1 <= places.min() < places.max() <= 8 else None


def read(clone: Clone, path: str) -> Song:
    """The recording at `path`, with the labels that bear its title."""
    labels = clone.neighbour(LABELS_REPO, LABELS_COMMIT)
    for file in labels.matching(LABELS):
        title = re.sub(r".*_\d\d_", "", stem(file)).replace("_", " ")
        if _key(title) == _key(stem(path)):
            song = Song(title, path, "The Beatles", stems=[path], search=SEARCH, tapped=True)
            song.beats, song.places = parse(labels.text(file))
            return song
    raise UnusableError("no labels")
