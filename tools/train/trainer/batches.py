"""Draws augmented excerpts from the training songs."""

from collections import defaultdict

import numpy as np

from .augment import augment, smooth_curve
from .layout import BANDS, FEATURES, FRAME_RATE, HEADS, NOTE_HEADS
from .songs import FEATURE_STEP, FeatureStore, Floats, Song
from .targets import Excerpt, Targets

EXCERPT_FRAMES = 800

# Each set's share of the excerpts, and the number of speeds at which its songs are played.
# Recordings count for more than their hours, since users bring recordings.
MIX: dict[str, tuple[float, int]] = {
    "jku": (7, 15),
    "bands": (0.4, 5),
    "ddr": (10, 5),
    "itg": (4, 5),
    "sm_itg": (2.5, 5),
    "guitar": (3, 7),
    "fnf": (1, 3),
    "fnf_mods": (8, 3),
    "osu_maps": (2.5, 5),
    "beatles": (2, 7),
    "covers": (42, 1),
    "midi_band": (10, 1),
    "groove": (4, 2),
    "styles": (6, 1),
    "pop909": (3, 2),
    "classical": (5, 2),
    "chamber": (9, 1),
    "folk": (1, 1),
    "clicks": (4, 1),
    "noise": (1.3, 1),
    "speech": (0.7, 3),
}

# Sets of a few minutes would be learnt by heart, so they join at this share of the way, and the
# meter network does without them.
JOINS_AT = {"jku": 0.7, "bands": 0.7}
# How often a set's sound is changed, if not nearly always.
AUGMENTED_SHARES = {"clicks": 0.5, "jku": 0.35}
# A rendering's onsets include notes that nobody can hear, so those that people marked count for
# far more.
MARKED_ONSET_WEIGHT = 10
RENDERED_ONSET_WEIGHT = 0.1
# Of the excerpts, those whose tempo is made to sway, as free players' does.
SWAYING_SHARE = 0.18


def speeds_of(song: Song) -> Floats:
    count = MIX[song.set_name][1]
    own = song.checksum % 1000 / 1000 if count > 1 else 0.5
    return np.asarray(np.round(1.2 ** (2 * (np.arange(count) + own) / count - 1), 3))


class Batches:
    def __init__(self, songs: list[Song], store: FeatureStore, seed: int) -> None:
        self.store = store
        self.rng = np.random.default_rng(seed)
        self.sets: dict[str, list[Song]] = defaultdict(list)
        for song in songs:
            self.sets[song.set_name].append(song)
        self.voices = self.sets.get("speech", [])

    def cut(self, songs: list[Song], sway: float = 0) -> tuple[Excerpt, Floats, int]:
        """An excerpt, its features, and the frame at which its song ends."""
        song = songs[self.rng.integers(len(songs))]
        speed = float(self.rng.choice(speeds_of(song)))
        whole = self.store.steps(song, speed)
        first = int(self.rng.integers(-30, max(1, len(whole) - EXCERPT_FRAMES + 30)))
        if self.rng.random() < (0.5 if song.set_name == "clicks" else 0.03):
            first = 0
        paces = np.exp(smooth_curve(self.rng, EXCERPT_FRAMES, int(self.rng.integers(4, 18)), sway))
        sources = first + np.cumsum(paces) - paces[0]
        rows = np.round(sources).astype(int)
        start, end = np.searchsorted(rows, [0, len(whole)])
        features = np.zeros((EXCERPT_FRAMES, FEATURES), np.float32)
        features[start:end] = whole[rows[start:end]]
        features *= FEATURE_STEP
        return Excerpt(song, speed, sources), features, int(end)

    def example(self, name: str) -> tuple[Floats, Targets]:
        sways = name != "jku" and self.rng.random() < SWAYING_SHARE
        excerpt, features, end = self.cut(self.sets[name], sways * self.rng.uniform(0.02, 0.1))
        targets = Targets(excerpt)
        if sways:
            targets.ignore("onset", *NOTE_HEADS)
        voice = None
        if self.voices and self.rng.random() < (0.35 if excerpt.song.groups else 0.12):
            voice = self.cut(self.voices)[1][:end]
            targets.ignore("onset", "melody", "pitch", "sustain", *NOTE_HEADS)
        if self.rng.random() < AUGMENTED_SHARES.get(name, 0.95) or voice is not None:
            features[:end] = augment(self.rng, features[:end], voice)
        if self.rng.random() < 0.3:
            self.hide_a_moment(features, targets)
        targets.weights[end:] = 0
        # Whether a sound that is cut into starts there is nobody's label.
        first = int(excerpt.sources[0])
        if first > 0 or name not in ("clicks", "noise"):
            targets.weights[: 3 - min(first, 0)] = 0
        if name == "jku":
            targets.weights[:, HEADS.index("onset")] *= MARKED_ONSET_WEIGHT
        elif excerpt.song.groups:
            targets.weights[:, HEADS.index("onset")] *= RENDERED_ONSET_WEIGHT
        return features, targets

    def hide_a_moment(self, features: Floats, targets: Targets) -> None:
        """Teaches the beat to go on where nothing is struck."""
        start = int(self.rng.integers(1, EXCERPT_FRAMES))
        end = start + int(self.rng.integers(10, 2 * FRAME_RATE))
        length = len(features[start:end])
        fade = np.exp(-np.arange(length) * self.rng.uniform(0, 0.1))[:, None]
        features[start:end, :BANDS] = features[start - 1, :BANDS] * fade
        features[start:end, BANDS:] = features[start - 1, BANDS:] * fade
        local = [i for i, head in enumerate(HEADS) if head not in ("beat", "downbeat")]
        targets.weights[start : end + 3, local] = 0

    def draw_sets(self, count: int, progress: float) -> list[str]:
        shares = np.array(
            [MIX[name][0] * (progress >= JOINS_AT.get(name, 0)) for name in self.sets]
        )
        return list(self.rng.choice(list(self.sets), count, p=shares / shares.sum()))

    def batch(self, size: int, progress: float) -> tuple[Floats, Floats, Floats, Floats]:
        """Features, wanted values, their weights, and shifts of the output."""
        features, targets = zip(*map(self.example, self.draw_sets(size, progress)), strict=True)
        return (
            np.stack(features),
            np.stack([target.values for target in targets]),
            np.stack([target.weights for target in targets]),
            np.stack([target.shifts[None] for target in targets]),
        )
