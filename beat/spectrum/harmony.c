#include "beat/spectrum/harmony.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "beat/audio/decimate.h"
#include "beat/spectrum/stft.h"

#include <stdlib.h>

enum { CHUNK_HARMONIES = 8 * BL_STFT_LANES, BLOCK = BL_DECIMATED_BLOCK };
/// A semitone is compared with this many on each side.
enum { NEIGHBOURS = 3 };
/// Just holds the highest semitone, and makes the window a power of two.
static const double LOW_RATE = 22050.0 / 8;
/// Compression starts 20 dB higher than for the bands, since only the leading notes count.
static const double LEVEL_FACTOR = 100;

typedef struct {
    const bl_audio *audio;
    double level;
    bl_decimator decimator;
    bl_harmony *harmonies;
    size_t count;
    bl_stft stfts[BL_MAX_THREADS];
} harmony_job;

/// `count` samples at the low rate from `first`, for the caller to free.
static float *lower_rate(const harmony_job *job, long first, long count) {
    long factor = job->decimator.factor;
    long reach = BL_DECIMATOR_ROWS * factor;
    float *samples = BL_NEW(float, count + BLOCK + reach);
    for (long done = 0; samples && done < count; done += BLOCK) {
        bl_frame block = {job->audio->samples, job->audio->count,
                          (first + done + BLOCK / 2) * factor};
        bl_decimate(&job->decimator, bl_frame_samples(block, reach, samples + count + BLOCK),
                    samples + done);
    }
    return samples;
}

static void fold_octaves(const float (*semitones)[BL_STFT_LANES], bl_harmony *harmonies,
                         size_t count) {
    for (int pitch = 0; pitch < BL_SEMITONE_COUNT; pitch++) {
        float around[BL_STFT_LANES] = {0};
        for (int near = pitch - NEIGHBOURS; near <= pitch + NEIGHBOURS; near++) {
            for (int lane = 0; lane < BL_STFT_LANES; lane++) {
                around[lane] += semitones[BL_MAX(0, BL_MIN(near, BL_SEMITONE_COUNT - 1))][lane];
            }
        }
        int octave = pitch / BL_PITCH_CLASSES;
        int pitch_class = pitch % BL_PITCH_CLASSES;
        for (size_t lane = 0; lane < count; lane++) {
            float excess = semitones[pitch][lane] - around[lane] * (1.0F / (2 * NEIGHBOURS + 1));
            float peak = BL_MAX(excess, 0);
            (octave < 2 ? harmonies[lane].bass : harmonies[lane].chord)[pitch_class] += peak;
            harmonies[lane].tenor[pitch_class] += octave == 2 ? peak : 0;
        }
    }
}

static bool harmony_chunk(void *context, size_t chunk, int worker) {
    harmony_job *job = context;
    bl_stft *stft = &job->stfts[worker];
    double rate = job->audio->rate / job->decimator.factor;
    if (!stft->plan && !bl_stft_init(stft, rate, BL_SEMITONES)) {
        return false;
    }
    size_t first = chunk * CHUNK_HARMONIES;
    size_t end = BL_MIN(first + CHUNK_HARMONIES, job->count);
    long start = bl_frame_centre(rate, (long)first * BL_HARMONY_STEP) - stft->size / 2;
    long length = bl_frame_centre(rate, (long)end * BL_HARMONY_STEP) + stft->size / 2 - start;
    float *samples = lower_rate(job, start, length);
    for (size_t batch = first; samples && batch < end; batch += BL_STFT_LANES) {
        size_t count = BL_MIN(BL_STFT_LANES, end - batch);
        for (size_t lane = 0; lane < count; lane += 2) {
            long frame = (long)(batch + lane) * BL_HARMONY_STEP;
            bl_frame one = {samples, (size_t)length, bl_frame_centre(rate, frame) - start};
            bl_frame next = one;
            next.centre = bl_frame_centre(rate, frame + BL_HARMONY_STEP) - start;
            bl_stft_transform(stft, one, next, (int)lane);
        }
        float semitones[BL_FILTER_COUNT][BL_STFT_LANES];
        bl_stft_filter(stft, semitones);
        bl_compress_powers((float *)semitones, (size_t)BL_SEMITONE_COUNT * BL_STFT_LANES,
                           job->level);
        fold_octaves((const float(*)[BL_STFT_LANES])semitones, job->harmonies + batch, count);
    }
    bool done = samples != NULL;
    free(samples);
    return done;
}

bool bl_measure_harmony(const bl_audio *audio, double level, int threads, bl_harmony *harmonies,
                        size_t count) {
    harmony_job job = {
        .audio = audio, .level = LEVEL_FACTOR * level, .harmonies = harmonies, .count = count};
    size_t chunks = (count + CHUNK_HARMONIES - 1) / CHUNK_HARMONIES;
    bool measured = bl_decimator_init(&job.decimator, bl_factor_towards(audio->rate, LOW_RATE)) &&
                    bl_parallel_for(chunks, threads, harmony_chunk, &job);
    for (int i = 0; i < BL_MAX_THREADS; i++) {
        bl_stft_free(&job.stfts[i]);
    }
    bl_decimator_free(&job.decimator);
    return measured;
}
