"""What each head should say of an excerpt, and how much each frame counts."""

from dataclasses import dataclass

import numpy as np

from .layout import FRAME_RATE, HEADS, MIDDLE_PITCH, NOTE_HEADS
from .songs import Floats, Song

LEAST_SUSTAIN = 0.3


@dataclass
class Excerpt:
    """Frames of a song played at `speed`. `sources` holds the song's frame for each, and starts
    below 0 if the excerpt opens with silence."""

    song: Song
    speed: float
    sources: Floats

    @property
    def length(self) -> int:
        return len(self.sources)

    def frames(self, times: Floats) -> Floats:
        places = times * (FRAME_RATE / self.speed)
        beyond = places - np.clip(places, self.sources[0], self.sources[-1])
        return np.asarray(np.interp(places, self.sources, np.arange(self.length)) + beyond)


class Targets:
    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        shape = (excerpt.length, len(HEADS))
        self.values = np.zeros(shape, np.float32)
        self.weights = np.zeros(shape, np.float32)
        # Added to the output before the loss: a chart's density is seldom exactly a head's.
        self.shifts = np.zeros(len(HEADS), np.float32)
        song = excerpt.song
        if song.beats is not None:
            self.add_beats(song.beats[:, 0], song.bar_lines)
        if song.onsets is not None:
            self.add_events("onset", song.onsets[:, 0], whole=True)
        for group, notes in song.groups.items():
            self.add_events(group, notes[:, 0], whole=True)
        if "melody" in song.groups:
            self.add_melody(song.groups["melody"])
        if song.charts:
            self.add_charts(song.charts)

    def vouch(self, head: str, times: Floats, whole: bool) -> None:
        first, last = (0, self.excerpt.length) if whole else self.excerpt.frames(times[[0, -1]])
        self.weights[max(0, int(first) - 4) : max(0, int(last) + 5), HEADS.index(head)] = 1

    def add_events(self, head: str, times: Floats, whole: bool, soft: bool = False) -> None:
        """Both shapes peak between frames, so that a parabola finds the exact time again."""
        centres = self.excerpt.frames(times)
        centres = centres[(centres > -3) & (centres < self.excerpt.length + 3), None]
        frames = np.round(centres).astype(int) + np.arange(-3, 4)
        distance = np.abs(frames - centres)
        heights = np.exp(-(distance**2) / 2.4) if soft else np.clip(1.5 - distance, 0, 1)
        inside = (frames >= 0) & (frames < self.excerpt.length)
        np.maximum.at(self.values[:, HEADS.index(head)], frames[inside], heights[inside])
        self.vouch(head, times, whole)

    def add_beats(self, times: Floats, bar_lines: Floats | None) -> None:
        """The downbeat head is asked only on beats, so that all its effort goes into telling
        them apart."""
        self.add_events("beat", times, whole=len(times) == 0, soft=True)
        if bar_lines is not None:
            frames, downbeat = self.excerpt.frames(times), HEADS.index("downbeat")
            nearest = np.searchsorted(
                (frames[1:] + frames[:-1]) / 2, np.arange(self.excerpt.length)
            )
            self.values[:, downbeat] = bar_lines[nearest]
            self.weights[:, downbeat] = self.values[:, HEADS.index("beat")]

    def add_melody(self, notes: Floats) -> None:
        sustain, pitch = HEADS.index("sustain"), HEADS.index("pitch")
        self.weights[:, sustain] = 1
        starts, ends = (
            np.clip(np.round(self.excerpt.frames(times)), 0, None).astype(int)
            for times in (notes[:, 0], notes[:, 0] + notes[:, 1])
        )
        octaves = (notes[:, 2] - MIDDLE_PITCH) / 12 + np.log2(self.excerpt.speed)
        for start, end, length, octave in zip(starts, ends, notes[:, 1], octaves, strict=True):
            self.values[start:end, sustain] = length >= LEAST_SUSTAIN * self.excerpt.speed
            self.values[start:end, pitch] = octave
            self.weights[start : min(end, start + FRAME_RATE), pitch] = 1

    def add_charts(self, charts: list[Floats]) -> None:
        densities = np.array([len(chart) / (chart[-1] - chart[0]) for chart in charts])
        for octave, head in enumerate(NOTE_HEADS):
            excess = np.log2(densities * self.excerpt.speed) - octave
            nearest = int(np.abs(excess).argmin())
            if abs(excess[nearest]) < 0.75:
                self.add_events(head, charts[nearest], whole=False)
                self.shifts[HEADS.index(head)] = 1.3 * excess[nearest]

    def ignore(self, *heads: str) -> None:
        self.weights[:, [HEADS.index(head) for head in heads]] = 0
