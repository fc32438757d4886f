"""Records a band's drums, guitars, lead and backing apart, and balances them as records do."""

from dataclasses import replace

import numpy as np
import scipy.signal
from numpy.random import Generator

from . import singer, synth
from .band import pick
from .piece import BACKING, EXCERPT_SECONDS, MELODY, PERCUSSION, ROLE, RUN_UP, Piece
from .smf import CHANNEL, DRUMS, END, PITCH, START, VELOCITY
from .song import RATE, Array, UnusableError
from .studio import noise

SECONDS = RUN_UP + EXCERPT_SECONDS
SIZE = int(SECONDS * RATE)
DISTORTED = (29, 30)
CYMBALS = (42, 46, 49, 51, 52, 53, 55, 57, 59)
# The acoustic kits have General MIDI's drums up to key 59, but for these.
KIT_KEYS = {35: 36, 40: 38, 47: 45, 48: 45, 50: 45, 52: 57, 58: 56}
LAST_KIT_KEY = 59


def _filtered(audio: Array, low: float, high: float) -> Array:
    sections = scipy.signal.butter(2, (low, high), "bandpass", fs=RATE, output="sos")
    band: Array = scipy.signal.sosfilt(sections, audio + 1e-9).astype(np.float32)
    return band


def _at_level(audio: Array, decibels: float) -> Array:
    """The sound with its louder half seconds at a level, so that a sparse part is not too loud."""
    size = RATE // 2
    power = (audio[: len(audio) // size * size].reshape(-1, size) ** 2).mean(axis=1)
    level = np.sqrt(max(np.quantile(power, 0.8), 0.2 * power.max(), 1e-12))
    scaled: Array = audio * np.float32(10 ** (decibels / 20) / level)
    return scaled


class _Session:
    """Renders groups of a piece's notes, and remembers those that made a sound."""

    def __init__(self, piece: Piece) -> None:
        self.piece = piece
        self.heard: list[Array] = []

    def take(self, notes: Array, player: synth.Synth) -> Array:
        if not len(notes):
            return np.zeros(SIZE, np.float32)
        bends = self.piece.bends[np.isin(self.piece.bends[:, 1], notes[:, CHANNEL])]
        part = replace(self.piece, notes=notes, bends=bends)
        audio = player.render(part, SECONDS)[:SIZE]
        self.heard.append(part.notes)
        return audio


def _drums(session: _Session, notes: Array, player: synth.Synth, rng: Generator) -> Array:
    """The drums, on an acoustic kit more often than not unless they are mostly percussion."""
    if not len(notes) or np.mean(notes[:, PITCH] > LAST_KIT_KEY) > 0.25 or rng.random() < 0.4:
        return session.take(notes, player)
    notes = notes[notes[:, PITCH] <= LAST_KIT_KEY]
    notes[:, PITCH] = [KIT_KEYS.get(int(key), key) for key in notes[:, PITCH]]
    notes[:, END] = notes[:, START] + 1.2
    session.piece.programs[DRUMS] = 0
    return session.take(notes, synth.load(pick(rng, synth.DRUM_KITS)))


def _wash(drums: Array, rng: Generator) -> Array:
    """The hiss of cymbals that are struck again before they have died away."""
    step = 64
    struck = drums[np.isin(drums[:, PITCH], CYMBALS)]
    blocks = (struck[:, START].clip(0) * RATE / step).astype(int)
    hits = np.bincount(blocks, (struck[:, VELOCITY] / 100) ** 2, SIZE // step + 1)
    ringing = scipy.signal.lfilter([1], [1, -np.exp(-step / RATE / rng.uniform(0.2, 1))], hits)
    hiss = _filtered(noise(rng, SIZE), rng.uniform(2000, 4500), rng.uniform(7000, 10500))
    wash: Array = hiss * np.repeat(np.sqrt(ringing).astype(np.float32), step)[:SIZE]
    return wash


def _sustained(notes: Array) -> Array:
    """The notes, each held until the next chord if that comes soon."""
    starts = np.append(notes[:, START], np.inf)
    following = starts[np.searchsorted(starts, notes[:, START] + 0.05)]
    notes[:, END] = np.maximum(notes[:, END], np.minimum(following, notes[:, START] + 0.8))
    return notes


def _amplified(audio: Array, rng: Generator) -> Array:
    """Guitars through an overdriven amplifier and its loudspeaker."""
    driven = np.tanh(_at_level(np.diff(audio, prepend=audio[:1]) + audio / 4, rng.uniform(3, 24)))
    return _filtered(driven, rng.uniform(70, 130), rng.uniform(2500, 5500))


def mix(piece: Piece, player: synth.Synth, rng: Generator) -> Array:
    """The piece's dry sound. Notes that are not heard in it are removed."""
    session, notes = _Session(piece), piece.notes
    drums, lead = notes[:, ROLE] == PERCUSSION, notes[:, ROLE] == MELODY
    guitars = np.isin(piece.programs[notes[:, CHANNEL].astype(int)], DISTORTED)
    guitars &= notes[:, ROLE] == BACKING
    heavy = guitars.sum() > 60
    guitars &= heavy
    total = _at_level(session.take(notes[~(drums | lead | guitars)], player), 0)
    if heavy:
        played = _sustained(notes[guitars]) if rng.random() < 0.7 else notes[guitars]
        total += _at_level(_amplified(session.take(played, player), rng), rng.uniform(-4, 5))
    if lead.any() and rng.random() < 0.6:
        tune = singer.in_range(notes[lead], rng)
        session.heard.append(tune)
        total += _at_level(singer.sing(tune, SIZE, rng), rng.uniform(-5, 4))
    else:
        total += _at_level(session.take(notes[lead], player), rng.uniform(-6, 3))
    if total.std() < 1e-3:
        raise UnusableError("silent")
    total = _at_level(total, 0)
    # Cymbals alone carry little power, so a jazz drummer is mixed lower.
    light = np.sum(drums & np.isin(notes[:, PITCH], (35, 36, 38, 40))) < 0.5 * len(piece.beats)
    level = rng.triangular(-20, -3, 5) - 8 * light
    total += _at_level(_drums(session, notes[drums], player, rng), level)
    if rng.random() < (0.8 if heavy else 0.25):
        total += _at_level(_wash(notes[drums], rng), rng.uniform(-22, -9) - 8 * (not heavy))
    piece.notes = notes[:0]
    piece.add(np.concatenate(session.heard))
    return total
