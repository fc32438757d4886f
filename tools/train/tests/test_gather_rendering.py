"""Tests of the checks of meter, the generated band and the synthesizer."""

import ctypes.util
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from gather import arrange, band, desk, restyle, singer, synth
from gather.excerpts import generated
from gather.meter import check_beats, checked_places, has_backbeat, has_one_drop, is_swung
from gather.parts import assign_roles
from gather.piece import BACKING, BASS, EXCERPT_SECONDS, MELODY, PERCUSSION, ROLE, RUN_UP, Piece
from gather.renderings import record, tune_name
from gather.screen import indexed_titles, names_one_of
from gather.smf import DRUMS, PITCH, START
from gather.song import RATE, Array, Song, UnusableError

SMALL_FONT = synth.SOUNDFONTS[-1]


def simple_piece() -> Piece:
    """At 120 BPM: a chord and a bass note for each bar, and a tune on each beat."""
    beats = np.arange(64) / 2
    piece = Piece(np.zeros((0, ROLE + 1)), beats, np.arange(64) % 4 + 1)
    for bar, at in enumerate(beats[::4]):
        root = (0, 5, 2, 7)[bar % 4]
        piece.add(band.table([(at, at + 1.9, 36 + root, 90)], 0, 0))
        piece.add(band.table([(at, at + 1.9, 55 + root + n, 60) for n in (0, 5, 9)], 1, 0))
        tune = [
            (at + i / 2, at + i / 2 + 0.4, 72 + root + n, 90) for i, n in enumerate((0, 2, 4, 2))
        ]
        piece.add(band.table(tune, 2, 0))
    return piece


def with_drums(piece: Piece, times: Array, *keys: int) -> Piece:
    """The piece with some drums struck at some times."""
    piece.add(band.table([(t, t + 0.1, k, 100) for t in times for k in keys], DRUMS, PERCUSSION))
    return piece


class MeterTest(unittest.TestCase):
    def test_keeps_the_true_beats_and_bars(self) -> None:
        piece = simple_piece()
        check_beats(piece)
        assert_array_equal(checked_places(piece, trusted=False), piece.places)

    def test_refuses_off_beats_and_unrelated_tempos(self) -> None:
        for beats in (np.arange(64) / 2 + 0.25, np.arange(64) * 0.461, np.arange(64) * 0.375):
            piece = simple_piece()
            piece.beats = beats
            with self.assertRaises(UnusableError):
                check_beats(piece)

    def test_moves_or_withholds_misplaced_bar_lines(self) -> None:
        piece = simple_piece()
        right = piece.places
        piece.places = (np.arange(64) + 1) % 4 + 1
        assert_array_equal(checked_places(piece, trusted=False), right)
        self.assertIsNone(checked_places(piece, trusted=True))
        piece.places = np.arange(64) % 3 + 1
        self.assertIsNone(checked_places(piece, trusted=False))

    def test_a_backbeat_excuses_a_syncopated_band(self) -> None:
        piece = simple_piece()
        piece.notes[:, :2] += 0.25
        with_drums(piece, piece.beats[1::2], 38)
        with self.assertRaises(UnusableError):
            check_beats(piece)
        check_beats(piece, by_drums=True)

    def test_a_snare_shows_a_tempo_written_doubled_or_halved(self) -> None:
        beats = simple_piece().beats
        fast = with_drums(simple_piece(), beats[2::4], 38)
        double_time = with_drums(with_drums(simple_piece(), beats + 0.25, 38), beats, 36)
        slow = double_time.retimed(np.array([0, 40]), np.array([0, 60]))
        for piece in (fast, slow):
            with self.assertRaisesRegex(UnusableError, "wrong octave"):
                check_beats(piece, by_drums=True)
        check_beats(double_time, by_drums=True)

    def test_a_one_drop_needs_the_kick(self) -> None:
        thirds = simple_piece().beats[2::4]
        self.assertTrue(has_one_drop(with_drums(simple_piece(), thirds, 36, 37)))
        self.assertFalse(has_one_drop(with_drums(simple_piece(), thirds, 37)))


class CoverTest(unittest.TestCase):
    def test_versions_of_a_song_share_a_name(self) -> None:
        names = ("a/Korn_Clown_(2).mid", "b/Korn_Clown.mid", "Korn_Clown_3.mid")
        self.assertEqual(len(set(map(tune_name, names))), 1)
        self.assertNotEqual(tune_name("Korn_Daddy.mid"), tune_name(names[0]))

    def test_restyled_pieces_keep_their_beats(self) -> None:
        for change, swung in ((restyle.to_jazz, True), (restyle.to_reggae, False)):
            piece = simple_piece()
            assign_roles(piece)
            change(piece, np.arange(64) % 4 + 1, np.random.default_rng(0))
            check_beats(piece, by_drums=True)
            self.assertTrue(has_backbeat(piece))
            self.assertEqual(is_swung(piece), swung)

    def test_a_thrash_drummer_plays_the_snare_between_the_beats(self) -> None:
        piece = with_drums(simple_piece(), np.arange(32) + 0.5, 38)
        assign_roles(piece)
        restyle.to_thrash(piece, np.arange(64) % 4 + 1, np.random.default_rng(0))
        snares = (piece.notes[:, ROLE] == PERCUSSION) & (piece.notes[:, PITCH] == 38)
        assert_allclose(piece.notes[snares, START], piece.beats[:-1] + 0.25)

    def test_an_unplugged_piece_keeps_its_tune_and_one_backing_part(self) -> None:
        piece = with_drums(simple_piece(), np.arange(64) / 2, 36)
        assign_roles(piece)
        piece.add(band.table([(t, t + 0.2, 60, 80) for t in np.arange(128) / 4], 5, BACKING))
        restyle.unplug(piece, np.random.default_rng(0))
        roles = piece.notes[:, ROLE]
        self.assertEqual([np.sum(roles == r) for r in (MELODY, BACKING, PERCUSSION)], [64, 128, 0])

    def test_covers_of_test_songs_are_known_by_name(self) -> None:
        index = (
            "## notes\na.wav ::: The Old Oaks ::: Rain\nb.wav ::: ::: Long Road To Town\nc.wav :::"
        )
        titles = indexed_titles(index)
        for name in ("RAIN", "The_Old_Oaks_Rain_2", "Elms_Long_Road_to_Town"):
            self.assertTrue(names_one_of(name, titles))
        self.assertFalse(names_one_of("Elms_Rainbow", titles))

    def test_only_the_lead_is_loosened(self) -> None:
        piece = simple_piece()
        assign_roles(piece)
        arrange.loosen_lead(piece, np.random.default_rng(0))
        on_beat = np.isin(piece.notes[:, START], piece.beats)
        self.assertTrue(on_beat[piece.notes[:, ROLE] != MELODY].all())
        self.assertLess(on_beat[piece.notes[:, ROLE] == MELODY].mean(), 0.1)

    def test_the_singer_starts_on_time_and_in_tune(self) -> None:
        sound = singer.sing(
            band.table([(0.5, 1, 57, 90)], 0, MELODY), RATE, np.random.default_rng(0)
        )
        self.assertAlmostEqual(np.argmax(sound != 0) / RATE, 0.5, delta=0.001)
        held = sound[int(0.7 * RATE) : int(0.9 * RATE)]
        lag = 60 + np.argmax([held[:-n] @ held[n:] for n in range(60, 150)])
        self.assertAlmostEqual(RATE / lag, 220, delta=10)

    @unittest.skipUnless(
        ctypes.util.find_library("fluidsynth")
        and all(font.exists() for font in synth.SOUNDFONTS + synth.DRUM_KITS),
        "needs fluidsynth and every soundfont",
    )
    def test_a_recording_labels_every_part(self) -> None:
        for seed in range(3):
            piece, song = with_drums(simple_piece(), np.arange(64) / 2, 36, 42), Song("", "")
            piece.programs[1] = desk.DISTORTED[0]
            assign_roles(piece)
            record(piece, song, np.random.default_rng(seed))
            self.assertEqual(len(song.audio), EXCERPT_SECONDS * RATE)
            self.assertTrue(0.1 < np.abs(song.audio).max() < 1)
            for part, count in (("drums", 120), ("bass", 15), ("melody", 60)):
                self.assertAlmostEqual(len(song.parts[part]), count, delta=2)


class ArrangeTest(unittest.TestCase):
    def test_finds_bass_and_lead(self) -> None:
        piece = simple_piece()
        assign_roles(piece)
        assert_array_equal(piece.notes[:, ROLE] == BASS, piece.notes[:, PITCH] < 50)
        assert_array_equal(piece.notes[:, ROLE] == MELODY, piece.notes[:, PITCH] >= 72)

    def test_labels_follow_a_drifting_tempo(self) -> None:
        piece = arrange.drifted(simple_piece(), np.random.default_rng(1), 1.1, 0.03)
        assert_allclose(np.unique(piece.notes[:, START]), piece.beats)
        self.assertGreater(np.ptp(np.diff(piece.beats)), 0.01)

    def test_labels_follow_a_players_phrasing(self) -> None:
        piece = simple_piece()
        arrange.phrase(piece, np.random.default_rng(1))
        assert_allclose(np.unique(piece.notes[:, START])[1:], piece.beats[1:])
        self.assertGreater(np.ptp(np.diff(piece.beats)), 0.01)

    def test_generated_bands_fill_the_excerpt(self) -> None:
        for seed in range(30):
            _, piece = generated(np.random.default_rng(seed))
            self.assertGreater(piece.beats[-1], RUN_UP + EXCERPT_SECONDS)
            self.assertGreater(piece.notes[-1, START], RUN_UP + EXCERPT_SECONDS - 1)
            self.assertTrue(np.all((piece.notes[:, PITCH] > 20) & (piece.notes[:, PITCH] < 109)))


@unittest.skipUnless(
    ctypes.util.find_library("fluidsynth") and SMALL_FONT.exists(), "needs fluidsynth and TimGM6mb"
)
class SynthTest(unittest.TestCase):
    def test_attacks_land_on_their_labels_whatever_played_before(self) -> None:
        player = synth.load(SMALL_FONT)
        for channel, program, pitch in ((0, 48, 66), (DRUMS, 0, 38), (0, 0, 66), (0, 33, 42)):
            notes = band.table([(0.3217, 2, pitch, 90)], channel, PERCUSSION)
            piece = Piece(notes, np.zeros(0), None, np.full(16, program))
            level = np.abs(player.render(piece, 0.4717))
            self.assertLess(level[: int(0.27 * RATE)].max(), 1e-6)
            self.assertAlmostEqual(np.argmax(level > 0.2 * level.max()) / RATE, 0.3217, delta=0.003)
