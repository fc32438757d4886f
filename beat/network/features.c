#include "beat/network/features.h"

#include "base/numbers.h"
#include "base/vector.h"

/// Groups of bands are narrow in the bass, to tell the kick drum from the bass line.
static const int LEVEL_EDGES[BL_LEVEL_GROUPS + 1] = {0, 2, 4, 8, 14, 22, 34, 48, BL_BAND_COUNT};
static const int RISE_EDGES[BL_RISE_GROUPS + 1] = {0, 2, 4, 6, BL_RISE_COUNT};
/// The share of a slot that lies before its moment. A sound rises about it, and rings after it.
static const double LEVEL_LEAD = 0.15;
static const double RISE_LEAD = 0.5;

typedef struct {
    const float *values;
    long count;
    int width;
    double rate; ///< Rows a second.
} table;

/// Adds the mean row between two times to `mean`. Outside the song the rows are zeros.
BL_VECTORISED static void add_mean(const table *rows, double start, double end,
                                   float *restrict mean) {
    double from = start * rows->rate + 0.5;
    double to = end * rows->rate + 0.5;
    for (long row = BL_MAX(0, (long)from); row < rows->count && (double)row < to; row++) {
        float weight =
            (float)((BL_MIN(to, (double)row + 1) - BL_MAX(from, (double)row)) / (to - from));
        const float *values = rows->values + row * rows->width;
        for (int i = 0; i < rows->width; i++) {
            mean[i] += weight * values[i];
        }
    }
}

/// Writes `slots` rows of `groups` means for the beat from `start`.
static void fill_slots(const table *rows, double start, double length, int slots, const int *edges,
                       int groups, float *means) {
    for (int slot = 0; slot < slots; slot++) {
        float mean[BL_BAND_COUNT] = {0};
        add_mean(rows, start + length * slot / slots, start + length * (slot + 1) / slots, mean);
        for (int group = 0; group < groups; group++) {
            float sum = 0;
            for (int i = edges[group]; i < edges[group + 1]; i++) {
                sum += mean[i];
            }
            *means++ = sum / (float)(edges[group + 1] - edges[group]);
        }
    }
}

/// `values` are the slots of the first rhythm of `count`.
static void remove_means(float *values, size_t count, int slots, int groups) {
    const size_t stride = sizeof(bl_rhythm) / sizeof(float);
    for (int group = 0; group < groups; group++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            for (int slot = 0; slot < slots; slot++) {
                sum += values[i * stride + (size_t)(slot * groups + group)];
            }
        }
        float mean = (float)(sum / (double)count / slots);
        for (size_t i = 0; i < count; i++) {
            for (int slot = 0; slot < slots; slot++) {
                values[i * stride + (size_t)(slot * groups + group)] -= mean;
            }
        }
    }
}

void bl_describe_beats(const bl_spectrum *spectrum, const double *beats, size_t count,
                       bl_rhythm *rhythms, bl_harmony *harmonies) {
    table bands = {spectrum->bands, (long)spectrum->frame_count, BL_BAND_COUNT, BL_FRAME_RATE};
    table rises = {spectrum->rises, (long)spectrum->frame_count, BL_RISE_COUNT, BL_FRAME_RATE};
    table pitches = {(const float *)spectrum->harmonies, (long)spectrum->harmony_count,
                     sizeof(bl_harmony) / sizeof(float), (double)BL_FRAME_RATE / BL_HARMONY_STEP};
    for (size_t i = 0; i < count; i++) {
        double length =
            fmax(0.01, i + 1 < count ? beats[i + 1] - beats[i] : beats[i] - beats[i - 1]);
        fill_slots(&bands, beats[i] - length * LEVEL_LEAD / BL_LEVEL_SLOTS, length, BL_LEVEL_SLOTS,
                   LEVEL_EDGES, BL_LEVEL_GROUPS, (float *)rhythms[i].levels);
        fill_slots(&rises, beats[i] - length * RISE_LEAD / BL_RISE_SLOTS, length, BL_RISE_SLOTS,
                   RISE_EDGES, BL_RISE_GROUPS, (float *)rhythms[i].rises);
        rhythms[i].length = (float)log2(length / 0.5);
        harmonies[i] = (bl_harmony){0};
        add_mean(&pitches, beats[i], beats[i] + length, (float *)&harmonies[i]);
    }
    float *values = (float *)rhythms;
    remove_means(values, count, BL_LEVEL_SLOTS, BL_LEVEL_GROUPS);
    remove_means(values + BL_LEVEL_SLOTS * BL_LEVEL_GROUPS, count, BL_RISE_SLOTS, BL_RISE_GROUPS);
}
