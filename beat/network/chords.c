#include "beat/network/chords.h"

#include "base/numbers.h"
#include "base/parallel.h"

#include <stdlib.h>

enum { WIDTH = BL_CHORD_WIDTH, CLASSES = BL_PITCH_CLASSES, TAPS = 3, FOURTH = 5, FIFTH = 7 };

typedef struct {
    const bl_harmony *harmonies;
    size_t count;
    long rows;
    bl_layer first;
    bl_block blocks[BL_CHORD_BLOCKS];
    bl_rows heard[CLASSES];
} chord_job;

static void view_from(int root, const bl_harmony *harmony, float *row) {
    for (int interval = 0; interval < CLASSES; interval++) {
        int pitch_class = root + interval;
        *row++ = harmony->chord[pitch_class < CLASSES ? pitch_class : pitch_class - CLASSES];
    }
    *row++ = harmony->bass[root];
    *row++ = harmony->bass[(root + FIFTH) % CLASSES];
    *row++ = harmony->bass[(root + FOURTH) % CLASSES];
    *row = harmony->tenor[root];
}

static bool hear_class(void *context, size_t root, __attribute__((unused)) int worker) {
    chord_job *job = context;
    bl_rows *rows = &job->heard[root];
    if (!bl_make_rows(rows, job->rows, WIDTH)) {
        return false;
    }
    for (size_t i = 0; i < job->count; i++) {
        view_from((int)root, job->harmonies + i, rows->spare + i * WIDTH);
    }
    bl_apply_layer(&job->first, (bl_layer_input){rows->spare - WIDTH, WIDTH, WIDTH}, rows->rows,
                   NULL, -INFINITY, rows->now);
    for (size_t i = 0; i < BL_CHORD_BLOCKS; i++) {
        bl_apply_block(&job->blocks[i], rows->now, rows->rows, rows->spare);
        bl_swap_rows(rows);
    }
    return true;
}

static void add_rectified(const float *restrict values, long count, float *restrict sums) {
    for (long i = 0; i < count; i++) {
        sums[i] += BL_MAX(values[i], 0) * (2.0F / CLASSES);
    }
}

bool bl_run_chords(bl_layer_source *source, const int dilations[BL_CHORD_BLOCKS],
                   const bl_harmony *harmonies, size_t count, int threads, bl_rows *rows) {
    chord_job job = {.harmonies = harmonies, .count = count, .rows = rows->rows};
    job.first = bl_next_layer(source, TAPS, WIDTH, WIDTH);
    for (size_t i = 0; i < BL_CHORD_BLOCKS; i++) {
        job.blocks[i] = bl_next_block(source, TAPS, WIDTH, dilations[i]);
    }
    bool heard = bl_parallel_for(CLASSES, threads, hear_class, &job);
    for (int root = 0; root < CLASSES; root++) {
        if (heard) {
            add_rectified(job.heard[root].now, rows->rows * WIDTH, rows->now);
        }
        free(job.heard[root].memory);
    }
    return heard;
}
