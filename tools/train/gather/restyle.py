"""Turns some covers into styles that the sources have few of."""

import numpy as np
from numpy.random import Generator

from .arrange import revoice
from .band import CRASH, KICK, PEDAL_HAT, Note, drum_hits, pick, table
from .desk import DISTORTED
from .meter import is_swung
from .piece import BACKING, BASS, MELODY, PERCUSSION, ROLE, Piece
from .smf import CHANNEL, DRUMS, END, PITCH, START
from .song import Array
from .styles import WINDS

STICK, SNARE, HAT, OPEN_HAT, RIDE = 37, 38, 42, 46, 51
BRUSH_KIT, JAZZ_KIT = 40, 32
THRASH_KICKS = ("x...", "x...xx..", "x..x.x..", "xx..", "xxxx", "x...x..x")


def _harmony(piece: Piece) -> list[list[int]]:
    """The four pitch classes that sound most around each beat, the bass's first."""
    notes = piece.notes[np.isin(piece.notes[:, ROLE], (BACKING, BASS))]
    spans = piece.in_beats(notes[:, :2])
    beats = np.arange(len(piece.beats))[:, None]
    heard = np.maximum(np.minimum(spans[:, 1], beats + 1) - np.maximum(spans[:, 0], beats), 0)
    classes = np.eye(12)[notes[:, PITCH].astype(int) % 12]
    weights = (heard * np.where(notes[:, ROLE] == BASS, 4, 1)) @ classes
    for beat in range(1, len(weights)):
        weights[beat] += 0.2 * weights[beat - 1]
    chords: list[list[int]] = np.argsort(-weights, axis=1)[:, :4].tolist()
    return chords


def _chord(classes: list[int], lowest: int, at: float, length: float, force: float) -> list[Note]:
    return [(at, at + length, lowest + (c - lowest) % 12, force) for c in classes]


def _add(piece: Piece, notes: list[Note], role: int, program: int) -> None:
    """Add a part whose times are counted in beats, if a channel is free for it."""
    channel = DRUMS if role == PERCUSSION else piece.spare_channel()
    if channel is not None:
        rows = table(notes, channel, role)
        rows[:, :2] = np.interp(rows[:, :2], np.arange(len(piece.beats)), piece.beats)
        piece.add(rows)
        piece.programs[channel], piece.volumes[channel] = program, 100
        piece.bends = piece.bends[piece.bends[:, 1] != channel]


def to_jazz(piece: Piece, places: Array, rng: Generator) -> None:
    """Keep the tune, swung, over a walking bass, comping chords and a ride cymbal."""
    chords, swing = _harmony(piece), float(np.clip(0.8 - piece.bpm() / 1000, 0.58, 0.7))
    middle = 2 / 3 if is_swung(piece) else 0.5
    tune = piece.notes = piece.notes[piece.notes[:, ROLE] == MELODY]
    at = piece.in_beats(tune[:, :2])
    at = at // 1 + np.interp(at % 1, (0, middle, 1), (0, swing, 1))
    tune[:, :2] = np.interp(at, np.arange(len(places)), piece.beats)
    piece.notes = tune[tune[:, END] > tune[:, START]]
    revoice(piece, MELODY, pick(rng, (*WINDS, 0, 0, 11, 26, 65, 66)))
    bass: list[Note] = []
    comping: list[Note] = []
    drums: list[Note] = []
    busy, in_two = rng.uniform(0.2, 0.5), rng.random() < 0.2
    for beat, place in enumerate(places[:-1]):
        late, back = beat + swing, place % 2 == 0
        step = chords[beat][0] if place == 1 else pick(rng, chords[beat])
        if place == 4 and rng.random() < 0.6:
            step = chords[beat + 1][0] + pick(rng, (-1, 1))
        if not (in_two and back):
            bass += _chord([step], pick(rng, (31, 33, 38)), beat, 0.92 + 0.8 * in_two, 95)
        if rng.random() < busy:
            start, chord = (late, chords[beat + 1]) if rng.random() < 0.65 else (beat, chords[beat])
            comping += _chord(chord, 53, start, pick(rng, (0.3, 0.3, 1.2)), rng.uniform(55, 95))
        drums.append((beat, beat + 0.3, RIDE, rng.uniform(65, 85) + 10 * back))
        if back:
            drums.append((beat, beat + 0.3, PEDAL_HAT, 75))
        if rng.random() < (0.85 if back else 0.1):
            drums.append((late, late + 0.2, RIDE, rng.uniform(50, 80)))
        if rng.random() < 0.6 * busy:
            drums.append((late, late + 0.2, pick(rng, (SNARE, SNARE, KICK)), rng.uniform(35, 90)))
    _add(piece, bass, BASS, 32)
    _add(piece, comping, BACKING, pick(rng, (0, 0, 0, 4, 26, 61)))
    _add(piece, drums, PERCUSSION, pick(rng, (BRUSH_KIT, JAZZ_KIT, JAZZ_KIT)))


def to_reggae(piece: Piece, places: Array, rng: Generator) -> None:
    """Keep tune and bass, with chords on the off-beats and a drummer who drops on two and four."""
    chords, lilt = _harmony(piece), pick(rng, (0.25, 0.28, 0.32))
    piece.notes = piece.notes[np.isin(piece.notes[:, ROLE], (BASS, MELODY))]
    skank: list[Note] = []
    bubble: list[Note] = []
    drums: list[Note] = []
    twice, snare = pick(rng, (0, 0.3, 1)), pick(rng, (STICK, STICK, SNARE))
    kicks = pick(rng, ((2, 4), (2, 4), (1, 3), (1, 2, 3, 4)))
    for beat, place in enumerate(places[:-1]):
        chord = chords[beat][:3]
        skank += _chord(chord, 62, beat + 0.5, 0.12, 110)
        if rng.random() < twice:
            skank += _chord(chord, 62, beat + 0.5 + lilt, 0.1, 80)
        for half in (beat, beat + 0.5):
            bubble += _chord(chord, 52, half + lilt, 0.12, 65)
            drums.append((half, half + 0.1, HAT, 65 if half == beat else 90))
            if rng.random() < 0.4:
                drums.append((half + lilt, half + lilt + 0.1, HAT, 55))
        if place % 2 == 0:
            drums.append((beat, beat + 0.2, snare, 105))
        if place in kicks:
            drums.append((beat, beat + 0.2, KICK, 110))
    _add(piece, skank, BACKING, pick(rng, (27, 27, 26, 0, 1)))
    if rng.random() < 0.6:
        _add(piece, bubble, BACKING, pick(rng, (16, 17)))
    _add(piece, drums, PERCUSSION, 0)


def to_thrash(piece: Piece, places: Array, rng: Generator) -> None:
    """Give the band a drummer in double time, as in punk: the snare falls between the beats."""
    piece.notes = piece.notes[piece.notes[:, ROLE] != PERCUSSION]
    voices = (
        (pick(rng, THRASH_KICKS), KICK, rng.uniform(70, 115)),
        ("..x.", SNARE, 115),
        (pick(rng, ("x...", "x.x.", "..x.")), pick(rng, (HAT, OPEN_HAT, RIDE)), 90),
    )
    drums = drum_hits(voices, len(places) - 1)
    lines = np.flatnonzero(places[:-1] == 1).tolist()
    drums += [(line, line + 1, CRASH, 100) for line in lines if rng.random() < 0.3]
    _add(piece, drums, PERCUSSION, pick(rng, (0, 16)))


def unplug(piece: Piece, rng: Generator) -> None:
    """Keep the tune and the busiest backing part, on a guitar or a piano."""
    notes = piece.notes
    backing = notes[:, ROLE] == BACKING
    channels = notes[:, CHANNEL].astype(int)
    busiest = np.bincount(channels, backing).argmax()
    strummed = backing & (channels == busiest)
    if strummed.sum() < 2 * len(piece.beats):
        return
    thumb = (notes[:, ROLE] == BASS) & (rng.random() < 0.6)
    piece.notes = notes[strummed | thumb | (notes[:, ROLE] == MELODY)]
    piece.programs[busiest] = program = pick(rng, (0, 24, 25, 25, 26, 27))
    revoice(piece, BASS, program)


def vary(piece: Piece, rng: Generator) -> None:
    """Sometimes restyle a piece, if its meter and tempo suit the style."""
    if rng.random() < 0.08:
        unplug(piece, rng)
        return
    places, bpm = piece.places, piece.bpm()
    if places is None or places.max() != 4 or len(np.unique(piece.notes[:, CHANNEL])) < 3:
        return
    if min(np.sum(piece.notes[:, ROLE] == role) for role in (BASS, MELODY)) < 20:
        return
    swung = is_swung(piece)
    if bpm > 100 and rng.random() < (0.35 if swung else 0.1):
        to_jazz(piece, places, rng)
    elif 64 < bpm < 100 and not swung and rng.random() < 0.16:
        to_reggae(piece, places, rng)
    elif 120 < bpm < 200 and not swung:
        heavy = np.isin(piece.programs[piece.notes[:, CHANNEL].astype(int)], DISTORTED).mean() > 0.2
        if rng.random() < (0.25 if heavy else 0.04):
            to_thrash(piece, places, rng)
