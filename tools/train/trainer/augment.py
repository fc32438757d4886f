"""Makes one recording sound like another, in the bands themselves, which is far quicker than
doing it to the audio. Most of the labelled music is electronic or rendered; most real music has a
room, a singer and a worse microphone."""

import numpy as np
from scipy.signal import lfilter

from .layout import BANDS, HARMONY, RISES
from .songs import Floats

BAND_AXIS = np.arange(BANDS, dtype=np.float32)


def power_of(features: Floats) -> Floats:
    return np.asarray(np.square(np.expm1(features[:, :BANDS], dtype=np.float32)))


def decibels(gain: Floats | float) -> Floats:
    return np.asarray(10 ** (np.asarray(gain) / 10), np.float32)


def smooth_curve(rng: np.random.Generator, length: int, knots: int, depth: float) -> Floats:
    places = np.linspace(0, knots - 1, length)
    return np.asarray(np.interp(places, np.arange(knots), rng.normal(0, depth, knots)))


def equalise(rng: np.random.Generator, power: Floats) -> Floats:
    gain = smooth_curve(rng, BANDS, 3, 5) + smooth_curve(rng, BANDS, 12, 2.5)
    if rng.random() < 0.15:
        gain -= np.maximum(0, BAND_AXIS - rng.uniform(40, BANDS)) * 6
    if rng.random() < 0.15:
        gain -= np.maximum(0, rng.uniform(0, 8) - BAND_AXIS) * 6
    return power * decibels(gain)


def flicker(rng: np.random.Generator, frames: int) -> Floats:
    """Noise's power varies from frame to frame, and most in narrow bands."""
    depth = 1.7 - BAND_AXIS / 55
    return np.exp(depth * (2 * rng.random((frames, BANDS), np.float32) - 1))


def reverberate(rng: np.random.Generator, power: Floats) -> Floats:
    keep = 10 ** (-6 / (50 * rng.uniform(0.3, 2.5)))
    tail = lfilter([0, 1 - keep], [1, -keep], power, axis=0).astype(np.float32)
    wet = decibels(rng.uniform(-14, 3) - BAND_AXIS * rng.uniform(0, 0.12))
    return np.asarray(power + wet * tail * flicker(rng, len(power)))


def soften_hits(rng: np.random.Generator, power: Floats) -> Floats:
    """Turns down what is short and wide, as drums are."""
    ahead = np.roll(power, -int(rng.integers(3, 6)), 0)
    behind = np.roll(power, 3, 0)
    held = np.minimum(power, 2 * np.maximum(ahead, behind))
    return np.asarray(held + (power - held) * decibels(rng.uniform(-15, -3)))


def shift_bands(power: Floats, shift: int) -> Floats:
    return power[:, np.clip(np.arange(BANDS) - shift, 0, BANDS - 1)]


def blur_the_rest(rng: np.random.Generator, rest: Floats, voice: Floats | None) -> Floats:
    """The rises and the harmony cannot be worked out from the changed bands. They get noise and
    gains of their own, and now and then a part is lost, so that the network leans on none."""
    frames = len(rest)
    if voice is not None:
        rest = np.maximum(rest, voice[:, BANDS:] * rng.uniform(0.4, 0.9))
    gains = np.repeat(rng.uniform(0.7, 1.3, 4) * (rng.random(4) > 0.06), [RISES, 12, 12, 12])
    gains[:RISES] *= rng.uniform(0.8, 1.2, RISES)
    rest = rest * gains.astype(np.float32)
    if rng.random() < 0.6:
        noise = rng.standard_exponential((frames // 4 + 1, HARMONY), np.float32).repeat(4, 0)
        rest[:, RISES:] = np.maximum(rest[:, RISES:], noise[:frames] * rng.uniform(0, 0.2))
    if rng.random() < 0.4:
        noise = rng.standard_exponential((frames, RISES), np.float32)
        rest[:, :RISES] = np.maximum(rest[:, :RISES], noise * rng.uniform(0, 0.4))
    return rest


def augment(rng: np.random.Generator, features: Floats, voice: Floats | None) -> Floats:
    frames = len(features)
    power = power_of(features)
    level = power.sum() / frames
    if rng.random() < 0.15:
        power = soften_hits(rng, power)
    if voice is not None:
        sung = power_of(voice)
        power = power + sung * (level / (sung.sum() / frames + 1) * decibels(rng.uniform(-12, 2)))
    if rng.random() < 0.3:
        power = shift_bands(power, int(rng.choice([-1, 1])))
    if rng.random() < 0.4:
        power = reverberate(rng, power)
    if rng.random() < 0.85:
        power = equalise(rng, power)
    if rng.random() < 0.3:
        floor = decibels(rng.uniform(-50, -18) + smooth_curve(rng, BANDS, 4, 5))
        power = power + floor * flicker(rng, frames) * (level / BANDS)
    gain = rng.normal(0, 2) + smooth_curve(rng, frames, 5, rng.uniform(0, 3))
    gain -= rng.uniform(0, 25) if rng.random() < 0.08 else 0
    power = power * (decibels(gain)[:, None] * (level / (power.sum() / frames + 1e-9)))
    rest = blur_the_rest(rng, features[:, BANDS:], voice)
    result = np.concatenate([np.log1p(np.sqrt(power)), rest], 1, dtype=np.float32)
    if rng.random() < 0.25:
        low = rng.integers(0, BANDS)
        result[:, low : min(BANDS, low + rng.integers(2, 12))] *= rng.uniform(0, 0.7)
    return result
