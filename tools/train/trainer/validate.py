"""Scores the network's own peaks on the held-out songs, without the library's decoder."""

from collections import defaultdict

import numpy as np
import torch
from scipy.signal import find_peaks

from .layout import FRAME_MULTIPLE, FRAME_RATE, GROUPS, HEADS
from .model import Network
from .songs import FEATURE_STEP, FeatureStore, Floats, Song


def listen(network: torch.nn.Module, features: Floats) -> Floats:
    """Every head's output for a whole song, before any sigmoid."""
    padded = np.pad(features.astype(np.float32), ((0, -len(features) % FRAME_MULTIPLE), (0, 0)))
    network.eval()
    with torch.no_grad():
        output = network(torch.from_numpy(padded)[None].to(next(network.parameters()).device))
    return np.asarray(output[0, : len(features)].cpu().numpy())


def f_measure(logits: Floats, truth: Floats, tolerance: float, least_gap: int) -> float:
    found = find_peaks(logits, height=-0.7, distance=least_gap)[0] / FRAME_RATE
    found = found[(found > truth[0] - tolerance) & (found < truth[-1] + tolerance)]
    near = np.abs(found[:, None] - truth) <= tolerance
    return float(2 * min(near.any(0).sum(), near.any(1).sum()) / (len(found) + len(truth)))


def score_song(song: Song, output: Floats) -> dict[str, float]:
    beat, downbeat = HEADS.index("beat"), HEADS.index("downbeat")
    output[:, downbeat] = np.where(output[:, downbeat] > 0, output[:, beat], -10)
    truths = {group: song.groups[group][:, 0] for group in GROUPS if group in song.groups}
    if song.onsets is not None:
        truths["onset"] = song.onsets[:, 0]
    if song.beats is not None:
        truths["beat"] = song.beats[:, 0]
        truths["downbeat"] = song.beats[song.beats[:, 1] == 1, 0]
    return {
        head: f_measure(
            output[:, HEADS.index(head)],
            np.unique(truth.round(2)),
            *((0.07, 8) if "beat" in head else (0.03, 2)),
        )
        for head, truth in truths.items()
        if len(truth) > 1
    }


def report(network: Network, songs: list[Song], store: FeatureStore) -> str:
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for song in songs:
        output = listen(network, store.steps(song, 1) * FEATURE_STEP)
        for head, score in score_song(song, output).items():
            scores[song.set_name][head].append(score)
    return "\n".join(
        f"  {name:12}" + "  ".join(f"{head} {np.mean(each):.3f}" for head, each in heads.items())
        for name, heads in scores.items()
    )
