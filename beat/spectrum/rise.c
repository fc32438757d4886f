#include "beat/spectrum/rise.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/vector.h"

#include <stdlib.h>

enum { LANES = BL_STFT_LANES };
/// Compression turns from linear to logarithmic at about the rise of steady noise.
static const double LEVEL_FACTOR = 4;

bool bl_rise_meter_init(bl_rise_meter *meter, const bl_stft *stft) {
    for (int part = 0; part <= BL_RISE_COUNT; part++) {
        double hz = bl_band_frequency(part * BL_BAND_COUNT / BL_RISE_COUNT - 1);
        meter->edges[part] = (int)bl_clamp(hz * stft->size / stft->rate, 1, stft->bin_count - 1);
    }
    meter->roots = bl_allocate(stft->bin_count, sizeof *meter->roots);
    return meter->roots != NULL;
}

void bl_rise_meter_free(bl_rise_meter *meter) {
    free(meter->roots);
    *meter = (bl_rise_meter){0};
}

/// Unlike a logarithm, a root needs no floor, and so no knowledge of the song's level.
BL_VECTORISED static void take_roots(const float (*restrict power)[LANES], int count,
                                     float (*restrict roots)[2 + LANES]) {
    for (int bin = 0; bin < count; bin++) {
        roots[bin][0] = roots[bin][LANES];
        roots[bin][1] = roots[bin][LANES + 1];
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            roots[bin][2 + lane] = sqrtf(sqrtf(power[bin][lane]));
        }
    }
}

static inline float held(const float *roots) {
    return BL_MAX(roots[0], roots[1]);
}

/// A bin must top its neighbours too, so that vibrato counts for nothing.
BL_VECTORISED static void add_rises(const float (*restrict roots)[2 + LANES], int first, int end,
                                    float *restrict sums) {
    for (int bin = first; bin < end; bin++) {
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            float below = held(roots[bin - 1] + lane);
            float own = held(roots[bin] + lane);
            float above = held(roots[bin + 1] + lane);
            float beside = BL_MAX(below, above);
            float rise = roots[bin][2 + lane] - BL_MAX(own, beside);
            sums[lane] += BL_MAX(rise, 0);
        }
    }
}

void bl_measure_rises(bl_rise_meter *meter, const bl_stft *stft,
                      float rises[BL_RISE_COUNT][LANES]) {
    take_roots((const float(*)[LANES])stft->power, stft->bin_count, meter->roots);
    for (int part = 0; part < BL_RISE_COUNT; part++) {
        float sums[LANES] = {0};
        int first = meter->edges[part];
        int end = meter->edges[part + 1];
        add_rises((const float(*)[2 + LANES]) meter->roots, first, end, sums);
        for (int lane = 0; lane < LANES; lane++) {
            rises[part][lane] = sums[lane] / (float)BL_MAX(end - first, 1);
        }
    }
}

void bl_compress_rises(float *rises, size_t count, double level) {
    // Squared, they pass for powers.
    for (size_t i = 0; i < count; i++) {
        rises[i] *= rises[i];
    }
    bl_compress_powers(rises, count, sqrt(level) * LEVEL_FACTOR);
}
