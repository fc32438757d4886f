"""Tests whether a piece's beats and bar lines are the ones that a listener would hear."""

import numpy as np

from .align import grid_error
from .piece import Piece
from .smf import CHANNEL, DRUMS, END, PITCH, START, VELOCITY
from .song import Array, UnusableError

KICKS, SNARES, CRASHES = (35, 36), (37, 38, 39, 40), (49, 57)
PEDAL_HATS, RIDES = (44,), (51, 53, 59)
SUBDIVISIONS = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4])


def _inner(piece: Piece) -> tuple[Array, Array]:
    """The notes that start between the first and last beats, and their positions in beats."""
    starts = piece.notes[:, START]
    notes = piece.notes[(starts >= piece.beats[0]) & (starts < piece.beats[-1])]
    return notes, piece.in_beats(notes[:, START])


def _hits(notes: Array, keys: tuple[int, ...]) -> Array:
    """How hard each note strikes one of some drums; 0 for other notes."""
    struck = (notes[:, CHANNEL] == DRUMS) & np.isin(notes[:, PITCH], keys)
    force: Array = struck * (notes[:, VELOCITY] / 100) ** 2
    return force


def _weights(notes: Array, period: float) -> Array:
    """How strongly each note marks its moment: long and low notes, kick and snare."""
    length = np.clip((notes[:, END] - notes[:, START]) / period, 0.25, 2)
    pitched = (notes[:, CHANNEL] != DRUMS) * length * np.where(notes[:, PITCH] < 52, 3, 1)
    weights: Array = pitched * notes[:, VELOCITY] / 100 + 3 * _hits(notes, KICKS + SNARES)
    return weights


def _check_octave(piece: Piece, notes: Array, at: Array, bpm: float, strict: bool) -> None:
    """Refuse a tempo that the snare drum shows to be written doubled or halved."""
    snare = _hits(notes, SNARES)
    if snare.sum() < 4 or piece.places is None:
        return
    off_beat = snare[np.abs(at % 1 - 0.5) < 0.08].sum() / snare.sum()
    on_third = snare[(piece.places[np.round(at).astype(int)] == 3) & (np.abs(at % 1 - 0.5) > 0.42)]
    halved = off_beat > 0.7 and bpm < 105
    doubled = on_third.sum() > 0.7 * snare.sum() and bpm > (105 if strict else 145)
    if halved or (doubled and not (strict and piece.places.max() == 3)):
        raise UnusableError("tempo written in the wrong octave")


def _played_on(piece: Piece, keys: tuple[int, ...], places: tuple[int, ...]) -> bool:
    """Whether some drums strike most of these places in a bar of four, and little else."""
    if piece.places is None or piece.places.max() != 4:
        return False
    notes, at = _inner(piece)
    force, nearest = _hits(notes, keys), np.round(at).astype(int)
    wanted = np.isin(piece.places, places)
    there = (force > 0) & (np.abs(at - nearest) < 0.1) & wanted[nearest]
    struck = len(np.unique(nearest[there]))
    return bool(struck > 0.55 * wanted.sum() and force[there].sum() > 0.55 * force.sum())


def has_backbeat(piece: Piece) -> bool:
    """Whether the snare, or a jazz drummer's hi-hat, marks the second and fourth beats."""
    return _played_on(piece, SNARES, (2, 4)) or _played_on(piece, PEDAL_HATS, (2, 4))


def has_one_drop(piece: Piece) -> bool:
    """Whether kick and snare fall together on the third beat: reggae, counted fast."""
    return _played_on(piece, SNARES, (3,)) and _played_on(piece, KICKS, (3,))


def is_swung(piece: Piece) -> bool:
    """Whether the notes between beats fall on the last triplet rather than halfway."""
    between = _inner(piece)[1] % 1
    late, even = np.sum((between > 0.59) & (between < 0.72)), np.sum(np.abs(between - 0.5) < 0.05)
    return bool(late > 2 * even and late > 0.5 * len(piece.beats))


def check_beats(
    piece: Piece, slowest: float = 56, fastest: float = 215, by_drums: bool = False
) -> None:
    """Raise UnusableError unless the piece's beats are plausibly its musical beats.

    With `by_drums`, a drummer who keeps time excuses a loose or syncopated band, and one who
    plays in half time rules the piece out at a lower tempo.
    """
    if len(piece.beats) < 16:
        raise UnusableError("implausible tempo")
    periods = np.diff(piece.beats)
    period = float(np.median(periods))
    if not slowest <= 60 / period <= fastest:
        raise UnusableError("implausible tempo")
    if periods.max() > 1.7 * period or periods.min() < 0.65 * period:
        raise UnusableError("tempo jumps")
    notes, at = _inner(piece)
    moments = np.unique(np.round(notes[:, START] / 0.04)) * 0.04
    if len(moments) < max(35, 0.8 * len(periods)):
        raise UnusableError("too few notes")
    if np.diff([piece.beats[0], *moments, piece.beats[-1]]).max() > 3.5:
        raise UnusableError("long silence")
    kept = by_drums and (has_backbeat(piece) or _played_on(piece, RIDES, (1, 2, 3, 4)))
    errors = np.abs(grid_error(notes[:, START], piece.beats))
    if np.mean(errors < 0.04 * period) < (0.45 if kept else 0.68):
        raise UnusableError("notes off the grid")
    weights = _weights(notes, period)
    on_beat = np.abs(at % 1 - 0.5) > 0.44
    between = max(weights[np.abs(at % 1 - part) < 0.06].sum() for part in SUBDIVISIONS)
    marked = len(np.unique(np.round(at[on_beat]))) / len(piece.beats)
    if not kept and (weights[on_beat].sum() < 1.3 * between or marked < 0.65):
        raise UnusableError("beats not stressed")
    _check_octave(piece, notes, at, 60 / period, by_drums)


def _harmonic_change(notes: Array, piece: Piece) -> Array:
    """How much the pitch classes of the two beats after each beat differ from the two before."""
    pitched = notes[notes[:, CHANNEL] != DRUMS]
    spans = piece.in_beats(pitched[:, :2])
    edges = np.arange(-2, len(piece.beats) + 2)[:, None]
    # Time sounded up to each edge; a short note counts as half a beat.
    sounded = np.clip(edges - spans[:, 0], 0, np.clip(spans[:, 1] - spans[:, 0], 0.5, None))
    classes = np.eye(12)[pitched[:, PITCH].astype(int) % 12]
    running = sounded @ (classes * np.where(pitched[:, PITCH] < 52, 2, 1)[:, None])
    before, after = running[2:-2] - running[:-4], running[4:] - running[2:-2]
    size = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
    change: Array = np.where(size > 0, 1 - (before * after).sum(axis=1) / (size + 1e-9), 0)
    return change


def _bar_evidence(piece: Piece) -> Array:
    """How much each beat sounds like the first of a bar; about 1 on average."""
    notes, at = _inner(piece)
    on_beat = np.abs(at % 1 - 0.5) > 0.4

    def by_beat(values: Array) -> Array:
        return np.bincount(np.round(at).astype(int), values * on_beat, len(piece.beats))

    change = _harmonic_change(notes, piece)
    accent = by_beat(
        _weights(notes, np.median(np.diff(piece.beats))) * (notes[:, CHANNEL] != DRUMS)
    )
    drums = by_beat(_hits(notes, KICKS) + 2 * _hits(notes, CRASHES) - _hits(notes, SNARES))
    evidence: Array = (
        0.65 * change / (change.mean() + 0.02)
        + 0.35 * accent / (accent.mean() + 1e-9)
        + 0.2 * np.clip(drums, -1, 2)
    )
    return evidence


def checked_places(piece: Piece, trusted: bool) -> Array | None:
    """The places in the bar, moved if the music clearly starts its bars elsewhere.

    None if they are doubtful. Trusted bars stay unless another place is clearly stronger.
    """
    places = piece.places
    if places is None or not 2 <= places.max() <= 7:
        return None
    count = int(places.max())
    evidence = _bar_evidence(piece)[2:-2]
    if min(np.sum(places[2:-2] == p + 1) for p in range(count)) < 3:
        return None
    means = np.array([evidence[places[2:-2] == p + 1].mean() for p in range(count)])
    if means[0] > (0.85 if trusted else 1.12) * means[1:].max():
        return places
    regular = np.all(np.diff(places) % count == 1)
    if regular and not trusted and means.max() > 1.6 * np.sort(means)[-2]:
        moved: Array = (places - 1 - means.argmax()) % count + 1
        return moved
    return None
