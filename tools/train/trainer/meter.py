"""The meter network and its training. beat/network/meter.c runs the same layers."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import JOINS_AT, MIX
from .layout import BEAT_FEATURES, HARMONY, LEVEL_SLOTS, RHYTHM, RISE_SLOTS
from .model import Block, Chords, along_time
from .optimiser import Optimiser
from .songs import Floats, Song, describe_beats

WIDTH = 64
CHORD_DILATIONS = (1, 2, 4)
DILATIONS = (1, 2, 4, 3, 8)
DROPOUT = 0.1
BATCH_SIZE = 32
WEIGHT_DECAY = 0.05
EXCERPT_BEATS = 48
NOISE = 0.45
LEVELS = (RHYTHM - 1) // 2
# Few songs are in five or seven, so some in four have their bars recut to these beats.
RECUT_SHARE = 0.08
RECUTS = ([0, 1, 2, 2, 3], [0, 1, 2, 3, 3], [0, 1, 2, 3, 1, 2, 3], [0, 1, 2, 3, 2, 3, 3], [0, 1, 3])
# For each reading of beat/grid/readings.c: how often it is shown, and the tempos at which a
# tracker could take it for the beat. The first is the beat itself.
READINGS = ((1, 0, np.inf), (0.8, 0, 250), (0.3, 45, np.inf), (0.3, 45, np.inf), (0.4, 0, np.inf))


class MeterNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.chords = Chords(CHORD_DILATIONS, WIDTH)
        self.rhythm = along_time(RHYTHM, WIDTH)
        self.blocks = nn.Sequential(*(Block(WIDTH, 5, d, DROPOUT) for d in DILATIONS))
        self.heads = along_time(WIDTH, 2)

    def forward(self, features: Tensor) -> Tensor:
        """From (songs, beats, features) to (songs, beats, 2): the log-odds of a bar line, and
        that the pulse is the beat."""
        rhythm = self.rhythm(features[..., :RHYTHM].unsqueeze(2).permute(0, 3, 1, 2))
        output: Tensor = self.heads(self.blocks(self.chords(features[..., RHYTHM:]) + rhythm))
        return output.squeeze(3).transpose(1, 2)


@dataclass
class Example:
    readings: list[Floats]
    odds: Floats
    bar_lines: Floats | None


def make_example(song: Song, beats: Floats, program: Path) -> Example:
    readings = [
        rows.astype(np.float16) for rows in describe_beats(program, song.audio, beats[:, 0])
    ]
    tempos = [120 / 2 ** float(np.median(rows[:, RHYTHM - 1])) for rows in readings]
    odds = [
        share * (slowest < bpm < fastest)
        for bpm, (share, slowest, fastest) in zip(tempos, READINGS, strict=True)
    ]
    return Example(readings, np.array(odds, float), song.bar_lines)


def blur(rng: np.random.Generator, rows: Floats) -> Floats:
    """A recording's beats are tracked less exactly than a rendering's, its chords ring on, and
    some of it cannot be made out."""
    rows = rows.astype(np.float32)
    levels, rises, harmony = rows[:, :LEVELS], rows[:, LEVELS : RHYTHM - 1], rows[:, RHYTHM:]
    lag = rng.uniform(-0.05, 0.05) * (rng.random() < 0.6)  # in beats
    for part, slots in ((levels, LEVEL_SLOTS), (rises, RISE_SLOTS)):
        neighbours = np.roll(part, int(np.sign(lag)) * LEVELS // slots)
        part += abs(lag) * slots * (neighbours - part)
        part *= rng.lognormal(0, 0.3)
    if rng.random() < 0.5:
        harmony += rng.uniform(0, 0.4) * ((np.roll(harmony, 1, 0) + harmony.mean(0)) / 2 - harmony)
    if (lost := rng.random()) < 0.1:
        harmony[:] = harmony.mean(0)
    elif lost < 0.2:
        levels[:] = 0
    rows[rng.random(len(rows)) < rng.uniform(0, 0.2), : RHYTHM - 1] = 0
    return rows


def disturb(rng: np.random.Generator, rows: Floats) -> Floats:
    """Another balance of sound, some noise, and a slightly different tempo."""
    gains = [
        np.tile(rng.normal(1, 0.3, LEVELS // slots), slots) for slots in (LEVEL_SLOTS, RISE_SLOTS)
    ]
    rows = rows * np.concatenate([*gains, [1], rng.normal(1, 0.25, 3).repeat(HARMONY // 3)])
    rows[:, RHYTHM - 1] += rng.normal(0, 0.075)
    depth = rng.uniform(0, NOISE) * np.repeat([1, 0, 0.5], [RHYTHM - 1, 1, HARMONY])
    return np.asarray(rows + depth * rng.standard_normal(rows.shape, np.float32))


def recut(rng: np.random.Generator, rows: Floats, bar_lines: Floats) -> tuple[Floats, Floats]:
    starts = np.flatnonzero(bar_lines == 1)
    starts = starts[:-1][np.diff(starts) == 4]
    order = (starts[:, None] + RECUTS[rng.integers(len(RECUTS))]).ravel()
    return (rows[order], bar_lines[order]) if len(starts) >= 6 else (rows, bar_lines)


def make_batch(rng: np.random.Generator, examples: list[Example]) -> tuple[Tensor, Tensor, Tensor]:
    """Features, wanted values and their weights."""
    features = np.zeros((len(examples), EXCERPT_BEATS + 8, BEAT_FEATURES), np.float32)
    values, weights = np.zeros((2, *features.shape[:2], 2), np.float32)
    for i, example in enumerate(examples):
        total = example.odds.sum()
        reading = np.searchsorted(np.cumsum(example.odds), rng.uniform(0, total))
        rows, bar_lines = example.readings[reading], None if reading else example.bar_lines
        if bar_lines is not None and rng.random() < RECUT_SHARE:
            rows, bar_lines = recut(rng, rows, bar_lines)
        first = int(rng.integers(max(1, len(rows) - EXCERPT_BEATS + 4)))
        count = min(EXCERPT_BEATS, len(rows) - first)
        features[i, :count] = disturb(rng, blur(rng, rows[first : first + count]))
        values[i, :count, 1], weights[i, :count, 1] = reading == 0, total / 4
        if bar_lines is not None:
            values[i, :count, 0] = bar_lines[first : first + count]
            weights[i, :count, 0] = total
    return torch.from_numpy(features), torch.from_numpy(values), torch.from_numpy(weights)


def train_meter(songs: list[Song], program: Path, steps: int, seed: int) -> MeterNetwork:
    examples, sets = [], []
    for song in songs:
        if song.beats is not None and len(song.beats) >= 12 and song.set_name not in JOINS_AT:
            examples.append(make_example(song, song.beats, program))
            sets.append(song.set_name)
    sizes = Counter(sets)
    odds = np.array([MIX[name][0] / sizes[name] for name in sets])
    rng = np.random.default_rng(seed)
    network = MeterNetwork()
    optimiser = Optimiser(network, [network.heads], steps, WEIGHT_DECAY)
    for chosen in rng.choice(len(examples), (steps, BATCH_SIZE), p=odds / odds.sum()):
        features, values, weights = make_batch(rng, [examples[index] for index in chosen])
        with torch.autocast("cpu", torch.bfloat16):
            output = network(features)
        optimiser.step(functional.binary_cross_entropy_with_logits(output.float(), values, weights))
    return network
