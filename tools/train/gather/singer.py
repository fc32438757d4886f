"""A synthetic singer: a buzz that glides between notes, shaped into syllables."""

import numpy as np
import scipy.signal
from numpy.random import Generator

from .band import pick
from .smf import END, PITCH, START, VELOCITY
from .song import RATE, Array
from .studio import noise

# The first three formants of some vowels, in hertz.
VOWELS = (
    (730, 1090, 2440), (530, 1840, 2480), (300, 2290, 3010), (570, 840, 2410), (330, 870, 2240),
    (660, 1720, 2410), (490, 1350, 1690),
)  # fmt: skip
LONGEST_SYLLABLE = 3.0


def _syllable(size: int, pitch: float, throat: float, breath: float, rng: Generator) -> Array:
    times = np.arange(size, dtype=np.float32) / RATE
    coarse = times[::64]
    bend = rng.normal(-0.6, 0.9) * np.exp(-coarse / 0.06) + rng.normal(0, 0.15)
    bend += 0.4 * np.minimum(2 * coarse, 1) * np.sin(coarse * rng.uniform(30, 40))
    cycles = np.cumsum(np.repeat(440 / RATE * 2 ** ((pitch + bend - 69) / 12), 64)[:size])
    buzz = cycles - np.floor(cycles) - 0.5 + breath * noise(rng, size)
    sound = np.zeros(size)
    for formant, gain in zip(pick(rng, VOWELS), (1, 1.2, 1), strict=True):
        angle, radius = 2 * np.pi * formant * throat / RATE, 0.975
        poles = [1, -2 * radius * np.cos(angle), radius**2]
        sound += scipy.signal.lfilter([gain, 0, -gain], poles, buzz)
    sound /= sound.std()
    sound *= np.minimum(times / rng.uniform(0.01, 0.06), 1) * np.minimum(times[::-1] / 0.04, 1)
    if rng.random() < 0.4:
        consonant = np.diff(noise(rng, min(size, int(rng.uniform(0.02, 0.08) * RATE))))
        sound[: len(consonant)] += rng.uniform(0.1, 0.45) * consonant
    return sound


def in_range(notes: Array, rng: Generator) -> Array:
    """A copy of a tune, moved by octaves to where some singer could sing it."""
    moved = notes.copy()
    moved[:, PITCH] += 12 * round((rng.uniform(55, 69) - np.median(notes[:, PITCH])) / 12)
    return moved


def sing(notes: Array, size: int, rng: Generator) -> Array:
    """`size` samples in which each note is a syllable."""
    out = np.zeros(size, np.float32)
    throat, breath = rng.uniform(0.95, 1.2), rng.uniform(0.02, 0.2)
    for note in notes:
        first = int(note[START] * RATE)
        length = np.clip(note[END] - note[START] + 0.03, 0.1, LONGEST_SYLLABLE)
        sound = _syllable(int(length * RATE), note[PITCH], throat, breath, rng)
        part = out[first : first + len(sound)]
        part += sound[: len(part)] * note[VELOCITY] / 100 * rng.lognormal(0, 0.25)
    return out
