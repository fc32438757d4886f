"""The bar network and its training. beat/network/bars.c runs the same layers."""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import MIX
from .layout import BEAT_FEATURES
from .model import Block, along_time
from .songs import Floats, Song, describe_beats

WIDTH = 32
DILATIONS = (1, 2, 4, 3)
STEPS = 8000
BATCH_SIZE = 32
EXCERPT_BEATS = 48
FEATURE_NOISE = 0.2


class BarNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = along_time(BEAT_FEATURES, WIDTH, 3)
        self.blocks = nn.Sequential(*(Block(WIDTH, 5, dilation) for dilation in DILATIONS))
        self.head = along_time(WIDTH, 1)

    def forward(self, features: Tensor) -> Tensor:
        """From (songs, beats, features) to (songs, beats, 1): the log-odds of a bar line."""
        output: Tensor = self.head(self.blocks(self.first(features.transpose(1, 2).unsqueeze(3))))
        return output.squeeze(3).transpose(1, 2)


def make_batch(rng: np.random.Generator, examples: list[Floats], odds: Floats) -> Tensor:
    """Each row holds a beat's features, whether it starts a bar, and 1 unless it is padding."""
    batch = np.zeros((BATCH_SIZE, EXCERPT_BEATS, BEAT_FEATURES + 2), np.float32)
    for rows, index in zip(batch, rng.choice(len(examples), BATCH_SIZE, p=odds), strict=True):
        first = rng.integers(max(1, len(examples[index]) - EXCERPT_BEATS + 8))
        excerpt = examples[index][first : first + EXCERPT_BEATS]
        rows[: len(excerpt)] = excerpt
    return torch.from_numpy(batch)


def train_bars(songs: list[Song], program: Path, seed: int) -> BarNetwork:
    examples, sets = [], []
    for song in songs:
        if song.beats is not None and len(song.beats) >= 12 and song.beats[:, 1].max() > 2:
            features = describe_beats(program, song.audio, song.beats[:, 0])
            examples.append(np.c_[features, song.beats[:, 1] == 1, np.ones(len(features))])
            sets.append(song.set_name)
    sizes = Counter(sets)
    odds = np.array([MIX[name][0] / sizes[name] for name in sets])
    rng = np.random.default_rng(seed)
    network = BarNetwork()
    adam = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 4e-3, STEPS, pct_start=0.1)
    for _ in range(STEPS):
        batch = make_batch(rng, examples, odds / odds.sum())
        heard, wanted, weights = batch.split([BEAT_FEATURES, 1, 1], 2)
        output = network(heard + FEATURE_NOISE * torch.randn_like(heard))
        adam.zero_grad()
        functional.binary_cross_entropy_with_logits(output, wanted, weights).backward()
        adam.step()
        schedule.step()
    return network
