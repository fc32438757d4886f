"""Varies a piece's instruments, balance and timing, so that no two excerpts sound alike."""

import numpy as np
from numpy.random import Generator

from .band import drum_part, pick
from .piece import BASS, MELODY, PERCUSSION, ROLE, Piece
from .smf import CHANNEL, DRUMS, END, PITCH, START, VELOCITY
from .song import Array
from .styles import STYLES, VOICES, WINDS

# Programs that can stand in for one another.
FAMILIES = (
    (0, 1, 2, 3, 4, 5), (16, 17, 18), (21, 22, 23), (24, 25, 26, 27), (29, 30),
    (32, 33, 34, 35, 36, 38, 39), (40, 41, 110), (44, 48, 49, 50), (52, 53, 54),
    (56, 57, 59, 60, 61), (64, 65, 66, 67), (68, 69, 71, 73, 74, 75), (80, 81, 84, 87),
)  # fmt: skip
KITS = (0, 0, 0, 8, 16, 24, 25, 32)
# Lead, inner parts and bass.
ENSEMBLES = (
    (40, 41, 42), (40, 48, 42), (48, 48, 48), (48, 48, 43), (73, 48, 42), (68, 71, 70),
    (71, 60, 70), (56, 60, 58), (40, 0, 0), (6, 6, 6), (40, 6, 42), (73, 45, 45), (52, 48, 48),
    (19, 19, 19), (24, 24, 24),
)  # fmt: skip


def revoice(piece: Piece, role: int, program: int) -> None:
    """Give one part an instrument of its own, if a channel is free for it."""
    rows = piece.notes[:, ROLE] == role
    channel = piece.spare_channel()
    if channel is not None and rows.any():
        piece.notes[rows, CHANNEL] = channel
        piece.programs[channel], piece.volumes[channel] = program, 108
        piece.bends = piece.bends[piece.bends[:, 1] != channel]


def swap_instruments(piece: Piece, rng: Generator) -> None:
    """Replace some instruments by their kin, and often the lead by a voice."""
    for channel, program in enumerate(piece.programs):
        kin = next((family for family in FAMILIES if program in family), None)
        if kin and rng.random() < 0.45:
            piece.programs[channel] = pick(rng, kin)
    piece.programs[DRUMS] = pick(rng, KITS)
    if rng.random() < 0.4:
        revoice(piece, MELODY, pick(rng, VOICES))


def orchestrate(piece: Piece, rng: Generator) -> None:
    """Hand a keyboard piece to strings, winds or another ensemble, without its pedal."""
    lead, inner, bass = pick(rng, ENSEMBLES)
    starts = piece.notes[:, START]
    later = np.minimum(np.searchsorted(starts, starts + 0.45), len(starts) - 1)
    piece.notes[:, END] = np.minimum(piece.notes[:, END], np.maximum(starts[later], starts + 0.45))
    piece.notes[:, VELOCITY] = 25 + 0.85 * piece.notes[:, VELOCITY]
    piece.programs[:] = inner
    revoice(piece, MELODY, lead)
    revoice(piece, BASS, bass)


def phrase(piece: Piece, rng: Generator) -> None:
    """Play a score as people do: with swells, a lean on bar lines, and beats of unequal length."""
    notes, beats = piece.notes, piece.beats
    swells = rng.normal(0, 0.12, len(beats) // 4 + 1).repeat(4)[: len(beats)]
    force = np.interp(notes[:, START], beats, swells)
    if piece.places is not None:
        on_line = np.abs(notes[:, [START]] - beats[piece.places == 1]).min(1, initial=1) < 0.03
        force += rng.uniform(0, 0.12) * on_line
    notes[:, VELOCITY] *= np.exp(force)
    leans = rng.normal(0, rng.uniform(0.004, 0.03), len(beats)) * 60 / piece.bpm()
    notes[:, :2] = np.maximum(notes[:, :2] + np.interp(notes[:, :2], beats, leans), 0)
    piece.beats = beats + leans


def make_pop_band(piece: Piece, rng: Generator) -> None:
    """Turn a piano arrangement into a song: a singer, and often a bass and a drummer."""
    piece.programs[:] = pick(rng, (0, 0, 0, 1, 4, 5, 24, 25, 27))
    revoice(piece, MELODY, pick(rng, VOICES * 3 + WINDS))
    if rng.random() < 0.6:
        revoice(piece, BASS, pick(rng, (32, 33, 35, 38)))
    places = piece.places
    if places is None or places.max() != 4 or np.any(np.diff(places) % 4 != 1):
        return
    between = piece.in_beats(piece.notes[:, START]) % 1
    straight = np.sum(np.abs(between - 0.5) < 0.06) > 3 * np.sum(np.abs(between - 2 / 3) < 0.04)
    if straight and rng.random() < 0.6:
        style = STYLES[pick(rng, ("pop", "pop", "rock", "hiphop"))]
        drums = drum_part(style, len(places) // 4 + 2, rng)
        counts = np.arange(len(places)) + places[0] - 1
        drums = drums[(drums[:, START] >= counts[0]) & (drums[:, START] < counts[-1])]
        drums[:, :2] = np.interp(drums[:, :2], counts, piece.beats)
        piece.add(drums)
        piece.programs[DRUMS] = pick(rng, style.kits)


def remix(piece: Piece, rng: Generator, drumless: float) -> None:
    """Change the balance and the key, and with probability `drumless` leave the drums out."""
    piece.volumes = np.clip(piece.volumes * rng.lognormal(-0.05, 0.13, 16), 50, 127)
    pitched = piece.notes[:, ROLE] != PERCUSSION
    piece.notes[pitched, PITCH] += rng.integers(-2, 3)
    if rng.random() < drumless and pitched.sum() > 120:
        piece.notes = piece.notes[pitched]


def drifted(piece: Piece, rng: Generator, speed: float, wander: float) -> Piece:
    """The piece played `speed` times as fast, its tempo straying by about `wander` of itself."""
    times = np.arange(0, max(piece.notes[:, END].max(), piece.beats[-1]) + 1, 0.25)
    cycles, phases = rng.uniform(3, 40, (4, 1)), rng.uniform(0, 2 * np.pi, (4, 1))
    sway = np.sin(2 * np.pi * times[1:] / cycles + phases).sum(axis=0) / np.sqrt(2)
    return piece.retimed(times, np.append(0, np.cumsum(0.25 / speed * np.exp(wander * sway))))


def _inflect(notes: Array, rng: Generator) -> Array:
    """Pitch bends with which a voice slides into its notes and holds them with vibrato."""
    times = np.arange(notes[0, START], notes[-1, END], 0.03)
    owner = np.searchsorted(notes[:, START], times, "right") - 1
    age = times - notes[owner, START]
    scoop = rng.normal(-0.5, 0.7, len(notes))[owner] * np.exp(-age / 0.07)
    vibrato = rng.uniform(0.1, 0.5) * np.clip(age * 3 - 0.5, 0, 1) * np.sin(times * 35)
    amounts = np.clip(8192 + 4096 * (scoop + vibrato), 0, 16383)
    return np.column_stack([times, np.full(len(times), notes[0, CHANNEL]), amounts])


def humanize(piece: Piece, rng: Generator) -> None:
    """Loosen the notes' timing and force; the lead is the loosest."""
    notes = piece.notes
    lead = notes[:, ROLE] == MELODY
    spread = rng.uniform(0, 0.007) * np.where(lead, 2, 1)
    notes[:, :2] += (spread * np.clip(rng.normal(size=len(notes)), -2, 2))[:, None]
    force = notes[:, VELOCITY] * rng.lognormal(0, rng.uniform(0.02, 0.1), len(notes))
    notes[:, VELOCITY] = np.clip(force, 20, 127).round()
    channels = np.unique(notes[lead, CHANNEL]).astype(int)
    if len(channels) == 1 and piece.programs[channels[0]] in VOICES:
        others = piece.bends[piece.bends[:, 1] != channels[0]]
        piece.bends = np.concatenate([others, _inflect(notes[lead], rng)])
    piece.notes = notes[np.argsort(notes[:, START], kind="stable")]


def loosen_lead(piece: Piece, rng: Generator) -> None:
    """Let the lead lean ahead of the beat or behind it, by an amount that changes by phrase."""
    lead = piece.notes[:, ROLE] == MELODY
    knots = np.arange(0, piece.notes[:, END].max() + 1, 0.7)
    lean = rng.normal(rng.uniform(-0.015, 0.035), rng.uniform(0.005, 0.04), len(knots))
    times = piece.notes[lead, :2]
    piece.notes[lead, :2] = np.maximum(times + np.interp(times, knots, lean), 0)
    own = np.isin(piece.bends[:, 1], piece.notes[lead, CHANNEL])
    piece.bends[own, 0] += np.interp(piece.bends[own, 0], knots, lean)
    piece.notes = piece.notes[np.argsort(piece.notes[:, START], kind="stable")]
