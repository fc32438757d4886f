#include "tests/beat/sounds.h"

#include "base/array.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

sound make_silence(double seconds, double rate) {
    size_t count = (size_t)(seconds * rate);
    return (sound){BL_NEW(float, count), count, rate};
}

void add_noise(sound target, double amplitude, uint64_t seed) {
    bl_random random = {seed};
    for (size_t i = 0; i < target.count; i++) {
        target.samples[i] += (float)bl_random_between(&random, -amplitude, amplitude);
    }
}

void add_hit(sound target, double time, double pitch, double gain) {
    for (size_t i = (size_t)ceil(time * target.rate); i < target.count; i++) {
        double age = (double)i / target.rate - time;
        if (age > 0.2) {
            break;
        }
        target.samples[i] += (float)(gain * sin(2 * M_PI * pitch * age) * exp(-60 * age));
    }
}

void add_hits(sound target, double bpm, double first, double end, double pitch, double gain) {
    for (int k = 0; first + k * 60 / bpm < end; k++) {
        add_hit(target, first + k * 60 / bpm, pitch, gain);
    }
}

void add_note(sound target, double start, double end, int pitch, double gain) {
    double hz = 440 * exp2((pitch - 69) / 12.0);
    for (size_t i = (size_t)ceil(start * target.rate);
         i < target.count && (double)i < end * target.rate; i++) {
        double age = (double)i / target.rate - start;
        double ramp = fmin(1, fmin(age, end - start - age) / 0.005);
        target.samples[i] += (float)(gain * ramp * sin(2 * M_PI * hz * age));
    }
}

static bl_audio audio_of(sound source) {
    bl_audio audio;
    bl_error error;
    assert_succeeds(
        bl_audio_from_samples(source.samples, source.count, 1, source.rate, &audio, &error), error);
    free(source.samples);
    return audio;
}

bl_spectrum spectrum_of(sound source) {
    bl_audio audio = audio_of(source);
    bl_spectrum spectrum;
    bl_error error;
    assert_succeeds(bl_spectrum_of(&audio, false, 0, &spectrum, &error), error);
    bl_audio_free(&audio);
    return spectrum;
}

bl_analysis analyse_with(sound source, bl_analysis_options options) {
    bl_audio audio = audio_of(source);
    bl_analysis analysis;
    bl_error error;
    assert_succeeds(bl_analyse(&audio, &options, &analysis, &error), error);
    bl_audio_free(&audio);
    return analysis;
}

bl_analysis analyse(sound source) {
    return analyse_with(source, bl_default_analysis_options());
}

void assert_beats_on(const bl_timing *timing, double bpm, double first, double end) {
    assert_true(timing->beat_count > 0);
    for (int k = 0; first + k * 60 / bpm < end; k++) {
        double time = first + k * 60 / bpm;
        assert_near(bl_timing_time_at(timing, round(bl_timing_beat_at(timing, time))), time, 0.002);
    }
}
