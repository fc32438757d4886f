// How much new sound each part of the spectrum holds, measured bin by bin. A soft note among loud
// ones barely moves a mel band, but it lights bins that were dark.
#ifndef BEAT_SPECTRUM_RISE_H
#define BEAT_SPECTRUM_RISE_H

#include "beat/spectrum/stft.h"

/// Each part spans the same number of mel bands.
enum { BL_RISE_COUNT = 8 };

typedef struct {
    int edges[BL_RISE_COUNT + 1]; ///< In bins.
    /// For each bin, the two frames before the lanes and then the lanes.
    float (*roots)[2 + BL_STFT_LANES];
} bl_rise_meter;

/// False if memory ran out.
bool bl_rise_meter_init(bl_rise_meter *meter, const bl_stft *stft);
void bl_rise_meter_free(bl_rise_meter *meter);

/// The rises of the frames in the lanes, which follow those of the last call.
void bl_measure_rises(bl_rise_meter *meter, const bl_stft *stft,
                      float rises[BL_RISE_COUNT][BL_STFT_LANES]);

/// Turns rises into log(1 + rise), in a song whose mean power is `level`.
void bl_compress_rises(float *rises, size_t count, double level);

#endif
