// The network of tools/train/trainer/model.py. Each stage sweeps the whole song in chunks.
#include "beat/network/network.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "beat/network/chords.h"
#include "beat/network/front.h"

#include <stdlib.h>

#include "beat/network/weights.inc"

enum { WIDTH = BL_NETWORK_WIDTH, SLOW_WIDTH = 64, SLOWDOWN = BL_HARMONY_STEP };
enum { CHUNK_ROWS = 256, PIECE_ROWS = BL_FRONT_FRAMES };
static const int CHORD_DILATIONS[BL_CHORD_BLOCKS] = {2, 5, 12};
static const int LOCAL_DILATIONS[] = {1, 2, 4, 0};
static const int SLOW_DILATIONS[] = {1, 2, 3, 5, 8, 13, 21, 4, 0};
static const int FINAL_DILATIONS[] = {1, 3, 0};

static const bl_curve LOCAL_HEADS[] = {BL_CURVE_DRUMS, BL_CURVE_BASS, BL_CURVE_PITCH};
static const bl_curve CONTEXT_HEADS[] = {BL_CURVE_MELODY,   BL_CURVE_ONSET,  BL_CURVE_BEAT,
                                         BL_CURVE_DOWNBEAT, BL_CURVE_NOTE_1, BL_CURVE_NOTE_2,
                                         BL_CURVE_NOTE_4,   BL_CURVE_NOTE_8, BL_CURVE_SUSTAIN};

/// What every stage shares, then what the current one works on.
typedef struct {
    const bl_spectrum *spectrum;
    float *const *curves;
    int threads;
    bl_layer_source source;

    bl_front front;
    bl_layer layer;
    bl_block block;
    bl_layer_input input;
    const float *addend;
    float *output;
    long rows;
    const bl_curve *heads;
    size_t head_count;
} pass;

static void sweep(pass *work, long rows, bl_task *task) {
    work->rows = rows;
    bl_parallel_for((size_t)(rows + CHUNK_ROWS - 1) / CHUNK_ROWS, work->threads, task, work);
}

static long chunk_end(const pass *work, size_t chunk) {
    return BL_MIN((long)(chunk + 1) * CHUNK_ROWS, work->rows);
}

static bl_layer_input input_from(const pass *work, long row) {
    bl_layer_input input = work->input;
    input.values += row * input.row_step;
    return input;
}

static bool front_chunk(void *context, size_t chunk, __attribute__((unused)) int worker) {
    const pass *work = context;
    long first = (long)chunk * CHUNK_ROWS;
    long end = chunk_end(work, chunk);
    for (long row = first; row < end; row += PIECE_ROWS) {
        bl_run_front(&work->front, work->spectrum, work->rows, row, BL_MIN(PIECE_ROWS, end - row),
                     work->output + row * WIDTH);
    }
    return true;
}

static bool linear_chunk(void *context, size_t chunk, __attribute__((unused)) int worker) {
    const pass *work = context;
    long row = (long)chunk * CHUNK_ROWS;
    long place = row * work->layer.outputs;
    bl_apply_layer(&work->layer, input_from(work, row), chunk_end(work, chunk) - row,
                   work->addend + place, -INFINITY, work->output + place);
    return true;
}

static bool block_chunk(void *context, size_t chunk, __attribute__((unused)) int worker) {
    const pass *work = context;
    long row = (long)chunk * CHUNK_ROWS;
    long place = row * work->block.blend.outputs;
    bl_apply_block(&work->block, work->input.values + place, chunk_end(work, chunk) - row,
                   work->output + place);
    return true;
}

static bool heads_chunk(void *context, size_t chunk, __attribute__((unused)) int worker) {
    const pass *work = context;
    long first = (long)chunk * CHUNK_ROWS;
    _Alignas(64) float outputs[CHUNK_ROWS * BL_OUTPUT_GROUP];
    bl_apply_layer(&work->layer, input_from(work, first), chunk_end(work, chunk) - first, NULL,
                   -INFINITY, outputs);
    long count = BL_MIN(CHUNK_ROWS, (long)work->spectrum->frame_count - first);
    for (size_t head = 0; head < work->head_count; head++) {
        bl_curve curve = work->heads[head];
        for (long i = 0; i < count; i++) {
            float value = outputs[i * BL_OUTPUT_GROUP + (long)head];
            work->curves[curve][first + i] =
                curve == BL_CURVE_PITCH ? 69 + 12 * value : 1 / (1 + expf(-BL_MAX(value, -30)));
            if (curve == BL_CURVE_DOWNBEAT) { // Its head says only whether a beat is the first.
                work->curves[curve][first + i] *= work->curves[BL_CURVE_BEAT][first + i];
            }
        }
    }
    return true;
}

static void run_blocks(pass *work, bl_rows *rows, int taps, const int *dilations) {
    for (; *dilations; dilations++) {
        work->block = bl_next_block(&work->source, taps, rows->width, *dilations);
        work->input.values = rows->now;
        work->output = rows->spare;
        sweep(work, rows->rows, block_chunk);
        bl_swap_rows(rows);
    }
}

/// Adds a layer's outputs to `to`. Between rates, SLOWDOWN rows side by side are one slow row.
static void feed(pass *work, const bl_rows *from, bl_rows *to) {
    long rows = BL_MIN(from->rows, to->rows);
    int inputs = from->width * (int)(from->rows / rows);
    work->layer = bl_next_layer(&work->source, 1, inputs, to->width * (int)(to->rows / rows));
    work->input = (bl_layer_input){from->now, inputs, 0};
    work->addend = to->now;
    work->output = to->spare;
    sweep(work, rows, linear_chunk);
    bl_swap_rows(to);
}

static void run_heads(pass *work, const bl_rows *rows, const bl_curve *heads, size_t count) {
    work->layer = bl_next_layer(&work->source, 1, rows->width, (int)count);
    work->input = (bl_layer_input){rows->now, rows->width, 0};
    work->heads = heads;
    work->head_count = count;
    sweep(work, rows->rows, heads_chunk);
}

bool bl_run_network(const bl_spectrum *spectrum, int threads, float *const curves[BL_CURVE_COUNT]) {
    long rows = bl_padded_rows(spectrum->frame_count);
    pass work = {.spectrum = spectrum, .curves = curves, .threads = threads};
    bl_rows fast = {0};
    bl_rows slow = {0};
    bl_rows chords = {0};
    bool ready = bl_open_layers(BL_INCLUDED_NETWORK, &work.source) &&
                 bl_make_rows(&fast, rows, WIDTH) &&
                 bl_make_rows(&slow, rows / SLOWDOWN, SLOW_WIDTH) &&
                 bl_make_rows(&chords, slow.rows, BL_CHORD_WIDTH) &&
                 bl_run_chords(&work.source, CHORD_DILATIONS, spectrum->harmonies,
                               spectrum->harmony_count, threads, &chords);
    if (ready) {
        feed(&work, &chords, &slow);
        work.front = bl_load_front(&work.source);
        work.output = fast.now;
        sweep(&work, rows, front_chunk);
        run_blocks(&work, &fast, 3, LOCAL_DILATIONS);
        run_heads(&work, &fast, LOCAL_HEADS, BL_LENGTH(LOCAL_HEADS));
        feed(&work, &fast, &slow);
        run_blocks(&work, &slow, 5, SLOW_DILATIONS);
        feed(&work, &slow, &fast);
        run_blocks(&work, &fast, 3, FINAL_DILATIONS);
        run_heads(&work, &fast, CONTEXT_HEADS, BL_LENGTH(CONTEXT_HEADS));
    }
    bl_close_layers(&work.source);
    free(fast.memory);
    free(slow.memory);
    free(chords.memory);
    return ready;
}
