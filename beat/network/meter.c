// The bar network of tools/train/trainer/bars.py. It steps from beat to beat, where a change of
// chord is plain to see, and errs on other songs than the main network does.
#include "base/array.h"
#include "base/numbers.h"
#include "beat/network/features.h"
#include "beat/network/layer.h"
#include "beat/network/network.h"

#include <stdlib.h>

#include "beat/network/bar_weights.inc"

enum { WIDTH = 32, FEATURES = BL_BEAT_FEATURE_COUNT };
static const int DILATIONS[] = {1, 2, 4, 3};

/// `features` has a row of zeros before and after it.
static void run_layers(bl_layer_source *source, const float *features, bl_rows *hidden) {
    bl_layer first = bl_next_layer(source, 3, FEATURES, WIDTH);
    bl_apply_layer(&first, (bl_layer_input){features - FEATURES, FEATURES, FEATURES}, hidden->rows,
                   NULL, -INFINITY, hidden->now);
    for (size_t i = 0; i < BL_LENGTH(DILATIONS); i++) {
        bl_block block = bl_next_block(source, 5, WIDTH, DILATIONS[i]);
        bl_apply_block(&block, hidden->now, hidden->rows, hidden->spare);
        bl_swap_rows(hidden);
    }
    bl_layer head = bl_next_layer(source, 1, WIDTH, 1);
    bl_apply_layer(&head, (bl_layer_input){hidden->now, WIDTH, 0}, hidden->rows, NULL, -INFINITY,
                   hidden->spare);
}

bool bl_run_bar_network(const bl_spectrum *spectrum, const double *beats, size_t count,
                        float *odds) {
    size_t rows = (count + BL_ROW_MULTIPLE - 1) / BL_ROW_MULTIPLE * BL_ROW_MULTIPLE;
    float(*features)[FEATURES] = bl_allocate(rows + 2, sizeof *features);
    bl_layer_source source = {0};
    bl_rows hidden = {0};
    bool ready = features && bl_describe_beats(spectrum, beats, count, features + 1) &&
                 bl_open_layers(BL_INCLUDED_NETWORK, &source) &&
                 bl_make_rows(&hidden, (long)rows, WIDTH);
    if (ready) {
        run_layers(&source, (float *)features + FEATURES, &hidden);
        for (size_t i = 0; i < count; i++) {
            odds[i] = hidden.spare[i * BL_OUTPUT_GROUP];
        }
    }
    bl_close_layers(&source);
    free(hidden.memory);
    free(features);
    return ready;
}
