"""The song record that readers produce and the writer stores."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

RATE = 22050
FEWEST_NOTES = 30


class UnusableError(Exception):
    """The song cannot be trained on; the message says why."""


@dataclass
class Song:
    """One recording and its labels. Times are seconds from the first sample."""

    title: str
    path: str
    artist: str = ""
    charters: str = ""
    # Files of the clone whose sum is the recording.
    stems: list[str] = field(default_factory=list)
    audio: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    beats: Array = field(default_factory=lambda: np.zeros(0))
    # Each beat's place in its bar, from 1; None where the bars are not known.
    places: Array | None = None
    onsets: Array | None = None
    # Rows of time, lane and hold length, by difficulty.
    charts: dict[str, Array] = field(default_factory=dict)
    # Rows of time, length, pitch and velocity, by instrument group.
    parts: dict[str, Array] = field(default_factory=dict)
    # False where the charts follow a stem that is missing from the clone.
    charts_audible: bool = True
    # The shifts that alignment may try; None leaves the labels as they are.
    search: tuple[float, float] | None = None
    # True where the beats were marked by hand, so that there is no chart to check them against.
    tapped: bool = False
    shift: float = 0.0
    span: tuple[float, float] | None = None
    bpm: float | None = None

    def add_chart(self, name: str, notes: list[tuple[float, int, float]]) -> None:
        """Keep a chart under a name of its own, unless it is a stub or a copy."""
        rows = np.array(sorted(set(notes)), float).reshape(-1, 3)
        if len(rows) < FEWEST_NOTES or any(np.array_equal(rows, c) for c in self.charts.values()):
            return
        self.charts[unused_name(slug(name) or "chart", set(self.charts))] = rows

    def keep_beats(self, which: Array | slice) -> None:
        """Keep the selected beats and their places."""
        self.beats = self.beats[which]
        if self.places is not None:
            self.places = self.places[which]

    def move_labels(self, seconds: float) -> None:
        """Add a constant to the beat and chart times."""
        self.beats = self.beats + seconds
        self.charts = {name: np.add(rows, (seconds, 0, 0)) for name, rows in self.charts.items()}


def constant_bpm(beats: Array) -> float | None:
    """The tempo, if one tempo puts every beat within 2 ms of its time."""
    line = np.linspace(beats[0], beats[-1], len(beats))
    return 60 / float(line[1] - line[0]) if np.abs(beats - line).max() < 0.002 else None


def slug(text: str) -> str:
    """A short lower-case ASCII form of a title that is safe in a file name."""
    letters = unicodedata.normalize("NFKD", text.replace("'", "")).encode("ascii", "ignore")
    return "_".join(re.findall("[a-z0-9]+", letters.decode().lower()))[:48].rstrip("_")


def unused_name(name: str, taken: set[str]) -> str:
    """The name, numbered if it is taken."""
    numbered = (f"{name}_{n}" for n in range(2, len(taken) + 3))
    return next(n for n in numbered if n not in taken) if name in taken else name
