#include "beat/audio/decimate.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

enum { REACH = BL_DECIMATOR_REACH, TAPS = 2 * REACH };

int bl_factor_towards(double rate, double wanted) {
    int lower = (int)BL_MAX(1, rate / wanted);
    return lower + (fabs(rate / (lower + 1) - wanted) < fabs(rate / lower - wanted));
}

/// A Hann-windowed sinc, as one row of taps for each phase of the input. It is symmetric and so
/// has no delay. Phase 0 falls on the sinc's zeros, which leaves it only the centre: 1 / factor.
bool bl_decimator_init(bl_decimator *decimator, int factor) {
    float *taps = BL_NEW(float, (size_t)TAPS *factor);
    *decimator = (bl_decimator){factor, taps};
    for (int phase = 1; taps && phase < factor; phase++) {
        double row[TAPS];
        double sum = 0;
        for (int k = 0; k < TAPS; k++) {
            double angle = M_PI * (k - REACH + (double)phase / factor);
            sum += row[k] = sin(angle) / angle * (1 + cos(angle / REACH));
        }
        for (int k = 0; k < TAPS; k++) {
            taps[phase * TAPS + k] = (float)(row[k] / sum / factor);
        }
    }
    return taps != NULL;
}

void bl_decimator_free(bl_decimator *decimator) {
    free(decimator->taps);
    *decimator = (bl_decimator){0};
}

/// The usual steps are spelled out so that they vectorise.
BL_VECTORISED static void gather(const float *restrict from, int step, long count,
                                 float *restrict to) {
    if (step == 1) {
        memcpy(to, from, (size_t)count * sizeof *to);
    } else if (step == 2) {
        for (long i = 0; i < count; i++) {
            to[i] = from[2 * i];
        }
    } else if (step == 8) {
        for (long i = 0; i < count; i++) {
            to[i] = from[8 * i];
        }
    } else {
        for (long i = 0; i < count; i++) {
            to[i] = from[step * i];
        }
    }
}

void bl_gather(const float *from, int step, long count, float *to) {
    gather(from, step, count, to);
}

BL_VECTORISED static void scale_block(float *samples, float gain) {
    for (size_t i = 0; i < BL_DECIMATED_BLOCK; i++) {
        samples[i] *= gain;
    }
}

BL_VECTORISED static void add_phase(const float *restrict phase, const float *restrict taps,
                                    float *restrict samples) {
    for (size_t i = 0; i < BL_DECIMATED_BLOCK; i++) {
        float sum = samples[i];
#pragma GCC unroll 12
        for (int k = 0; k < TAPS; k++) {
            sum += taps[k] * phase[i + k];
        }
        samples[i] = sum;
    }
}

void bl_decimate(const bl_decimator *decimator, const float *input, float *output) {
    int factor = decimator->factor;
    gather(input + REACH * factor, factor, BL_DECIMATED_BLOCK, output);
    scale_block(output, 1 / (float)factor);
    for (int phase = 1; phase < factor; phase++) {
        _Alignas(64) float samples[BL_DECIMATOR_ROWS];
        gather(input + phase, factor, BL_DECIMATOR_ROWS, samples);
        add_phase(samples, decimator->taps + phase * TAPS, output);
    }
}
