#ifndef BEAT_GRID_TRACKER_H
#define BEAT_GRID_TRACKER_H

#include "beat/series.h"
#include "beat/spectrum/spectrum.h"
#include "beatline/timing.h"

/// The tracker's range in frames a beat: 250 to 40 BPM.
enum { BL_LEAST_INTERVAL = 12, BL_INTERVAL_COUNT = 64 };

/// What a grid is made from. The first two have BL_FRAME_RATE values a second, from 0 to 1.
typedef struct {
    bl_series beat;
    bl_series downbeat;
    bl_series attacks;
    const bl_spectrum *spectrum;
    bl_span sound;
    double duration;
    /// The tempo that is likeliest before the curves are read, and what it costs a second to be
    /// an octave from it.
    double expected_bpm, octave_cost;
    int threads;
} bl_evidence;

/// Seconds by which a beat may come before the first sound and still be on it.
static const double BL_SOUND_SLACK = 0.05;

static inline bool bl_within_sound(const bl_evidence *evidence, double time) {
    return time > evidence->sound.start - BL_SOUND_SLACK && time <= evidence->sound.end;
}

/// The best sequence of beats through the whole song, in bars of three or four. The caller frees
/// the times, which start as NULL.
bool bl_track_beats(const bl_evidence *evidence, double **times, size_t *count);

#endif
