// The meter network of tools/train/trainer/meter.py. It steps from beat to beat, so what it learns
// at one tempo holds at all, and it errs on other songs than the main network does.
#include "base/array.h"
#include "base/numbers.h"
#include "beat/network/chords.h"
#include "beat/network/features.h"
#include "beat/network/network.h"

#include <stdlib.h>

#include "beat/network/meter_weights.inc"

enum { WIDTH = 64, FEATURES = sizeof(bl_rhythm) / sizeof(float), HEADS = 2 };
static const int CHORD_DILATIONS[BL_CHORD_BLOCKS] = {1, 2, 4};
static const int DILATIONS[] = {1, 2, 4, 3, 8};

/// Leaves a group of outputs for each beat in the spare rows of `hidden`.
static void run_layers(bl_layer_source *source, const bl_rows *chords, const bl_rhythm *rhythms,
                       bl_rows *hidden) {
    bl_layer from_chords = bl_next_layer(source, 1, BL_CHORD_WIDTH, WIDTH);
    bl_apply_layer(&from_chords, (bl_layer_input){chords->now, BL_CHORD_WIDTH, 0}, hidden->rows,
                   NULL, -INFINITY, hidden->spare);
    bl_layer from_rhythm = bl_next_layer(source, 1, FEATURES, WIDTH);
    bl_apply_layer(&from_rhythm, (bl_layer_input){(const float *)rhythms, FEATURES, 0},
                   hidden->rows, hidden->spare, -INFINITY, hidden->now);
    for (size_t i = 0; i < BL_LENGTH(DILATIONS); i++) {
        bl_block block = bl_next_block(source, 5, WIDTH, DILATIONS[i]);
        bl_apply_block(&block, hidden->now, hidden->rows, hidden->spare);
        bl_swap_rows(hidden);
    }
    bl_layer heads = bl_next_layer(source, 1, WIDTH, HEADS);
    bl_apply_layer(&heads, (bl_layer_input){hidden->now, WIDTH, 0}, hidden->rows, NULL, -INFINITY,
                   hidden->spare);
}

bool bl_run_meter_network(const bl_spectrum *spectrum, const double *beats, size_t count,
                          bl_meter_odds *odds) {
    long rows = bl_padded_rows(count);
    bl_rhythm *rhythms = BL_NEW(bl_rhythm, rows);
    bl_harmony *harmonies = BL_NEW(bl_harmony, count);
    bl_layer_source source = {0};
    bl_rows chords = {0};
    bl_rows hidden = {0};
    bool ready = rhythms && harmonies && bl_open_layers(BL_INCLUDED_NETWORK, &source) &&
                 bl_make_rows(&chords, rows, BL_CHORD_WIDTH) && bl_make_rows(&hidden, rows, WIDTH);
    if (ready) {
        bl_describe_beats(spectrum, beats, count, rhythms, harmonies);
        ready = bl_run_chords(&source, CHORD_DILATIONS, harmonies, count, 1, &chords);
    }
    if (ready) {
        run_layers(&source, &chords, rhythms, &hidden);
        for (size_t i = 0; i < count; i++) {
            const float *outputs = hidden.spare + i * BL_OUTPUT_GROUP;
            odds[i] = (bl_meter_odds){outputs[0], outputs[1]};
        }
    }
    bl_close_layers(&source);
    free(hidden.memory);
    free(chords.memory);
    free(harmonies);
    free(rhythms);
    return ready;
}
