"""Tests of alignment, and of the way from a clone to a finished set."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import soundfile

from gather.align import align, align_taps
from gather.catalog import Source, load_sources, read_table
from gather.excerpts import ARRANGERS
from gather.recordings import READERS, Recordings
from gather.screen import Identity, is_test_song
from gather.song import RATE, Array, Song, UnusableError
from gather.store import SetWriter, merge_onsets

SEARCH = (-0.04, 0.09)
BEATS = 0.5 + 0.47 * np.arange(96)


def recording(beats: Array, bar: int = 4, first: int = 0) -> Array:
    """A burst of noise on each beat, over a tone that changes at each bar line."""
    rng = np.random.default_rng(1)
    times = np.arange(int((beats[-1] + 1) * RATE)) / RATE
    bars = np.searchsorted(beats[first::bar], times)
    audio = 0.05 * np.sin(2 * np.pi * rng.uniform(100, 500, len(beats))[bars] * times)
    audio += rng.normal(0, 0.01, len(audio))
    for start in np.round(beats * RATE).astype(int):
        audio[start : start + 2000] += rng.normal(0, 0.2, 2000) * np.exp(-np.arange(2000) / 400)
    samples: Array = audio.astype(np.float32)
    return samples


def charted(beats: Array, audio: Array) -> Song:
    """A song in 4/4 with a note on each beat."""
    song = Song("t", "t", audio=audio, beats=beats.copy(), places=np.arange(len(beats)) % 4 + 1)
    song.add_chart("hard", [(time, 0, 0) for time in beats])
    return song


class AlignTest(unittest.TestCase):
    def test_moves_labels_to_the_start_of_the_attack(self) -> None:
        for late in (-0.021, 0.052):
            song = charted(BEATS, recording(BEATS + late))
            align(song, SEARCH)
            self.assertAlmostEqual(song.shift, late, delta=0.0021)
            self.assertAlmostEqual(song.charts["hard"][0, 0], song.beats[0])
            self.assertAlmostEqual(song.bpm or 0, 60 / 0.47)
            self.assertIsNotNone(song.places)

    def test_moves_tapped_beats_without_a_chart(self) -> None:
        song = charted(BEATS, recording(BEATS + 0.14))
        song.charts = {}
        align_taps(song, (-0.03, 0.22))
        assert song.places is not None
        self.assertAlmostEqual(song.shift, 0.14, delta=0.0021)
        self.assertEqual(len(song.beats), len(BEATS))

    def test_refuses_wrong_grids(self) -> None:
        audio = recording(BEATS)
        for wrong in (BEATS + 0.235, BEATS * 1.002 - 0.045, BEATS * 0.93):
            with self.assertRaises(UnusableError):
                align(charted(wrong, audio), SEARCH)

    def test_withholds_bars_that_the_music_contradicts(self) -> None:
        song = charted(BEATS, recording(BEATS, first=2))
        align(song, SEARCH)
        self.assertIsNone(song.places)

    def test_halves_a_doubled_tempo(self) -> None:
        song = charted(0.5 + 0.235 * np.arange(191), recording(BEATS))
        align(song, SEARCH)
        self.assertAlmostEqual(song.bpm or 0, 60 / 0.47)
        assert song.places is not None
        self.assertEqual(list(song.places[:5]), [1, 2, 3, 4, 1])

    def test_cuts_the_song_at_a_stop(self) -> None:
        beats = BEATS + 0.8 * (np.arange(96) >= 20)
        song = charted(beats, recording(beats))
        align(song, SEARCH)
        self.assertLess(np.ptp(np.diff(song.beats)), 1e-6)
        self.assertLess(song.beats[0], 0.2)
        self.assertLess(len(song.audio) / RATE, 38)


class ScreenTest(unittest.TestCase):
    def test_title_needs_length_or_artist(self) -> None:
        tests, audio = [Identity("fresh", 80, "Some Band - Fresh")], np.zeros(9)
        self.assertTrue(is_test_song(Identity("fresh", 81), audio, tests))
        self.assertTrue(is_test_song(Identity("fresh", 200, "Some Band"), audio, tests))
        self.assertFalse(is_test_song(Identity("fresh", 200, "Others"), audio, tests))

    def test_renamed_song_is_known_by_its_sound(self) -> None:
        audio = recording(BEATS)
        with tempfile.TemporaryDirectory() as folder:
            soundfile.write(path := Path(folder, "a.wav"), audio, RATE)
            tests, renamed = [Identity("a", 46, "", path)], Identity("b", 46)
            self.assertTrue(is_test_song(renamed, audio, tests))
            self.assertFalse(is_test_song(renamed, recording(BEATS * 0.97), tests))


class GatherTest(unittest.TestCase):
    def test_from_clone_to_manifest(self) -> None:
        steps = ",".join(["1000\n0100\n0010\n0001\n"] * 24)
        text = f"#TITLE:One;#OFFSET:-0.48;#BPMS:0={60 / 0.47};#NOTES:dance-single::Hard:1::{steps};"
        with tempfile.TemporaryDirectory() as folder:
            repo, out = Path(folder, "a+b", "repo"), Path(folder, "out")
            for name, chart in (("one", text), ("two", text), ("zed", "#OFFSET:x;#BPMS:0=90;")):
                (repo / name).mkdir(parents=True)
                (repo / name / "song.sm").write_text(chart)
                soundfile.write(repo / name / "song.wav", recording(BEATS), RATE)
            git = ["git", "-C", str(repo), "-c", "user.name=t", "-c", "user.email=t@example.org"]
            for command in ("init -q", "add .", "commit -q --no-gpg-sign -m songs"):
                subprocess.run(git + command.split(), check=True)
            source = Source("set", "simfile", "a/b", "HEAD", r".*\.sm", 0, True, "CC0", "us")
            writer = SetWriter(out, "set")
            Recordings([], []).gather(source, source.open(Path(folder)), writer)
            writer.close()
            (row,) = read_table(out / "MANIFEST.tsv")
            self.assertEqual((row["id"], row["free"]), ("one", "1"))
            self.assertAlmostEqual(int(row["shift_ms"]), 20, delta=2)
            self.assertEqual(np.loadtxt(out / "set/one.beats").shape, (96, 2))
            self.assertEqual(soundfile.info(out / "set/one.wav").samplerate, RATE)
            reasons = [r["reason"].split(":")[0] for r in read_table(out / "set/dropped.tsv")]
            self.assertEqual(reasons, ["duplicate", "malformed"])

    def test_close_onsets_merge(self) -> None:
        self.assertEqual(list(merge_onsets(np.array([1.02, 1, 1.04]))), [1, 1.04])

    def test_every_source_has_a_reader_a_commit_and_a_licence(self) -> None:
        for source in load_sources():
            self.assertTrue(source.licence and source.credit)
            if source.reader != "generated":
                self.assertIn(source.reader, [*READERS, *ARRANGERS])
                self.assertRegex(source.commit, "^[0-9a-f]{40}$")
