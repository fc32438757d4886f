"""Chooses and arranges one excerpt for each kind of MIDI source."""

import posixpath
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.random import Generator

from . import arrange, band, musicxml, read_groove, restyle, smf
from .band import pick
from .clone import Clone
from .meter import check_beats, checked_places, has_backbeat, has_one_drop, is_swung
from .parts import assign_roles
from .piece import EXCERPT_SECONDS, MELODY, RUN_UP, Piece, from_score
from .smf import CHANNEL, DRUMS, START
from .song import UnusableError
from .styles import STYLES, VOICES

NEEDED = RUN_UP + EXCERPT_SECONDS + 1
TRIES = 4
MOST_NOTES = 3500
# Styles that the drummers' data has little of come up more often.
STYLE_ODDS = (*STYLES, "reggae", "reggae", "blues", "country", "hiphop", "jazz", "metal", "waltz")


def _excerpt(
    whole: Piece,
    rng: Generator,
    wander: float,
    trusted: bool = False,
    slowest: float = 56,
    by_drums: bool = False,
) -> Piece:
    """A stretch at a changed tempo that passes the tests of its beats, with its parts found."""
    if not len(whole.notes):
        raise UnusableError("no notes")
    speed = rng.uniform(0.9, 1.1)
    first, last = whole.notes[0, START], min(whole.notes[-1, START], whole.beats[-1])
    if last - first < 0.88 * NEEDED:
        raise UnusableError("too short")
    speed = min(speed, (last - first) / NEEDED)
    length = NEEDED * speed
    problem = UnusableError("too many notes")
    for _ in range(TRIES):
        piece = whole.window(first + rng.random() * (last - first - length), length + 2)
        try:
            check_beats(piece, slowest / min(speed, 1), 215 / max(speed, 1), by_drums)
        except UnusableError as error:
            problem = error
            continue
        if len(piece.notes) <= MOST_NOTES:
            places = checked_places(piece, trusted)
            if places is None and by_drums and has_backbeat(piece):
                places = checked_places(piece, trusted=True)
            piece.places = places
            assign_roles(piece)
            return arrange.drifted(piece, rng, speed, wander)
    raise problem


def _wander(rng: Generator) -> float:
    """Half of all bands play to a click."""
    return pick(rng, (0.0, 0.0, 0.006, 0.015))


def general_midi(clone: Clone, path: str, rng: Generator) -> Piece:
    """A band's arrangement; most files for a lone instrument are passed over."""
    whole = from_score(smf.parse(clone.read(path)))
    channels = np.unique(whole.notes[:, CHANNEL]).astype(int)
    if DRUMS not in channels and rng.random() > (
        0.5 if len(set(whole.programs[channels])) > 2 else 0.1
    ):
        raise UnusableError("not a band")
    piece = _excerpt(whole, rng, _wander(rng))
    if piece.places is None and rng.random() < 0.6:
        raise UnusableError("doubtful bars")
    arrange.swap_instruments(piece, rng)
    arrange.remix(piece, rng, drumless=0.15)
    return piece


def cover(clone: Clone, path: str, rng: Generator) -> Piece:
    """A band's cover of a popular song. Straight ones of middling tempo are often passed over."""
    whole = from_score(smf.parse(clone.read(path)))
    if len(np.unique(whole.notes[:, CHANNEL])) < 3 or len(whole.beats) < 32:
        raise UnusableError("not a band")
    reggae = has_one_drop(whole)
    if reggae and whole.places is not None and whole.bpm() > 112:
        whole.beats = whole.beats[whole.places % 2 == 1]
        whole.places = np.arange(len(whole.beats)) % 4 + 1
    plain = 92 < whole.bpm() < 150 and not reggae and not is_swung(whole)
    if plain and rng.random() < 0.45:
        raise UnusableError("enough of its kind")
    wander = pick(rng, (0.0, 0.004, 0.008, 0.016))
    piece = _excerpt(whole, rng, wander, slowest=54, by_drums=True)
    if piece.places is None and rng.random() < 0.6:
        raise UnusableError("doubtful bars")
    arrange.swap_instruments(piece, rng)
    restyle.vary(piece, rng)
    arrange.remix(piece, rng, drumless=0.06)
    return piece


def pop909(clone: Clone, path: str, rng: Generator) -> Piece:
    """A piano arrangement whose beats are in a file beside it, downbeats in the third column."""
    whole = from_score(smf.parse(clone.read(path)))
    rows = np.loadtxt(clone.text(posixpath.dirname(path) + "/beat_midi.txt").splitlines(), ndmin=2)
    rows = rows[np.argmax(rows[:, 2] > 0) :]
    count = np.arange(len(rows))
    whole.beats = rows[:, 0]
    whole.places = count - np.maximum.accumulate(np.where(rows[:, 2] > 0, count, 0)) + 1
    piece = _excerpt(whole, rng, _wander(rng))
    arrange.make_pop_band(piece, rng)
    arrange.remix(piece, rng, drumless=0)
    return piece


def classical(clone: Clone, path: str, rng: Generator) -> Piece:
    """A piano piece whose tempo map holds its rubato, often given to other instruments."""
    whole = from_score(smf.parse(clone.read(path)))
    piece = _excerpt(whole, rng, 0.01, trusted=True, slowest=46)
    if rng.random() < 0.55:
        arrange.orchestrate(piece, rng)
    arrange.remix(piece, rng, drumless=0)
    return piece


@cache
def _engraved(clone: Clone, path: str) -> Piece:
    return from_score(musicxml.parse(clone.read(path)))


def chamber(clone: Clone, path: str, rng: Generator) -> Piece:
    """A quartet or a song with piano, from its score, played with some rubato and accents."""
    wander = rng.uniform(0.01, 0.05)
    piece = _excerpt(_engraved(clone, path), rng, wander, trusted=True, slowest=46)
    arrange.phrase(piece, rng)
    if rng.random() < 0.6:
        arrange.orchestrate(piece, rng)
    arrange.remix(piece, rng, drumless=0)
    return piece


def folk(clone: Clone, path: str, rng: Generator) -> Piece:
    """A dance tune over block chords."""
    whole = from_score(smf.parse(clone.read(path)))
    # The files all have one tempo, which is slow for dancing.
    whole = arrange.drifted(whole, rng, rng.uniform(0.9, 1.45), 0)
    piece = _excerpt(whole, rng, 0.02)
    if piece.places is None:
        raise UnusableError("doubtful bars")
    piece.programs[:] = pick(rng, (0, 21, 24, 25, 46, 105))
    arrange.revoice(piece, MELODY, pick(rng, (21, 22, 25, 40, 73, 74, 105, 110, 110, VOICES[1])))
    arrange.remix(piece, rng, drumless=0)
    return piece


def _bars_needed(bpm: float, meter: int) -> int:
    return int((NEEDED + 4) * bpm / 60 / meter) + 6


def _at_tempo(whole: Piece, bpm: float, rng: Generator, drumless: float) -> Piece:
    """A band's piece of one beat a second, played at a tempo from a random moment."""
    timed = arrange.drifted(whole, rng, bpm / 60, 0)
    piece = timed.window(rng.uniform(0, 12 * 60 / bpm), NEEDED + 2)
    piece = arrange.drifted(piece, rng, 1, _wander(rng))
    arrange.remix(piece, rng, drumless)
    return piece


def groove(clone: Clone, path: str, rng: Generator) -> Piece:
    """A drummer's performance with a generated band."""
    played = read_groove.parse(clone.read(path), path)
    bpm = played.bpm * rng.uniform(0.92, 1.08)
    bars = _bars_needed(bpm, played.meter)
    first = 4 * int(rng.integers(max(0, played.bars - bars) // 4 + 1))
    drums = played.looped(first, bars)
    drums[:, START] = drums[:, START].clip(0)
    style = STYLES[played.style]
    whole = band.accompany(drums, style, bars, played.meter, played.swing, rng)
    return _at_tempo(whole, bpm, rng, drumless=0)


def generated(rng: Generator) -> tuple[str, Piece]:
    """A style's name, and a generated band with programmed drums that plays it."""
    name = pick(rng, STYLE_ODDS)
    style = STYLES[name]
    bpm = rng.uniform(*style.bpm)
    bars = _bars_needed(bpm, style.meter)
    lilt = pick(rng, (0.5, 0.56, 0.63)) if name in ("hiphop", "reggae", "funk") else 0.5
    swing = (pick(rng, style.swing), lilt)
    drums = band.swung(band.drum_part(style, bars, rng), *swing)
    whole = band.accompany(drums, style, bars, style.meter, swing, rng)
    acoustic = name in ("blues", "country", "jazz", "waltz")
    return name, _at_tempo(whole, bpm, rng, drumless=0.35 if acoustic else 0.03)


ARRANGERS: dict[str, Callable[[Clone, str, Generator], Piece]] = {
    "general_midi": general_midi,
    "cover": cover,
    "pop909": pop909,
    "classical": classical,
    "chamber": chamber,
    "folk": folk,
    "groove": groove,
}
