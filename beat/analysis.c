#include "beatline/analysis.h"

#include "base/array.h"
#include "base/error.h"
#include "base/numbers.h"
#include "beat/grid/grid.h"
#include "beat/hearing.h"
#include "beat/onset/attack.h"
#include "beat/onset/novelty.h"

#include <stdlib.h>
#include <string.h>

const char *const bl_method_names[] = {"network", "energy", "flux", "complex", NULL};

static const double ENERGY_FRAME = 0.064;
static const double ENERGY_HOP = 0.032;
/// Decibels under the song's level from which its ends count as silent.
static const float SILENT_LOUDNESS = -50;

bl_analysis_options bl_default_analysis_options(void) {
    return (bl_analysis_options){.method = BL_METHOD_NETWORK, .offset = NAN};
}

static bool zero_or_between(double value, double least, double most) {
    return value == 0 || (value >= least && value <= most);
}

static bool check_options(const bl_analysis_options *options, double duration, bl_error *error) {
    bl_onset_options onsets = options->onsets;
    if ((unsigned)options->method > BL_METHOD_COMPLEX) {
        return bl_fail(error, "there is no method number %d", (int)options->method);
    }
    if (!zero_or_between(options->bpm, BL_MIN_BPM, BL_MAX_BPM)) {
        return bl_fail(error, "a tempo of %g BPM is outside %d to %d", options->bpm, BL_MIN_BPM,
                       BL_MAX_BPM);
    }
    if (fabs(options->offset) > duration) {
        return bl_fail(error,
                       "the offset of %g s is outside the song, which lasts %.1f s; give it "
                       "in seconds, not milliseconds",
                       options->offset, duration);
    }
    return (zero_or_between(onsets.frame, 0.004, 1) && zero_or_between(onsets.hop, 0.004, 1) &&
            onsets.threshold >= 0 && onsets.least_gap >= 0) ||
           bl_fail(error, "an onset frame and hop must be from 0.004 to 1 s, and the threshold "
                          "and gap cannot be negative");
}

static bool measure(const bl_audio *audio, const bl_analysis_options *options,
                    bl_measurements *measured, bl_error *error) {
    if (!check_options(options, audio->info.duration, error) ||
        !bl_spectrum_of(audio, options->method == BL_METHOD_COMPLEX, options->threads,
                        &measured->spectrum, error)) {
        return false;
    }
    bl_onset_options onsets = options->onsets;
    onsets.frame = onsets.frame > 0 ? onsets.frame : ENERGY_FRAME;
    onsets.hop = onsets.hop > 0 ? onsets.hop : ENERGY_HOP;
    return (bl_find_attacks(audio, options->threads, &measured->attacks) &&
            (options->method != BL_METHOD_ENERGY ||
             bl_energy_novelty(audio, &onsets, &measured->energy_rise, &measured->crossings))) ||
           bl_fail_memory(error);
}

static bl_span find_sound(const bl_spectrum *spectrum, double duration) {
    size_t first = 0;
    size_t last = spectrum->frame_count - 1;
    while (first < last && spectrum->loudness[first] < SILENT_LOUDNESS) {
        first++;
    }
    while (last > first && spectrum->loudness[last] < SILENT_LOUDNESS) {
        last--;
    }
    return (bl_span){(double)first / BL_FRAME_RATE, fmin(duration, (double)last / BL_FRAME_RATE)};
}

static bool interpret(bl_measurements *measured, const bl_analysis_options *options,
                      bl_analysis *analysis, bl_error *error) {
    size_t frames = analysis->frame_count = measured->spectrum.frame_count;
    analysis->sound = find_sound(&measured->spectrum, analysis->info.duration);
    for (int curve = 0; curve < BL_CURVE_COUNT; curve++) {
        analysis->curves[curve] = BL_NEW(float, frames);
        if (!analysis->curves[curve]) {
            return bl_fail_memory(error);
        }
    }
    memcpy(analysis->curves[BL_CURVE_LOUDNESS], measured->spectrum.loudness,
           frames * sizeof(float));
    bl_evidence evidence = {
        .beat = bl_curve_series(analysis, BL_CURVE_BEAT),
        .downbeat = bl_curve_series(analysis, BL_CURVE_DOWNBEAT),
        .attacks = measured->attacks,
        .spectrum = &measured->spectrum,
        .sound = analysis->sound,
        .duration = analysis->info.duration,
        .threads = options->threads,
    };
    if (!(options->method == BL_METHOD_NETWORK ? bl_hear_by_network : bl_hear_by_novelty)(
            measured, options, analysis, &evidence)) {
        return bl_fail_memory(error);
    }
    bool found = bl_find_grid(&evidence, options->bpm, options->offset, &analysis->timing, error);
    analysis->bands = measured->spectrum.bands;
    measured->spectrum.bands = NULL;
    return found;
}

/// `spent` is NULL, or the audio itself if it may be freed as soon as it has been measured.
static bool analyse(const bl_audio *audio, bl_audio *spent, const bl_analysis_options *options,
                    bl_analysis *analysis, bl_error *error) {
    *analysis = (bl_analysis){.info = audio->info};
    bl_measurements measured = {0};
    bool done = measure(audio, options, &measured, error);
    if (spent) {
        bl_audio_free(spent);
    }
    done = done && interpret(&measured, options, analysis, error);
    bl_spectrum_free(&measured.spectrum);
    free(measured.attacks.values);
    free(measured.energy_rise.values);
    free(measured.crossings.values);
    if (!done) {
        bl_analysis_free(analysis);
    }
    return done;
}

bool bl_analyse(const bl_audio *audio, const bl_analysis_options *options, bl_analysis *analysis,
                bl_error *error) {
    return analyse(audio, NULL, options, analysis, error);
}

bool bl_analyse_file(const char *path, const bl_analysis_options *options, bl_analysis *analysis,
                     bl_error *error) {
    *analysis = (bl_analysis){0};
    bl_audio audio;
    return bl_audio_read(path, options->threads, &audio, error) &&
           (analyse(&audio, &audio, options, analysis, error) ||
            bl_fail_within(error, "%s", strcmp(path, "-") == 0 ? "standard input" : path));
}

void bl_analysis_free(bl_analysis *analysis) {
    bl_timing_free(&analysis->timing);
    free(analysis->onsets);
    for (int curve = 0; curve < BL_CURVE_COUNT; curve++) {
        free(analysis->curves[curve]);
    }
    free(analysis->bands);
    *analysis = (bl_analysis){0};
}

float bl_curve_at(const bl_analysis *analysis, bl_curve curve, double time) {
    double frame = bl_clamp(time * BL_FRAME_RATE + 0.5, 0, (double)analysis->frame_count - 1);
    return analysis->curves[curve][(size_t)frame];
}
