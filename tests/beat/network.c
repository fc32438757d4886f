#include "beat/network/network.h"
#include "base/array.h"
#include "tests/beat/sounds.h"

#include <math.h>
#include <stdlib.h>

#include "tests/beat/network_reference.inc"

enum { RATE = 22050, SAMPLES = 24 * RATE, REFERENCE_STEP = 21 };

/// In the trainer's order.
static const bl_curve HEADS[] = {BL_CURVE_DRUMS,    BL_CURVE_BASS,   BL_CURVE_PITCH,
                                 BL_CURVE_MELODY,   BL_CURVE_ONSET,  BL_CURVE_BEAT,
                                 BL_CURVE_DOWNBEAT, BL_CURVE_NOTE_1, BL_CURVE_NOTE_2,
                                 BL_CURVE_NOTE_4,   BL_CURVE_NOTE_8, BL_CURVE_SUSTAIN};

/// The same plucked sawtooth notes as in tools/train/trainer/export.py.
static sound reference_sound(void) {
    sound made = make_silence(24, RATE);
    for (long i = 0; i < SAMPLES; i++) {
        long note = i / 5000;
        long wave = (i * (1 + note * note % 7) % 200 - 100) * (5000 - i % 5000);
        made.samples[i] = floorf((float)wave / 20) / 32768;
    }
    return made;
}

static bl_analysis analyse_reference(int threads) {
    bl_analysis_options options = bl_default_analysis_options();
    options.threads = threads;
    return analyse_with(reference_sound(), options);
}

TEST(the_library_says_what_the_trainer_says) {
    bl_analysis analysis = analyse_reference(0);
    size_t rows = BL_LENGTH(REFERENCE) / BL_LENGTH(HEADS);
    assert_int_equal(rows, (analysis.frame_count + REFERENCE_STEP - 1) / REFERENCE_STEP);
    // From the second row, since the first frame's onset is raised afterwards.
    for (size_t i = BL_LENGTH(HEADS); i < BL_LENGTH(REFERENCE); i++) {
        bl_curve curve = HEADS[i % BL_LENGTH(HEADS)];
        double value = analysis.curves[curve][i / BL_LENGTH(HEADS) * REFERENCE_STEP];
        if (curve == BL_CURVE_PITCH) {
            assert_near(value, 69 + 12 * REFERENCE[i], 0.02);
        } else {
            double given = curve == BL_CURVE_DOWNBEAT ? 1 / (1 + expf(-REFERENCE[i - 1])) : 1;
            assert_near(value, given / (1 + expf(-REFERENCE[i])), 1e-3);
        }
    }
    bl_analysis_free(&analysis);
}

TEST(so_does_the_meter_network) {
    enum { BEATS = BL_LENGTH(METER_REFERENCE) / 2 };
    double beats[BEATS];
    for (int i = 0; i < BEATS; i++) {
        beats[i] = 0.451 * i;
    }
    bl_spectrum spectrum = spectrum_of(reference_sound());
    bl_meter_odds odds[BEATS];
    assert_true(bl_run_meter_network(&spectrum, beats, BEATS, odds));
    for (int i = 0; i < BEATS; i++) {
        assert_near(odds[i].bar, METER_REFERENCE[2 * i], 2e-3);
        assert_near(odds[i].beat, METER_REFERENCE[2 * i + 1], 2e-3);
    }
    bl_spectrum_free(&spectrum);
}

TEST(threads_change_no_bit) {
    bl_analysis one = analyse_reference(1);
    bl_analysis five = analyse_reference(5);
    for (int curve = 0; curve < BL_CURVE_COUNT; curve++) {
        assert_memory_equal(one.curves[curve], five.curves[curve], one.frame_count * sizeof(float));
    }
    assert_int_equal(one.timing.beat_count, five.timing.beat_count);
    assert_memory_equal(one.timing.beats, five.timing.beats,
                        one.timing.beat_count * sizeof(double));
    bl_analysis_free(&one);
    bl_analysis_free(&five);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_says_what_the_trainer_says),
        cmocka_unit_test(so_does_the_meter_network),
        cmocka_unit_test(threads_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
