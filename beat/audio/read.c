// A whole song as mono samples: in chunks on all cores if its length can be guessed, and straight
// through if it cannot, or if the guess proves wrong.
#include "beatline/audio.h"

#include "base/array.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "beat/audio/mono.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CHUNK_BLOCKS = 512, ///< At most; about 24 seconds. Chunks never depend on the threads.
    LEAST_BLOCKS = 64,  ///< A shorter song is not worth a thread.
    SPARE_BLOCKS = 16,
    HUGE_PAGE = 2 << 20,
    MAX_PEAK = 8,
};

typedef struct {
    size_t first, limit; ///< In samples. The last chunk must end before its limit.
    size_t end;
    int64_t frames;
    float peak;
    bool damaged;
} chunk;

typedef struct {
    bl_recording *recording;
    int only_channel;
    float *samples;
    size_t capacity;
    bool grows;
    chunk *chunks;
    size_t chunk_count;
    bl_moments *moments; ///< For each chunk: one a channel, then the mix's.
} decoding;

static bool refuse_length(bl_error *error) {
    return bl_fail(error, "the song is longer than the limit of %d hours; split it into parts",
                   BL_MAX_DURATION / 3600);
}

static int64_t frame_limit(const bl_recording *recording) {
    return (int64_t)(BL_MAX_DURATION * recording->format.rate);
}

/// Looks for a frame past the limit, because a header alone may be wrong.
static bool is_too_long(const bl_recording *recording) {
    if (recording->frames <= frame_limit(recording)) {
        return recording->ffmpeg && recording->promised > BL_MAX_DURATION;
    }
    float frame[BL_MAX_CHANNELS];
    bl_decoder *decoder = recording->start(recording, frame_limit(recording));
    bool found = decoder && decoder->read(decoder, frame, 1) == 1;
    if (decoder) {
        decoder->close(decoder);
    }
    return found;
}

static bool make_room(decoding *job, size_t count, bl_error *error) {
    if (count <= job->capacity) {
        return true;
    }
    size_t capacity = count + BL_MAX(count / 4, (size_t)LEAST_BLOCKS * BL_MONO_BLOCK);
    float *samples = realloc(job->samples, capacity * sizeof *samples);
    if (!samples) {
        return bl_fail_memory(error);
    }
    job->samples = samples;
    job->capacity = capacity;
    return true;
}

static bool fill_chunk(decoding *job, chunk *part, bl_mono *mono, bl_error *error) {
    double rate = job->recording->format.rate / mono->decimator.factor;
    part->end = part->first;
    for (size_t count = BL_MONO_BLOCK; count == BL_MONO_BLOCK && part->end < part->limit;) {
        if (job->grows && !make_room(job, part->end + BL_MONO_BLOCK, error)) {
            return false;
        }
        float *block = job->samples + part->end;
        count = bl_mono_next(mono, block);
        if (!bl_check_samples(block, count, (double)part->end / rate, &part->peak, error)) {
            return false;
        }
        if (mono->frames_read > frame_limit(job->recording)) {
            return refuse_length(error);
        }
        part->end += count;
    }
    part->frames = mono->frames_read;
    part->damaged = mono->decoder->damaged;
    return true;
}

static bool decode_chunk(decoding *job, size_t index, bl_error *error) {
    chunk *part = &job->chunks[index];
    // The thread sums into its own memory: neighbouring chunks would share a cache line.
    bl_moments moments[BL_MAX_CHANNELS + 1] = {0};
    size_t width = (size_t)job->recording->format.channels + 1;
    chunk result = *part;
    bl_mono mono;
    bool done =
        bl_mono_open(&mono, job->recording, job->only_channel, (int64_t)part->first, moments)
            ? fill_chunk(job, &result, &mono, error)
            : bl_fail(error, "cannot start decoding it");
    bl_mono_close(&mono);
    *part = result;
    memcpy(job->moments + index * width, moments, width * sizeof *moments);
    return done;
}

/// Fails on anything unexpected, which decoding straight through then explains.
static bool try_chunk(void *context, size_t index, __attribute__((unused)) int worker) {
    decoding *job = context;
    const chunk *part = &job->chunks[index];
    if (!decode_chunk(job, index, NULL) || part->damaged) {
        return false;
    }
    return index + 1 < job->chunk_count ? part->end == part->limit
                                        : part->end > part->first && part->end < part->limit;
}

static void free_decoding(decoding *job) {
    free(job->samples);
    free(job->chunks);
    free(job->moments);
    *job = (decoding){.recording = job->recording, .only_channel = job->only_channel};
}

static bool plan_chunks(decoding *job, size_t count) {
    job->chunk_count = count;
    job->chunks = BL_NEW(chunk, count);
    job->moments = BL_NEW(bl_moments, count * (job->recording->format.channels + 1));
    return job->chunks && job->moments;
}

/// Faulting in small pages would cost more than decoding a WAV file does.
static float *allocate_samples(size_t count) {
    void *samples;
    if (posix_memalign(&samples, HUGE_PAGE, count * sizeof(float)) != 0) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    madvise(samples, count * sizeof(float) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return samples;
}

static bool decode_in_chunks(decoding *job, int threads) {
    const bl_recording *recording = job->recording;
    size_t blocks =
        (size_t)recording->frames / bl_decimation_factor(recording->format.rate) / BL_MONO_BLOCK;
    size_t count = 2 * (blocks / (2 * CHUNK_BLOCKS) + 1); // Even, to keep two cores level.
    if (blocks < LEAST_BLOCKS || recording->frames > frame_limit(recording) ||
        !plan_chunks(job, count) ||
        !(job->samples = allocate_samples((blocks + SPARE_BLOCKS) * BL_MONO_BLOCK))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        job->chunks[i].first = blocks * i / count * BL_MONO_BLOCK;
        job->chunks[i].limit = blocks * (i + 1) / count * BL_MONO_BLOCK;
    }
    job->chunks[count - 1].limit += (size_t)SPARE_BLOCKS * BL_MONO_BLOCK;
    return bl_parallel_for(count, threads, try_chunk, job);
}

static bool decode_straight(decoding *job, bl_error *error) {
    free_decoding(job);
    if (!plan_chunks(job, 1)) {
        return bl_fail_memory(error);
    }
    job->grows = true;
    job->chunks[0].limit = SIZE_MAX;
    return decode_chunk(job, 0, error);
}

/// Leaves the whole song's figures in the first chunk's place.
static void add_up_chunks(decoding *job) {
    size_t width = (size_t)job->recording->format.channels + 1;
    chunk *all = job->chunks;
    for (size_t i = 1; i < job->chunk_count; i++) {
        all->end = job->chunks[i].end;
        all->frames = job->chunks[i].frames;
        all->peak = BL_MAX(all->peak, job->chunks[i].peak);
        for (size_t k = 0; k < width; k++) {
            job->moments[k].count += job->moments[i * width + k].count;
            job->moments[k].sum += job->moments[i * width + k].sum;
            job->moments[k].squares += job->moments[i * width + k].squares;
        }
    }
}

static void deliver(decoding *job, bl_audio *audio) {
    const bl_audio_format *format = &job->recording->format;
    const chunk *all = job->chunks;
    *audio = (bl_audio){job->samples, all->end, format->rate / bl_decimation_factor(format->rate),
                        job->recording->info};
    job->samples = NULL;
    bl_remove_offset(audio->samples, audio->count, &job->moments[format->channels]);
    // Some programs write floats on the scale of integers.
    for (size_t i = 0; all->peak >= MAX_PEAK && i < audio->count; i++) {
        audio->samples[i] /= all->peak;
    }
}

/// Sets `*channel` to the one to decode instead, if the mix of all cancelled out.
static bool decode(bl_recording *recording, int threads, int *channel, bl_audio *audio,
                   bl_error *error) {
    if (bl_decimation_factor(recording->format.rate) == 2) {
        bl_halve_vorbis(recording);
    }
    if (is_too_long(recording)) {
        return refuse_length(error);
    }
    decoding job = {.recording = recording, .only_channel = *channel};
    bool done = decode_in_chunks(&job, threads) || decode_straight(&job, error);
    if (done) {
        add_up_chunks(&job);
        recording->damaged |= job.chunks->damaged;
        done = bl_recording_finish(recording, job.chunks->frames, error);
    }
    if (done) {
        *channel = bl_channel_to_keep(job.moments, recording->format.channels);
        deliver(&job, audio);
    }
    free_decoding(&job);
    return done;
}

/// Decodes `source`, or else the recording `in_memory`; and again if only one channel will do.
static bool decode_audibly(bl_source *source, const bl_recording *in_memory, int threads,
                           bl_audio *audio, bl_error *error) {
    int channel = BL_ALL_CHANNELS;
    bool done = true;
    for (int pass = 0; done && pass < 1 + (channel != BL_ALL_CHANNELS); pass++) {
        bl_audio_free(audio);
        bl_recording recording = source ? (bl_recording){0} : *in_memory;
        done = (!source || bl_recording_open(source, false, &recording, error)) &&
               decode(&recording, threads, &channel, audio, error);
        bl_recording_close(&recording);
    }
    if (done && source && !bl_source_hash(source, audio->info.hash, error)) {
        bl_audio_free(audio);
        return false;
    }
    return done;
}

bool bl_audio_read(const char *path, int threads, bl_audio *audio, bl_error *error) {
    *audio = (bl_audio){0};
    bl_source source;
    bool done = bl_source_open(path, &source, error) &&
                decode_audibly(&source, NULL, threads, audio, error);
    bl_source_close(&source);
    return done || bl_fail_within(error, "%s", bl_source_name(path));
}

bool bl_audio_from_bytes(const void *bytes, size_t size, int threads, bl_audio *audio,
                         bl_error *error) {
    *audio = (bl_audio){0};
    bl_source source;
    bool done = bl_source_from_bytes(bytes, size, &source, error) &&
                decode_audibly(&source, NULL, threads, audio, error);
    bl_source_close(&source);
    return done;
}

bool bl_audio_from_samples(const float *samples, size_t frames, int channels, double rate,
                           bl_audio *audio, bl_error *error) {
    *audio = (bl_audio){0};
    bl_recording recording = {.start = bl_start_in_memory,
                              .format = {BL_OTHER_AUDIO, channels, rate},
                              .frames = (int64_t)frames,
                              .samples = samples};
    return bl_check_audio_format(&recording.format, error) &&
           decode_audibly(NULL, &recording, 1, audio, error);
}

void bl_audio_free(bl_audio *audio) {
    free(audio->samples);
    *audio = (bl_audio){0};
}

bool bl_audio_hash(const char *path, char hash[BL_HASH_SIZE], bl_error *error) {
    bl_source source;
    bool done = bl_source_open(path, &source, error) && bl_source_spool(&source, error) &&
                bl_source_hash(&source, hash, error);
    bl_source_close(&source);
    return done || bl_fail_within(error, "%s", bl_source_name(path));
}

bool bl_audio_hash_bytes(const void *bytes, size_t size, char hash[BL_HASH_SIZE], bl_error *error) {
    bl_source source;
    bool done =
        bl_source_from_bytes(bytes, size, &source, error) && bl_source_hash(&source, hash, error);
    bl_source_close(&source);
    return done;
}
