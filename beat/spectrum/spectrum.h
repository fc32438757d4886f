// The transforms of the whole song.
#ifndef BEAT_SPECTRUM_SPECTRUM_H
#define BEAT_SPECTRUM_SPECTRUM_H

#include "beat/spectrum/harmony.h"
#include "beat/spectrum/rise.h"

typedef struct {
    size_t frame_count;
    float *bands;     ///< BL_BAND_COUNT a frame, compressed.
    float *rises;     ///< BL_RISE_COUNT a frame, compressed.
    float *loudness;  ///< As BL_CURVE_LOUDNESS.
    float *deviation; ///< The complex-domain deviation of each frame, if it was asked for.
    bl_harmony *harmonies;
    size_t harmony_count;
} bl_spectrum;

/// Fails on silence.
bool bl_spectrum_of(const bl_audio *audio, bool with_deviation, int threads, bl_spectrum *spectrum,
                    bl_error *error);
void bl_spectrum_free(bl_spectrum *spectrum);

#endif
