"""Composes bass, chords, lead and drums on a grid of bars. Times here are counted in beats."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from .piece import BACKING, BASS, MELODY, PERCUSSION, ROLE, Piece
from .smf import DRUMS
from .song import Array
from .styles import BACKBEAT, HELD, PROGRESSIONS, SCALES, Style

T = TypeVar("T")
Note = tuple[float, float, int, float]  # start, end, pitch, velocity
TOMS = (38, 38, 50, 48, 47, 45, 43)
CRASH, PEDAL_HAT, KICK = 49, 44, 36


def pick(rng: Generator, choices: Sequence[T]) -> T:
    """One of the choices, at random."""
    return choices[int(rng.integers(len(choices)))]


def table(notes: Sequence[Note], channel: int, role: int) -> Array:
    """Notes as rows of a piece's table."""
    rows = np.array(notes, float).reshape(-1, 4)
    return np.column_stack([rows, np.tile((channel, channel, role), (len(rows), 1))])


def strokes(pattern: str, beats: int) -> Iterator[tuple[float, float, str]]:
    """Start, end and symbol of each note of a pattern that repeats for some beats."""
    repeated = (pattern * (4 * beats // len(pattern) + 1))[: 4 * beats]
    for match in re.finditer(r"[^.-]-*", repeated):
        yield match.start() / 4, match.end() / 4 - 0.04, match[0][0]


def swung(notes: Array, eighth: float, sixteenth: float = 0.5) -> Array:
    """Notes with each beat's middle, and each half beat's, moved to the given share of it."""
    bent = (0, eighth * sixteenth, eighth, eighth + (1 - eighth) * sixteenth, 1)
    moved = notes.copy()
    moved[:, :2] = notes[:, :2] // 1 + np.interp(notes[:, :2] % 1, np.linspace(0, 1, 5), bent)
    return moved


def drum_hits(voices: Sequence[tuple[str, int, float]], beats: int) -> list[Note]:
    """The notes of some drums, each given as its pattern, key and force."""
    return [
        (start, start + 0.2, key, force * (1 if mark == "x" else 0.6))
        for pattern, key, force in voices
        for start, _, mark in strokes(pattern, beats)
    ]


def drum_part(style: Style, bars: int, rng: Generator) -> Array:
    """A programmed beat with fills and crashes at the ends of phrases."""
    beats = bars * style.meter
    voices = [
        (pick(rng, style.kicks), KICK, 110),
        (pick(rng, style.snares), pick(rng, style.snare_keys), 105),
        (pick(rng, style.hats), pick(rng, style.hat_keys), rng.uniform(60, 100)),
    ]
    if style.harmony == "jazz":
        voices.append((BACKBEAT, PEDAL_HAT, 75))
    elif style.meter == 4 and rng.random() < 0.35:
        figure = "".join(pick(rng, "..xo") + pick(rng, "....o") for _ in range(8))
        voices.append((figure, pick(rng, (54, 56, 60, 62, 63, 64, 69, 70)), 70))
    notes = [note for note in drum_hits(voices, beats) if rng.random() > 0.02]
    step = 0.25 if style.swing == (0.5,) else 0.5
    for line in range(4 * style.meter, beats, 4 * style.meter):
        if rng.random() < 0.45:
            fill = np.arange(line - pick(rng, (1, 1, 2)), line, step)
            notes = [n for n in notes if not fill[0] <= n[0] < line or n[2] == KICK]
            notes += [(t, t + 0.2, pick(rng, TOMS), 90) for t in fill if rng.random() < 0.85]
        if rng.random() < 0.45:
            notes.append((line, line + 1, CRASH, 95))
    return table(notes, DRUMS, PERCUSSION)


class Band:
    """Players who share a key and a chord progression."""

    def __init__(self, style: Style, bars: int, meter: int, rng: Generator) -> None:
        self._style, self._meter, self._rng = style, meter, rng
        self._beats = bars * meter
        self._key = int(rng.integers(12))
        minor = {"power": 0.9, "folk": 0.1, "blues": 0.0}.get(style.harmony, 0.4)
        self._scale = SCALES[rng.random() < minor]
        cycle = []
        for bar in pick(rng, PROGRESSIONS[style.harmony]).split():
            degrees = bar.strip("()")
            cycle += [int(degrees[beat * len(degrees) // meter]) - 1 for beat in range(meter)]
        self._degrees = np.resize(cycle, self._beats + 2 * meter)
        # Some bands play a new chord an eighth early.
        self._push = 0.5 if rng.random() < 0.25 else 0.0

    def _tone(self, degree: int) -> int:
        return self._key + self._scale[degree % 7] + 12 * (degree // 7)

    def _chord(self, at: float) -> list[int]:
        """Root, third, fifth and seventh at a moment."""
        degree = int(self._degrees[int(at + self._push)])
        if self._style.harmony == "blues":
            return [self._tone(degree) + step for step in (0, 4, 7, 10)]
        return [self._tone(degree + step) for step in (0, 2, 4, 6)]

    def _sections(self, patterns: Sequence[str]) -> Iterator[tuple[float, float, str]]:
        """Strokes of one pattern and, from a phrase's start, perhaps of another."""
        change = 4 * self._meter * int(self._rng.integers(1, 7))
        for first, last in ((0, change), (change, self._beats)):
            pattern = pick(self._rng, patterns)
            if len(pattern) % (4 * self._meter):
                pattern = pattern[: 4 * self._meter]
            yield from (s for s in strokes(pattern, self._beats) if first <= s[0] < last)

    def bass(self) -> list[Note]:
        """A bass line that follows the roots."""
        notes: list[Note] = []
        for start, end, mark in self._sections(self._style.basses):
            chord = self._chord(start)
            root = 28 + (chord[0] - 28) % 12
            if mark == "w":
                pitch = 28 + (self._chord(start + 1)[0] - 28) % 12 + pick(self._rng, (-1, 2, 7))
            else:
                pitch = root + (12 if mark == "8" else chord["1357".index(mark)] - chord[0])
            notes.append((start, end, pitch, 100))
        return notes

    def chords(self, patterns: Sequence[str]) -> list[Note]:
        """Chords, strummed or broken, in a register of their own."""
        notes: list[Note] = []
        lowest, strum = int(self._rng.integers(50, 63)), pick(self._rng, (0, 0, 0.008))
        size = 3 if self._style.harmony in ("pop", "folk", "loop") else 4
        for count, (start, end, mark) in enumerate(self._sections(patterns)):
            chord = self._chord(start)
            root = 40 + (chord[0] - 40) % 12
            voicing = sorted(lowest + (tone - lowest) % 12 for tone in chord[:size])
            if self._style.harmony == "power":
                voicing = [root, root + 7, root + 12]
            if mark == "a":
                voicing, end = [[*voicing, voicing[1]][count % 4]], end + 0.3
            for i, pitch in enumerate([root] if mark == "b" else voicing):
                notes.append((start + i * strum, end, pitch, 78 + 8 * (start % 1 == 0)))
        return notes

    def _phrase(self, straight: bool) -> Array:
        """Start times within two bars, which end in a breath."""
        odds = np.resize((1.7, 0.45 * straight, 1.5, 0.6 * straight), 8 * self._meter)
        odds[-int(self._rng.integers(3, 3 * self._meter)) :] = 0
        odds[: pick(self._rng, (0, 0, 2, 4))] = 0
        odds[-2] = self._rng.random() < 0.4
        return np.flatnonzero(self._rng.random(len(odds)) < odds * self._style.busy) / 4

    def lead(self, straight: bool) -> list[Note]:
        """A tune of recurring rhythms that leans on the chords' notes; or patter, if very busy."""
        rng, patter = self._rng, self._style.busy > 0.7
        phrases = [self._phrase(straight) for _ in range(3)]
        lines = range(0, self._beats, 2 * self._meter)
        starts = np.concatenate([line + pick(rng, phrases) for line in lines])
        starts = starts[starts < self._beats]
        centre = degree = 29 if patter else int(rng.integers(31, 39))
        notes: list[Note] = []
        for start, gap in zip(starts, np.diff(starts, append=self._beats), strict=True):
            degree += pick(rng, (-2, -1, -1, 0, 1, 1, 2)) - int((degree - centre) / 4)
            pitch = self._tone(degree)
            if gap >= 1 or start % 2 == 0:
                pitch += min(((t - pitch + 6) % 12 - 6 for t in self._chord(start)[:3]), key=abs)
            length = min(gap * rng.uniform(0.7, 0.98), 0.4 if patter else 2.5)
            notes.append((start, start + length, pitch, rng.uniform(80, 112)))
        return notes


def accompany(
    drums: Array, style: Style, bars: int, meter: int, swing: tuple[float, float], rng: Generator
) -> Piece:
    """A whole band around a drum part, at one beat a second."""
    band = Band(style, bars, meter, rng)
    beats = np.arange(bars * meter)
    piece = Piece(np.zeros((0, ROLE + 1)), beats.astype(float), beats % meter + 1)
    players = [
        (band.bass(), BASS, style.bass_programs, 0.93),
        (band.chords(style.chords), BACKING, style.chord_programs, 1.0),
        (band.chords(style.chords), BACKING, style.chord_programs, 0.55),
        (band.chords((HELD,)), BACKING, (16, 19, 48, 50, 52), 0.2),
        (band.lead(swing[0] < 0.55), MELODY, style.lead_programs, 0.9),
    ]
    for channel, (notes, role, programs, odds) in enumerate(players):
        if rng.random() < odds:
            piece.add(swung(table(notes, channel, role), *swing))
            piece.programs[channel] = pick(rng, programs)
            piece.volumes[channel] = 85 if role == BACKING else 105
    piece.add(drums)
    piece.programs[DRUMS], piece.volumes[DRUMS] = pick(rng, style.kits), 112
    return piece
