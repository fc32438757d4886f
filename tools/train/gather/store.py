"""Writes songs, their labels and the manifest."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import soundfile

from .catalog import Source, read_table
from .screen import Identity
from .song import RATE, Array, Song, slug, unused_name

COLUMNS = (
    "set", "id", "source", "commit", "path", "licence",
    "duration", "credit", "shift_ms", "charted", "free",
)  # fmt: skip
# A set's own list also says what each song was before it was cut, to find copies of it later.
SET_COLUMNS = (*COLUMNS, "title", "full_duration")
ONSET_GAP = 0.03


def merge_onsets(times: Array) -> Array:
    """Sorted times without those that follow a kept one within ONSET_GAP."""
    kept: list[float] = []
    for time in np.sort(times):
        if not kept or time - kept[-1] > ONSET_GAP:
            kept.append(time)
    return np.array(kept)


def _write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    lines = ("\t".join(" ".join(cell.split()) for cell in row) + "\n" for row in rows)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_text("".join(lines), "utf-8")
    draft.replace(path)


def gathered(out: Path) -> list[dict[str, str]]:
    """The rows of every finished set."""
    return [row for table in sorted(out.glob("*/songs.tsv")) for row in read_table(table)]


class SetWriter:
    """Replaces one set. A song is complete as soon as its .wav file exists."""

    def __init__(self, out: Path, name: str) -> None:
        self._folder = out / name
        self._rows: list[list[str]] = []
        self._dropped: list[list[str]] = []
        if self._folder.exists():
            shutil.rmtree(self._folder)
        self._folder.mkdir(parents=True)

    def _write_labels(self, name: str, song: Song) -> None:
        def save(suffix: str, rows: Array, form: str) -> None:
            np.savetxt(self._folder / f"{name}.{suffix}", rows, form.split(), "\t")

        if song.places is not None:
            save("beats", np.column_stack([song.beats, song.places]), "%.4f %d")
        elif len(song.beats):
            save("beats", song.beats, "%.4f")
        if song.bpm:
            save("bpm", np.array([[song.bpm, song.beats[0]]]), "%.4f %.4f")
        if song.onsets is not None:
            save("onsets", merge_onsets(song.onsets), "%.4f")
        for level, rows in song.charts.items():
            save(f"{level}.notes", rows, "%.4f %d %.4f")
        for part, rows in song.parts.items():
            save(part, rows, "%.4f %.4f %d %d")

    def add(self, source: Source, song: Song, identity: Identity) -> None:
        """Write a song under a name of its own."""
        name = unused_name(slug(song.title) or "song", {row[1] for row in self._rows})
        self._write_labels(name, song)
        draft = self._folder / f".{name}.part"
        soundfile.write(draft, song.audio, RATE, "PCM_16", format="WAV")
        draft.replace(self._folder / f"{name}.wav")
        credits = [
            f"{song.artist} - {song.title}" if song.artist else "",
            f"charts: {song.charters}" if song.charters else "",
            source.credit,
        ]
        self._rows.append([
            source.set, name, source.repo, source.commit, song.path, source.licence,
            f"{len(song.audio) / RATE:.2f}", "; ".join(filter(None, credits)),
            str(round(song.shift * 1000)),
            f"{song.span[0]:.2f}-{song.span[1]:.2f}" if song.span else "-",
            str(int(source.free)), identity.title, f"{identity.seconds:.2f}",
        ])  # fmt: skip

    def paths(self) -> list[str]:
        """The source files of the songs written so far."""
        return [row[COLUMNS.index("path")] for row in self._rows]

    def drop(self, source: Source, path: str, reason: str) -> None:
        """Note why a song was left out."""
        self._dropped.append([source.repo, path, reason])

    def close(self) -> str:
        """Write the set's lists and the manifest of all sets; return a summary."""
        _write_table(self._folder / "songs.tsv", [SET_COLUMNS, *self._rows])
        _write_table(self._folder / "dropped.tsv", [("source", "path", "reason"), *self._dropped])
        rows = ([row[column] for column in COLUMNS] for row in gathered(self._folder.parent))
        _write_table(self._folder.parent / "MANIFEST.tsv", [COLUMNS, *rows])
        hours = sum(float(row[COLUMNS.index("duration")]) for row in self._rows) / 3600
        return f"{len(self._rows)} songs, {hours:.2f} hours, {len(self._dropped)} dropped"
