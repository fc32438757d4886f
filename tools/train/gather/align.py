"""Fits a chart's labels to its recording, and refuses the songs that they do not fit."""

import numpy as np

from .attacks import Attacks, change_at_beats, sample
from .song import FEWEST_NOTES, RATE, Array, Song, UnusableError, constant_bpm

SHORTEST_SECONDS = 20.0
# Neighbouring beats that differ in length by more than this ratio mark a stop or a gimmick.
JUMP = 1.15
FASTEST_BPM, SLOWEST_BPM = 240.5, 58.0
WEAKEST_MATCH = 0.5  # standard deviations of the envelope
STRETCH_BEATS = 32
DRIFT = 0.012


def longest_run(good: Array) -> slice:
    """The longest stretch of true values."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], good.astype(int), [0]]))).reshape(-1, 2)
    return slice(*edges[np.diff(edges).argmax()]) if len(edges) else slice(0, 0)


def grid_error(times: Array, beats: Array) -> Array:
    """Each time's signed distance in seconds from the nearest sixteenth or triplet eighth."""
    position = np.interp(times, beats, np.arange(len(beats)))
    fours, threes = (position - np.round(position * n) / n for n in (4, 3))
    period = np.interp(times, beats[:-1], np.diff(beats))
    error: Array = np.where(np.abs(fours) <= np.abs(threes), fours, threes) * period
    return error


def _note_times(song: Song) -> Array:
    if not song.charts:
        raise UnusableError("no chart")
    return np.concatenate([rows[:, 0] for rows in song.charts.values()])


def _settle_charts(song: Song) -> None:
    """Move charts that sit a constant step off their own grid onto it; drop loose ones."""
    offsets = np.array(sorted(np.arange(-0.03, 0.0301, 0.002), key=abs))
    for name, rows in list(song.charts.items()):
        errors = np.abs(grid_error(rows[:, 0] + offsets[:, None], song.beats))
        fit = np.maximum(1 - errors / 0.012, 0).mean(axis=1)
        if fit.max() < 0.55:
            del song.charts[name]
        elif fit.max() > fit[0] + 0.1:
            rows[:, 0] += offsets[fit.argmax()]


def _cut(song: Song, keep: slice) -> None:
    """Keep some of the beats, and cut off the audio and the notes where others are lost."""
    cut_start, cut_end = keep.start > 0, keep.stop < len(song.beats)
    song.keep_beats(keep)
    if len(song.beats) < 16 or song.beats[-1] - song.beats[0] < SHORTEST_SECONDS:
        raise UnusableError("too short between gimmicks or drift")
    first = max(0, round((song.beats[0] - 0.15) * RATE)) if cut_start else 0
    song.audio = song.audio[first : round((song.beats[-1] + 0.15) * RATE) if cut_end else None]
    song.move_labels(-first / RATE)


def _steady_beats(beats: Array) -> slice:
    periods = np.diff(beats)
    smooth = np.abs(np.log(periods[1:] / periods[:-1])) < np.log(JUMP)
    # Weigh by time, or a stretch at doubled tempo would count twice.
    ticks = np.arange(beats[1], beats[-2], 0.02)
    owner = np.clip(np.searchsorted(beats, ticks) - 1, 0, len(smooth) - 1)
    run = owner[longest_run(smooth[owner])]
    if not len(run):
        raise UnusableError("too short between gimmicks or drift")
    start = 0 if smooth[: run[0] + 1].all() else run[0]
    return slice(start, len(beats) if smooth[run[-1] :].all() else run[-1] + 2)


def _match(attacks: Attacks, times: Array, shifts: Array) -> Array:
    """The mean attack at the shifted times, in standard deviations above the song's mean."""
    means = sample(attacks.sharp, times + shifts[:, None]).mean(axis=1)
    scores: Array = (means - attacks.sharp.mean()) / (attacks.sharp.std() + 1e-9)
    return scores


def _with_halves(beats: Array) -> Array:
    """The beats twice over and the points between them, so that beats count double."""
    return np.concatenate([beats, beats, (beats[1:] + beats[:-1]) / 2])


def _fit_shift(song: Song, attacks: Attacks, search: tuple[float, float]) -> float:
    shifts = np.arange(search[0], search[1], 0.001)
    scores = _match(attacks, _with_halves(song.beats), shifts)
    best = int(scores.argmax())
    if scores[best] < WEAKEST_MATCH or best in (0, len(shifts) - 1):
        raise UnusableError("weak match")
    return float(shifts[best])


def _beats_in_sync(beats: Array, attacks: Attacks) -> slice:
    """The longest part with no stretch whose attacks clearly lie to one side of its beats."""
    shifts = np.arange(-0.06, 0.0601, 0.002)
    near = np.abs(shifts) <= DRIFT + 1e-6
    verdicts = []
    for stretch in np.array_split(beats, max(1, len(beats) // STRETCH_BEATS)):
        scores = _match(attacks, _with_halves(stretch), shifts)
        here, elsewhere = scores[near].max(), scores[~near].max()
        verdicts.append(np.full(len(stretch), elsewhere < max(1.3 * here, 0.45)))
    good = np.concatenate(verdicts)
    if good.mean() < 0.7:
        raise UnusableError("drifts")
    return longest_run(good)


def _check_phase(song: Song, attacks: Attacks) -> None:
    """Refuse a grid whose off-beats are what the music, or the chart itself, stresses."""
    halves = (song.beats[1:] + song.beats[:-1]) / 2
    low, middle = (
        sample(envelope, halves).mean() / (sample(envelope, song.beats).mean() + 1e-9)
        for envelope in (attacks.low, attacks.middle)
    )
    times = _note_times(song)
    times = times[(times > song.beats[0]) & (times < song.beats[-1])]
    phase = np.interp(times, song.beats, np.arange(len(song.beats))) % 1
    notes = np.sum(np.abs(phase - 0.5) < 0.06) / (np.sum(np.abs(phase - 0.5) > 0.44) + 1)
    # A bass on every off-beat is a style, so the sound alone must be very clear to count.
    suspect = notes > 0.88 and (min(low, middle) > 1.1 or low > 3)
    if suspect or notes > 1.25 or min(low, middle) > 2:
        raise UnusableError("off the beat")


def _halve(song: Song) -> None:
    """Take every other beat of a doubled tempo; the music picks which bar lines remain."""
    if song.places is None or song.places.max() != 4:
        raise UnusableError("implausible tempo")
    song.keep_beats(song.places % 2 == 1)
    first = int(np.argmax(song.places == 1))
    change = change_at_beats(song.audio, song.beats)
    early, late = change[first::4].mean(), change[first + 2 :: 4].mean()
    places = (np.arange(len(song.beats)) - first - 2 * (late > early)) % 4 + 1
    song.places = places if max(early, late) > 1.15 * min(early, late) else None


def _bars_agree(song: Song) -> bool:
    """Whether the music changes at the chart's bar lines as much as anywhere else in the bar."""
    if song.places is None:
        return False
    change = change_at_beats(song.audio, song.beats)[4:-4]
    places = song.places[4:-4]
    means = [change[places == p].mean() for p in range(2, 8) if np.sum(places == p) >= 8]
    return bool(means and np.any(places == 1) and change[places == 1].mean() > max(means))


def _finish(song: Song) -> None:
    """Drop doubtful bars, trim the labels to the recording, and note span and constant tempo."""
    if not _bars_agree(song):
        song.places = None
    duration = len(song.audio) / RATE
    song.keep_beats((song.beats >= 0) & (song.beats < duration))
    inside = {n: r[(r[:, 0] >= 0) & (r[:, 0] < duration)] for n, r in song.charts.items()}
    song.charts = {n: r for n, r in inside.items() if len(r) >= FEWEST_NOTES}
    if not song.charts_audible:
        song.charts = {}
    song.span = (float(song.beats[0]), float(song.beats[-1]))
    song.bpm = constant_bpm(song.beats)


def align(song: Song, search: tuple[float, float]) -> None:
    """Shift, trim and check a charted song in place, or raise UnusableError."""
    _settle_charts(song)
    times = _note_times(song)
    end = min(max((r[:, 0] + r[:, 2]).max() for r in song.charts.values()), len(song.audio) / RATE)
    song.keep_beats((song.beats > times.min() - 0.05) & (song.beats < end + 0.05))
    if len(song.beats) < 32:
        raise UnusableError("too short")
    _cut(song, _steady_beats(song.beats))
    bpm = 60 / np.median(np.diff(song.beats))
    if not SLOWEST_BPM <= bpm <= 2 * FASTEST_BPM:
        raise UnusableError("implausible tempo")
    if bpm > FASTEST_BPM:
        _halve(song)
    attacks = Attacks(song.audio)
    song.shift = _fit_shift(song, attacks, search)
    song.move_labels(song.shift)
    in_sync = _beats_in_sync(song.beats, attacks)
    _check_phase(song, attacks)
    _cut(song, in_sync)
    _finish(song)


def align_taps(song: Song, search: tuple[float, float]) -> None:
    """Fit beats that were marked by hand on another edition of the recording, and have no chart."""
    attacks = Attacks(song.audio)
    song.shift = _fit_shift(song, attacks, search)
    song.move_labels(song.shift)
    song.keep_beats(song.beats < len(song.audio) / RATE)
    _cut(song, _beats_in_sync(song.beats, attacks))
    _finish(song)
