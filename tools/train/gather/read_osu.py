"""Reads osu! beatmaps: the .osu files of one folder, which share a recording."""

import re
from itertools import pairwise

import numpy as np

from .clone import Clone, folder_name
from .read_stepmania import with_audio
from .song import Array, Song, UnusableError, slug

SEARCH = (-0.06, 0.06)
SHORTEST_BEAT = 0.1
SPINNER, HOLD = 8, 128
MANIA = "3"


def _rows(text: str, section: str) -> list[list[str]]:
    body = text.partition(f"[{section}]")[2].partition("\n[")[0]
    return [line.split(",") for line in body.splitlines() if re.match(r"-?\d", line)]


def _field(text: str, name: str) -> str:
    found = re.search(rf"^{name} *:(.*)", text, re.MULTILINE)
    return found[1].strip() if found else ""


def _notes(text: str) -> list[tuple[float, int, float]]:
    """Only mania has lanes and holds; in the other modes a note is a circle or a slider's head."""
    lanes = round(float(_field(text, "CircleSize"))) if _field(text, "Mode") == MANIA else 1
    notes = []
    for x, _, start, kind, *rest in _rows(text, "HitObjects"):
        if not int(kind) & SPINNER:
            end = rest[1].partition(":")[0] if int(kind) & HOLD else start
            lane = int(np.clip(float(x) * lanes // 512, 0, lanes - 1))
            notes.append((float(start) / 1000, lane, (float(end) - float(start)) / 1000))
    return notes


def _grid(text: str, end: float) -> tuple[Array, Array | None]:
    """The beats up to `end`, and their places unless the timing points often break a bar."""
    points = {
        float(row[0]) / 1000: (float(row[1]) / 1000, int(row[2]) if len(row) > 2 else 4)
        for row in _rows(text, "TimingPoints")
        if float(row[1]) / 1000 >= SHORTEST_BEAT and float(row[0]) / 1000 < end
    }
    if not points:
        raise UnusableError("tempo missing or running backwards")
    times, counts = [], []
    for start, stop in pairwise([*sorted(points), end]):
        period, meter = points[start]
        steps = np.arange(np.ceil((stop - start) / period - 0.3))
        times.append(start + period * steps)
        counts.append(steps.astype(int) % max(meter, 1) + 1)
    places = np.concatenate(counts)
    bars = np.diff(np.flatnonzero(places == 1))
    regular = len(bars) and 2 <= bars.min() <= bars.max() <= 8 and np.mean(np.diff(bars) != 0) < 0.1
    return np.concatenate(times), places if regular else None


def parse(texts: list[str], path: str) -> Song:
    """The song of the first beatmap, with every chart of its recording, which `stems` names."""
    first = texts[0]
    title = next(filter(slug, [_field(first, "Title")]), folder_name(path))
    song = Song(title, path, _field(first, "Artist"), _field(first, "Creator"), search=SEARCH)
    song.stems = [_field(first, "AudioFilename")]
    for text in texts:
        if _field(text, "AudioFilename") == song.stems[0]:
            song.add_chart(_field(text, "Version"), _notes(text))
    if not song.charts:
        raise UnusableError("no chart")
    song.beats, song.places = _grid(first, max(r[-1, 0] for r in song.charts.values()) + 2)
    return song


def read(clone: Clone, path: str) -> Song:
    """The song of the folder whose first beatmap is at `path`."""
    maps = sorted(p for p in clone.beside(path) if p.lower().endswith(".osu"))
    if path != maps[0]:
        raise UnusableError("read with the folder's first beatmap")
    return with_audio(parse([clone.text(p) for p in maps], path), clone)
