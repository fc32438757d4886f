"""Music as timed notes, ready to be arranged and rendered."""

from dataclasses import dataclass, field, replace

import numpy as np

from .smf import CHANNEL, DATA1, DATA2, DRUMS, END, PITCH, START, STATUS, VELOCITY, Score
from .song import Array
from .tempo import TempoMap, lay_bars

# A piece's note table has one column more than a score's: which part the note belongs to.
ROLE = 6
BACKING, BASS, MELODY, PERCUSSION = range(4)

EXCERPT_SECONDS = 30.0
# Rendering starts this much early, so that an excerpt opens in the middle of the sound.
RUN_UP = 1.0
LONGEST_PEDAL = 3.0
FIRST_EFFECT = 119  # programs from here on are noises, not instruments
BANK, VOLUME, EXPRESSION, PEDAL = 0, 7, 11, 64


@dataclass
class Piece:
    """Notes and beats in seconds, and how each of the 16 channels sounds."""

    notes: Array
    beats: Array
    places: Array | None
    programs: Array = field(default_factory=lambda: np.zeros(16, int))
    volumes: Array = field(default_factory=lambda: np.full(16, 100.0))
    # Rows of time, channel and 14-bit pitch bend.
    bends: Array = field(default_factory=lambda: np.zeros((0, 3)))
    track_names: dict[int, str] = field(default_factory=dict)

    def retimed(self, old: Array, new: Array) -> "Piece":
        """A copy in which the `old` times become the `new`, and those between them follow."""
        notes, bends = self.notes.copy(), self.bends.copy()
        notes[:, :2] = np.interp(notes[:, :2], old, new)
        bends[:, 0] = np.interp(bends[:, 0], old, new)
        return replace(self, notes=notes, bends=bends, beats=np.interp(self.beats, old, new))

    def window(self, start: float, seconds: float) -> "Piece":
        """A copy of what sounds in a stretch of time, which then starts at 0."""
        stop = start + seconds
        notes = self.notes[(self.notes[:, END] > start) & (self.notes[:, START] < stop)]
        notes[:, :2] = np.maximum(notes[:, :2] - start, 0)
        bends = self.bends[(self.bends[:, 0] >= start) & (self.bends[:, 0] < stop)] - (start, 0, 0)
        inside = (self.beats >= start) & (self.beats < stop)
        places = None if self.places is None else self.places[inside]
        return Piece(
            notes,
            self.beats[inside] - start,
            places,
            self.programs.copy(),
            self.volumes.copy(),
            bends,
            self.track_names,
        )

    def in_beats(self, times: Array) -> Array:
        """Times as positions in beats, counted from the first."""
        counts: Array = np.interp(times, self.beats, np.arange(len(self.beats)))
        return counts

    def bpm(self) -> float:
        """The median tempo."""
        return 60 / float(np.median(np.diff(self.beats)))

    def spare_channel(self) -> int | None:
        """A melodic channel that no note uses."""
        return min(set(range(16)) - {DRUMS} - set(self.notes[:, CHANNEL]), default=None)

    def add(self, notes: Array) -> None:
        """Add notes, keeping the table in order of time."""
        both = np.concatenate([self.notes, notes])
        self.notes = both[np.argsort(both[:, START], kind="stable")]


def _setting(rows: Array, column: int, at: Array, default: int) -> Array:
    """The value that some messages have left in force at each position."""
    values: Array = np.append(default, rows[:, column])
    result: Array = values[np.searchsorted(rows[:, START], at, "right")]
    return result


def _apply_controls(score: Score, channel: int, timing: TempoMap, piece: Piece) -> Array:
    """One channel's audible notes in seconds, held by its pedal; sets its program and volume."""
    notes = score.notes[score.notes[:, CHANNEL] == channel]
    messages = score.controls[score.controls[:, STATUS] == 0xB0 + channel]

    def controller(number: int, at: Array, default: int) -> Array:
        return _setting(messages[messages[:, DATA1] == number], DATA2, at, default)

    starts = notes[:, START].copy()
    changes = score.controls[score.controls[:, STATUS] == 0xC0 + channel]
    programs = _setting(changes, DATA1, starts, 0).astype(int)
    volume = controller(VOLUME, starts, 100) * controller(EXPRESSION, starts, 127) / 127
    lifts = messages[(messages[:, DATA1] == PEDAL) & (messages[:, DATA2] < 64), START]
    next_lift = np.append(lifts, notes[:, END].max())[np.searchsorted(lifts, notes[:, END])]
    held = np.where(controller(PEDAL, notes[:, END], 0) >= 64, next_lift, notes[:, END])
    notes[:, :2] = timing.seconds(notes[:, :2])
    notes[:, END] = np.clip(timing.seconds(held), notes[:, END], notes[:, END] + LONGEST_PEDAL)
    audible = (volume > 25) & (notes[:, VELOCITY] > 12)
    if channel == DRUMS or np.median(controller(BANK, starts, 0)) in (120, 127):
        notes[:, CHANNEL] = DRUMS
        audible &= (notes[:, PITCH] >= 35) & (notes[:, PITCH] <= 81)
    else:
        audible &= (programs < FIRST_EFFECT) & (notes[:, PITCH] >= 21) & (notes[:, PITCH] <= 108)
    if audible.any():
        piece.volumes[channel] = max(60, np.median(volume[audible]))
        piece.programs[channel] = 0 if channel == DRUMS else np.bincount(programs[audible]).argmax()
    kept: Array = notes[audible]
    return kept


def from_score(score: Score) -> Piece:
    """The piece that a MIDI file plays, with the beats and bars of its tempo map."""
    timing = TempoMap(score.tempos)
    positions, places = lay_bars(score.meters, min(score.notes[:, START].max() + 1, 4000))
    piece = Piece(np.zeros((0, ROLE + 1)), timing.seconds(positions), places)
    piece.track_names = score.names
    for channel in np.unique(score.notes[:, CHANNEL]).astype(int):
        piece.add(np.pad(_apply_controls(score, channel, timing, piece), ((0, 0), (0, 1))))
    bends = score.controls[score.controls[:, STATUS] >= 0xE0]
    amounts = bends[:, DATA1] + 128 * bends[:, DATA2]
    piece.bends = np.column_stack([timing.seconds(bends[:, 0]), bends[:, STATUS] - 0xE0, amounts])
    return piece
