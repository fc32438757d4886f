"""Makes a dry rendering sound more like a record: room, tone, compression and noise."""

import numpy as np
import scipy.signal
from numpy.random import Generator

from .song import RATE, Array


def _room(rng: Generator, hall: bool) -> Array:
    """An impulse response: the direct sound, then decaying noise that grows duller."""
    decay = rng.uniform(0.8, 2.2) if hall else rng.uniform(0.25, 1.4)
    times = np.arange(int(0.7 * decay * RATE)) / RATE
    noise = rng.normal(size=len(times))
    dull = scipy.signal.lfilter([0.4], [1, -0.8], noise)
    tail = (dull + noise * 10 ** (-3 * times / decay)) * 10 ** (-3 * times / decay)
    tail[times < rng.uniform(0.008, 0.03)] = 0
    wet = rng.uniform(-12, -1) if hall else rng.uniform(-24, -7)
    tail *= 10 ** (wet / 20) / np.linalg.norm(tail)
    tail[0] = 1
    # Tilt the tone with a first-order shelf, which adds no delay.
    response: Array = scipy.signal.lfilter(
        [1, -rng.uniform(0.4, 0.85)], [1, -rng.uniform(0.4, 0.8)], tail
    )
    return response.astype(np.float32)


def _compress(audio: Array, amount: float) -> Array:
    size = 256
    blocks = np.pad(audio, (0, -len(audio) % size)).reshape(-1, size)
    power = scipy.signal.lfilter([0.15], [1, -0.85], (blocks**2).mean(axis=1))
    gain = np.maximum(power / power.mean(), 0.3) ** (-amount / 2)
    ramps = gain[:, None] + np.diff(gain, prepend=gain[0])[:, None] * np.linspace(-1, 0, size)
    even: Array = (blocks * ramps.astype(np.float32)).ravel()
    return even[: len(audio)]


def _finish(audio: Array, decibels: float, white: Array, rng: Generator) -> Array:
    """The sound with white noise that far from its own level, and then at a random level."""
    audio += np.float32(audio.std() * 10 ** (decibels / 20)) * white
    finished: Array = audio * np.float32(rng.uniform(0.4, 0.98) / np.abs(audio).max())
    return finished


def produce(dry: Array, rng: Generator, hall: bool) -> Array:
    """The finished sound, at a random level. Music for a hall is not compressed."""
    audio = scipy.signal.oaconvolve(dry, _room(rng, hall))[: len(dry)]
    if not hall:
        audio = _compress(audio, rng.uniform(0, 0.6))
        audio = np.tanh(audio * np.float32(rng.uniform(0.08, 0.5) / audio.std()))
    return _finish(audio, rng.uniform(-65, -32), rng.standard_normal(len(audio), np.float32), rng)


def master(mix: Array, rng: Generator) -> Array:
    """A band's mix in a room, and anywhere from untouched to heavily limited."""
    audio = scipy.signal.oaconvolve(mix, _room(rng, hall=False))[: len(mix)]
    audio[1:] += np.float32(rng.uniform(0, 1.5)) * np.diff(audio)  # records are brighter
    audio = _compress(audio, rng.uniform(0.1, 0.9))
    audio = np.tanh(audio * np.float32(rng.uniform(0.1, 0.8) / audio.std()))
    return _finish(audio, rng.uniform(-60, -30), noise(rng, len(audio)), rng)


def noise(rng: Generator, size: int) -> Array:
    """White noise of unit power."""
    return (rng.random(size, np.float32) - np.float32(0.5)) * np.float32(12**0.5)
