import unittest
from pathlib import Path

import numpy as np

from trainer.batches import EXCERPT_FRAMES, Batches
from trainer.layout import FEATURES, FRAME_RATE, HEADS
from trainer.songs import Song
from trainer.targets import Targets

BEAT, DOWNBEAT = HEADS.index("beat"), HEADS.index("downbeat")


def song_of(set_name, places):
    beats = np.column_stack([0.3 + 0.52 * np.arange(len(places)), places])
    return Song(Path(set_name, "song.wav"), True, beats, None, {}, [])


class MarkedBeats:
    """Features that show three frames about each beat, and which of them start bars."""

    def steps(self, song, speed):
        rows = np.zeros((int(32 * FRAME_RATE / speed), FEATURES), np.uint8)
        for time, place in song.beats:
            frame = round(time * FRAME_RATE / speed)
            rows[frame - 1 : frame + 2, :2] = 30, 30 * (place == 1)
        return rows


class BatchesTest(unittest.TestCase):
    def test_labels_stay_on_their_sounds_at_any_speed_and_sway(self):
        song = song_of("ddr", np.arange(60) % 4 + 1)
        batches = Batches([song], MarkedBeats(), 1)
        for sway in np.linspace(0, 0.1, 40):
            excerpt, features, end = batches.cut([song], sway)
            targets = Targets(excerpt)
            beats = np.flatnonzero(targets.values[:end, BEAT] > 0.92)
            self.assertGreater(len(beats), 12)
            np.testing.assert_allclose(features[beats, 0], 1, atol=1e-6)
            np.testing.assert_allclose(features[beats, 1], targets.values[beats, DOWNBEAT], 1e-6)
            self.assertEqual(len(features), EXCERPT_FRAMES)

    def test_the_smallest_sets_join_late(self):
        batches = Batches([song_of(name, [1, 2]) for name in ("ddr", "jku")], MarkedBeats(), 1)
        self.assertEqual(set(batches.draw_sets(100, 0.5)), {"ddr"})
        self.assertEqual(set(batches.draw_sets(100, 0.9)), {"ddr", "jku"})

    def test_even_clicks_teach_that_no_beat_is_first_and_unbarred_songs_teach_nothing(self):
        np.testing.assert_array_equal(song_of("clicks", [0] * 8).bar_lines, [0.25] * 8)
        self.assertIsNone(song_of("ddr", [0] * 8).bar_lines)
        self.assertIsNone(song_of("folk", [1, 2] * 4).bar_lines)
