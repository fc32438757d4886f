#include "beat/spectrum/spectrum.h"

#include "base/array.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "beat/onset/novelty.h"

#include <stdlib.h>

enum { CHUNK_FRAMES = 16 * BL_STFT_LANES };
/// 160 dB under full scale, which is below the last bit of 24.
static const double SILENT_POWER = 1e-16;
static const float LEAST_LOUDNESS = -100;

typedef struct {
    const bl_audio *audio;
    bl_spectrum *spectrum;
    double level;
    bl_stft stfts[BL_MAX_THREADS];
    bl_rise_meter meters[BL_MAX_THREADS];
} transform_job;

static void transform_pair(const bl_audio *audio, bl_stft *stft, long frame, int lane) {
    bl_frame first = {audio->samples, audio->count, bl_frame_centre(audio->rate, frame)};
    bl_frame second = {audio->samples, audio->count, bl_frame_centre(audio->rate, frame + 1)};
    bl_stft_transform(stft, first, second, lane);
}

static void store_frames(const bl_stft *stft, bl_rise_meter *meter, size_t first, size_t count,
                         bl_spectrum *spectrum) {
    float power[BL_FILTER_COUNT][BL_STFT_LANES];
    float rises[BL_RISE_COUNT][BL_STFT_LANES];
    bl_stft_filter(stft, power);
    bl_measure_rises(meter, stft, rises);
    for (size_t lane = 0; lane < count; lane++) {
        size_t frame = first + lane;
        float total = 0;
        for (int band = 0; band < BL_BAND_COUNT; band++) {
            spectrum->bands[frame * BL_BAND_COUNT + band] = power[band][lane];
            total += power[band][lane];
        }
        for (int part = 0; part < BL_RISE_COUNT; part++) {
            spectrum->rises[frame * BL_RISE_COUNT + part] = rises[part][lane];
        }
        spectrum->loudness[frame] = total;
    }
}

static bool transform_chunk(void *context, size_t chunk, int worker) {
    transform_job *job = context;
    bl_spectrum *spectrum = job->spectrum;
    bl_stft *stft = &job->stfts[worker];
    bl_rise_meter *meter = &job->meters[worker];
    bl_phase_history history = {0};
    if ((!stft->plan && !(bl_stft_init(stft, job->audio->rate, BL_MEL_BANDS) &&
                          bl_rise_meter_init(meter, stft))) ||
        (spectrum->deviation && !bl_phase_history_init(&history, stft))) {
        return false;
    }
    size_t first = chunk * CHUNK_FRAMES;
    size_t end = BL_MIN(first + CHUNK_FRAMES, spectrum->frame_count);
    // Rises and deviations look two frames back.
    transform_pair(job->audio, stft, (long)first - 2, BL_STFT_LANES - 2);
    float earlier_rises[BL_RISE_COUNT][BL_STFT_LANES];
    bl_measure_rises(meter, stft, earlier_rises);
    if (spectrum->deviation) {
        bl_complex_deviation(&history, stft, (long)first - 2);
        bl_complex_deviation(&history, stft, (long)first - 1);
    }
    for (size_t frame = first; frame < end; frame++) {
        size_t lane = frame % BL_STFT_LANES;
        if (frame % 2 == 0) {
            transform_pair(job->audio, stft, (long)frame, (int)lane);
        }
        if (spectrum->deviation) {
            spectrum->deviation[frame] = bl_complex_deviation(&history, stft, (long)frame);
        }
        if (lane + 1 == BL_STFT_LANES || frame + 1 == end) {
            store_frames(stft, meter, frame - lane, lane + 1, spectrum);
        }
    }
    bl_phase_history_free(&history);
    return true;
}

static bool compress_chunk(void *context, size_t chunk, __attribute__((unused)) int worker) {
    transform_job *job = context;
    bl_spectrum *spectrum = job->spectrum;
    size_t first = chunk * CHUNK_FRAMES;
    size_t count = BL_MIN(CHUNK_FRAMES, spectrum->frame_count - first);
    bl_compress_powers(spectrum->bands + first * BL_BAND_COUNT, count * BL_BAND_COUNT, job->level);
    bl_compress_rises(spectrum->rises + first * BL_RISE_COUNT, count * BL_RISE_COUNT, job->level);
    for (float *power = spectrum->loudness + first; count > 0; count--, power++) {
        *power = fmaxf(LEAST_LOUDNESS, 10 * log10f((float)(*power / job->level)));
    }
    return true;
}

static bool measure_level(transform_job *job, bl_error *error) {
    for (size_t frame = 0; frame < job->spectrum->frame_count; frame++) {
        job->level += job->spectrum->loudness[frame] / (double)job->spectrum->frame_count;
    }
    if (!isfinite(job->level)) {
        return bl_fail(error, "its samples are far too large to be sound; export the song again");
    }
    return job->level > SILENT_POWER ||
           bl_fail(error, "it is silent, so there is no steady beat and nothing to chart; check "
                          "that the song was exported with its tracks unmuted");
}

bool bl_spectrum_of(const bl_audio *audio, bool with_deviation, int threads, bl_spectrum *spectrum,
                    bl_error *error) {
    size_t frames = (size_t)((double)audio->count / audio->rate * BL_FRAME_RATE) + 1;
    size_t harmonies = (frames + BL_HARMONY_STEP - 1) / BL_HARMONY_STEP;
    *spectrum = (bl_spectrum){
        .frame_count = frames,
        .bands = BL_NEW(float, frames *BL_BAND_COUNT),
        .rises = BL_NEW(float, frames *BL_RISE_COUNT),
        .loudness = BL_NEW(float, frames),
        .deviation = with_deviation ? BL_NEW(float, frames) : NULL,
        .harmonies = BL_NEW(bl_harmony, harmonies),
        .harmony_count = harmonies,
    };
    transform_job job = {.audio = audio, .spectrum = spectrum};
    size_t chunks = (frames + CHUNK_FRAMES - 1) / CHUNK_FRAMES;
    bool transformed = spectrum->bands && spectrum->rises && spectrum->harmonies &&
                       spectrum->loudness && (spectrum->deviation || !with_deviation) &&
                       bl_parallel_for(chunks, threads, transform_chunk, &job);
    for (int i = 0; i < BL_MAX_THREADS; i++) {
        bl_stft_free(&job.stfts[i]);
        bl_rise_meter_free(&job.meters[i]);
    }
    return (transformed || bl_fail_memory(error)) && measure_level(&job, error) &&
           bl_parallel_for(chunks, threads, compress_chunk, &job) &&
           (bl_measure_harmony(audio, job.level, threads, spectrum->harmonies, harmonies) ||
            bl_fail_memory(error));
}

void bl_spectrum_free(bl_spectrum *spectrum) {
    free(spectrum->bands);
    free(spectrum->rises);
    free(spectrum->harmonies);
    free(spectrum->loudness);
    free(spectrum->deviation);
    *spectrum = (bl_spectrum){0};
}
