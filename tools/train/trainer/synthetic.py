"""Sounds that no collection of songs holds: bare clicks, and noise and speech with no beat."""

import io
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import lfilter, resample_poly

from .songs import Floats

RATE = 22050
SECONDS = 24
Labels = dict[str, Floats]
Maker = Callable[[np.random.Generator], tuple[Floats, Labels]]
NO_BEAT: Labels = {"beats": np.empty((0, 2))}
DIVISIONS = [[1 / 2], [1 / 2], [2 / 3], [1 / 3, 2 / 3], [1 / 4, 1 / 2, 3 / 4]]
WORDS = "the of and to in is you that it was for on are as with they at be this have from or \
one had by word but not what all were when your can said there use each which she how their will \
other about many then them these some her would make like him into time look two more write go \
number way could people water first been call who now find long down day come made part yesterday \
remember important together beautiful question mountain afternoon understand different"


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def make_hit(rng: np.random.Generator) -> Floats:
    time = np.arange(RATE // 2) / RATE
    pitch = log_uniform(rng, 50, 4000)
    sweep = 1 + rng.choice([0, 0, 2]) * np.exp(-40 * time)
    tone = np.sin(2 * np.pi * np.cumsum(pitch * sweep) / RATE)
    noise = lfilter([1], [1, -rng.uniform(-0.5, 0.95)], rng.normal(size=len(time)))
    noisiness = rng.choice([0, 0, 0, 1, rng.random()])
    wave = (1 - noisiness) * tone + noisiness * noise / noise.std() / 2
    cut = time < (rng.uniform(0.0002, 0.06) if rng.random() < 0.3 else 1)
    return np.asarray(wave * cut * np.exp(-time * log_uniform(rng, 12, 300)))


def strike(sound: Floats, hit: Floats, times: Floats) -> None:
    for start in np.round(times * RATE).astype(int):
        part = sound[start : start + len(hit)]
        part += hit[: len(part)]


def make_beat_times(rng: np.random.Generator) -> Floats:
    periods = np.full(200, 60 / log_uniform(rng, 48, 225))
    if rng.random() < 0.2:
        periods[rng.integers(8, 30) :] *= log_uniform(rng, 0.7, 1.4)
    elif rng.random() < 0.15:
        periods *= np.exp(np.arange(200) * rng.uniform(-0.006, 0.006))
    times = np.cumsum(np.maximum(periods, 0.25))
    times += rng.choice([0, rng.uniform(0, 2)]) - times[0]
    return np.asarray(times[times < SECONDS - rng.uniform(0.1, 3)])


def make_clicks(rng: np.random.Generator) -> tuple[Floats, Labels]:
    beats = make_beat_times(rng)
    meter = int(rng.choice([4, 3, 5, 7], p=[0.45, 0.25, 0.17, 0.13]))
    places = (np.arange(len(beats)) + rng.choice([0, int(rng.integers(meter))])) % meter + 1
    sound = np.zeros(SECONDS * RATE)
    hit = make_hit(rng)
    backbeat = (places % 2 == 0) & (meter == 4 and rng.random() < 0.25)
    strike(sound, hit, beats[~backbeat])
    strike(sound, make_hit(rng), beats[backbeat])
    accented = rng.random() < 0.6
    if accented:
        accent = make_hit(rng) if rng.random() < 0.75 else hit
        strike(sound, accent * rng.uniform(0.5, 2.5), beats[places == 1])
    onsets = beats
    if rng.random() < 0.3 and np.diff(beats).min() > 0.34:
        shares = DIVISIONS[rng.integers(len(DIVISIONS))]
        between = (beats[:-1, None] + np.diff(beats)[:, None] * shares).ravel()
        strike(sound, hit * rng.uniform(0.1, 0.35), between)
        onsets = np.sort(np.concatenate([beats, between]))
    if rng.random() < 0.3:
        drone = np.sin(2 * np.pi * log_uniform(rng, 60, 1500) * np.arange(len(sound)) / RATE)
        sound += rng.uniform(0, 0.5) * drone + rng.normal(0, rng.uniform(0, 0.03), len(sound))
    return sound, {"beats": np.stack([beats, places * accented], 1), "onsets": onsets[:, None]}


def make_noise(rng: np.random.Generator) -> tuple[Floats, Labels]:
    count = SECONDS * RATE
    sound = lfilter([1], [1, -rng.choice([0, 0.9, 0.99, rng.random()])], rng.normal(size=count))
    sound /= sound.std()
    kind = rng.choice(3, p=[0.6, 0.15, 0.25])
    if kind == 0:
        times = np.cumsum(0.05 + rng.gamma(rng.uniform(1, 2), rng.uniform(0.1, 0.5), 400))
        times = times[times < SECONDS - 0.1]
        sound *= rng.choice([0, 0.01])
        players = rng.integers(rng.choice([1, 1, 3, 12]), size=len(times))
        for player in np.unique(players):
            strike(sound, make_hit(rng), times[players == player])
        return sound, NO_BEAT | {"onsets": times[:, None]}
    if kind == 1:
        phase = 2 * np.pi * log_uniform(rng, 50, 2000) * np.arange(count) / RATE
        sound = sound * rng.choice([0, 0.02]) + np.sin(phase) + rng.random() * np.sin(1.5 * phase)
    swell = np.interp(np.linspace(0, 11, count), np.arange(12), rng.normal(size=12))
    return sound * np.exp(swell * rng.choice([0, 0.7])), NO_BEAT | {"onsets": np.zeros((1, 1))}


def make_speech(rng: np.random.Generator) -> tuple[Floats, Labels]:
    words = rng.choice(WORDS.split(), 110)
    marks = rng.choice(["", ",", ".", "?"], len(words), p=[0.87, 0.06, 0.05, 0.02])
    language = rng.choice(["en", "en-us", "de", "fr", "es", "it", "pl", "sv"])
    voice = f"{language}+{rng.choice(['m', 'f'])}{rng.integers(1, 6)}"
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(rng.integers(120, 200))]
    text = " ".join(word + mark for word, mark in zip(words, marks, strict=True))
    sound, rate = soundfile.read(io.BytesIO(subprocess.check_output([*command, text])))
    return resample_poly(sound, RATE, rate)[: SECONDS * RATE], NO_BEAT


SETS: dict[str, tuple[Maker, int]] = {
    "clicks": (make_clicks, 1500),
    "noise": (make_noise, 400),
    "speech": (make_speech, 80),
}


def write_sets(folder: Path) -> None:
    rows = ["set\tid\tduration\tshift_ms\tcharted\tfree"]
    for seed, (name, (make, count)) in enumerate(SETS.items()):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for index in range(count):
            sound, labels = make(np.random.default_rng([seed, index]))
            audio = folder / name / f"{name}_{index}.wav"
            soundfile.write(audio, 0.9 * sound / np.abs(sound).max(), RATE)
            for kind, table in labels.items():
                np.savetxt(audio.with_suffix("." + kind), table, "%.6g", "\t")
            rows.append(f"{name}\t{audio.stem}\t{len(sound) / RATE:.2f}\t0\t-\t1")
    (folder / "MANIFEST.tsv").write_text("\n".join(rows) + "\n")
