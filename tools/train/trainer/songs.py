"""Labelled songs on disk, and their features from the C code."""

import csv
import os
import subprocess
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .layout import BEAT_FEATURES, FEATURES, GROUPS

Floats = NDArray[np.floating]

# Features are stored as bytes, in steps of this size.
FEATURE_STEP = 1 / 30


def read_table(path: Path, columns: int) -> Floats | None:
    """The first columns of a label file, with 0 for those that it lacks."""
    if not path.exists():
        return None
    rows = [[*line.split(), *"000"][:columns] for line in path.read_text().splitlines()]
    return np.array(rows, float).reshape(-1, columns)


@dataclass
class Song:
    audio: Path
    free: bool
    beats: Floats | None  # time, place in the bar or 0; no rows if the sound has no beat
    onsets: Floats | None
    groups: dict[str, Floats]  # time, length, pitch
    charts: list[Floats]  # the distinct note times of each

    @property
    def set_name(self) -> str:
        return self.audio.parent.name

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.audio.stem.encode())

    @property
    def held_out(self) -> bool:
        return self.checksum % (3 if self.set_name == "jku" else 8) == 0

    @property
    def bar_lines(self) -> Floats | None:
        """Each beat's chance of starting a bar, if it is known. Bars of two are left out: they
        are as often written as bars of four. Among even clicks, any is as likely as the next."""
        if self.beats is not None and self.beats[:, 1].max(initial=0) > 2:
            return np.asarray(self.beats[:, 1] == 1, float)
        if self.beats is not None and self.set_name == "clicks":
            return np.full(len(self.beats), 0.25)
        return None


def read_chart(path: Path) -> Floats:
    times = np.sort(np.loadtxt(path, usecols=0, ndmin=1))
    return np.asarray(times[np.diff(times, prepend=-1) > 0.005])


def read_song(audio: Path, free: bool) -> Song:
    groups = {group: read_table(audio.with_suffix("." + group), 3) for group in GROUPS}
    charts = map(read_chart, sorted(audio.parent.glob(f"{audio.stem}.*.notes")))
    return Song(
        audio,
        free,
        read_table(audio.with_suffix(".beats"), 2),
        read_table(audio.with_suffix(".onsets"), 1),
        {group: notes for group, notes in groups.items() if notes is not None},
        [chart for chart in charts if len(chart) >= 30],
    )


def find_songs(folders: list[Path]) -> list[Song]:
    songs = []
    for folder in folders:
        with open(folder / "MANIFEST.tsv", encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                audio = folder / row["set"] / f"{row['id']}.wav"
                if audio.exists():
                    songs.append(read_song(audio, row["free"] == "1"))
    return songs


def compute_features(program: Path, audio: Path, speed: float) -> Floats:
    rows = subprocess.check_output([str(program), str(audio), f"{speed:.3f}"])
    return np.frombuffer(rows, np.float32).reshape(-1, FEATURES)


def describe_beats(program: Path, audio: Path, beats: Floats) -> list[Floats]:
    """The rows of each reading of the beats, starting with the beats as they are."""
    output = subprocess.check_output([str(program), str(audio), "beats"], input=beats.tobytes())
    rows = np.frombuffer(output, np.float32).reshape(-1, 1 + BEAT_FEATURES)
    return [rows[rows[:, 0] == reading, 1:] for reading in np.unique(rows[:, 0])]


@dataclass
class FeatureStore:
    """Keeps features on disk between runs, and in memory (about 4 GB) during one."""

    program: Path
    cache: Path
    loaded: dict[tuple[Path, float], NDArray[np.uint8]] = field(default_factory=dict)

    @cached_property
    def program_checksum(self) -> int:
        return zlib.crc32(self.program.read_bytes())

    def steps(self, song: Song, speed: float) -> NDArray[np.uint8]:
        """A song's features, in units of FEATURE_STEP."""
        if (song.audio, speed) not in self.loaded:
            self.loaded[song.audio, speed] = np.load(self.saved(song, speed))
        return self.loaded[song.audio, speed]

    def saved(self, song: Song, speed: float) -> Path:
        stamp = song.audio.stat().st_mtime_ns ^ self.program_checksum
        path = self.cache / song.set_name / f"{song.audio.stem}-{stamp:x}-{speed:.3f}.npy"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}.npy")
            steps = compute_features(self.program, song.audio, speed) / FEATURE_STEP
            np.save(draft, steps.round().clip(0, 255).astype(np.uint8))
            draft.rename(path)
        return path
