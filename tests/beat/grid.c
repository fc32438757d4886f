#include "base/array.h"
#include "base/random.h"
#include "beat/grid/stretches.h"
#include "tests/beat/sounds.h"

#include <math.h>
#include <stdlib.h>

static sound clicks(double bpm, double first, double seconds, double rate) {
    sound made = make_silence(seconds, rate);
    add_hits(made, bpm, first, seconds - 0.1, 1000, 0.8);
    return made;
}

static bool offers(const bl_timing *timing, double bpm) {
    bool found = fabs(timing->sections[0].bpm - bpm) < 1e-9;
    for (size_t i = 0; i < timing->alternative_count; i++) {
        found = found || fabs(timing->alternatives[i].bpm - bpm) < 1e-9;
    }
    return found;
}

TEST(the_tempo_is_exact_at_every_rate_and_by_every_method) {
    const double rates[] = {8000, 11025, 32000, 44100, 48000, 96000};
    for (size_t i = 0; i < BL_LENGTH(rates) + BL_METHOD_COMPLEX; i++) {
        bl_analysis_options options = bl_default_analysis_options();
        options.method =
            i < BL_LENGTH(rates) ? options.method : (bl_method)(i + 1 - BL_LENGTH(rates));
        bl_analysis found =
            analyse_with(clicks(133, 0.5, 15, rates[i % BL_LENGTH(rates)]), options);
        assert_int_equal(found.timing.section_count, 1);
        assert_near(found.timing.sections[0].bpm, 133, 0);
        assert_beats_on(&found.timing, 133, 0.5, 14.9);
        bl_analysis_free(&found);
    }
}

TEST(any_tempo_and_offset_are_met_within_2_ms_however_quiet) {
    bl_random random = {7};
    for (int i = 0; i < 12; i++) {
        double bpm = bl_random_between(&random, 58, 205);
        double first = bl_random_between(&random, 0, 2);
        sound made = make_silence(25, 22050);
        add_hits(made, bpm, first, 24.5, bl_random_between(&random, 100, 3000), pow(0.1, i % 5));
        bl_analysis found = analyse(made);
        assert_int_equal(found.timing.section_count, 1);
        assert_beats_on(&found.timing, bpm, first, 24.5);
        assert_between(found.timing.confidence, 0.7, 1);
        bl_analysis_free(&found);
    }
}

TEST(a_fractional_tempo_is_not_rounded_away) {
    bl_analysis found = analyse(clicks(127.95, 0.3, 90, 11025));
    assert_near(found.timing.sections[0].bpm, 127.95, 1e-9);
    bl_analysis_free(&found);
}

TEST(slow_and_alternating_hits_offer_their_own_tempo) {
    bl_analysis found = analyse(clicks(50, 0.6, 9.5, 22050));
    assert_true(offers(&found.timing, 50));
    assert_int_equal(found.onset_count, 8);
    assert_beats_on(&found.timing, 50, 0.6, 9.1);
    bl_analysis_free(&found);

    sound made = make_silence(20, 22050);
    add_hits(made, 90, 0.5, 19.9, 80, 0.8);
    add_hits(made, 90, 0.5 + 1 / 3.0, 19.9, 900, 0.6);
    found = analyse(made);
    assert_true(offers(&found.timing, 180));
    bl_analysis_free(&found);
}

TEST(a_song_may_start_on_its_first_sample) {
    bl_analysis found = analyse(clicks(120, 0, 12, 44100));
    assert_near(found.timing.beats[0], 0, 0.001);
    assert_near(found.onsets[0].time, 0, 0.002);
    assert_int_equal(found.timing.places[0], 1);
    bl_analysis_free(&found);
}

TEST(with_no_accent_the_first_sound_starts_a_bar_of_four) {
    for (int bpm = 80; bpm <= 180; bpm += 20) {
        bl_analysis found = analyse(clicks(bpm, bpm % 40 ? 0.5 : 0, 60, 11025));
        assert_int_equal(found.timing.sections[0].meter, 4);
        assert_near(bl_timing_time_of(&found.timing, (bl_bar_beat){1, 1}), bpm % 40 ? 0.5 : 0,
                    0.002);
        bl_analysis_free(&found);
    }
}

TEST(bars_start_on_the_accent_and_not_on_the_pickup) {
    for (int meter = 3; meter <= 7; meter += 1 + (meter == 5)) {
        sound made = make_silence(24, 22050);
        add_hits(made, 120, 0.5, 23.9, 1000, 0.3);
        add_hits(made, 120.0 / meter, 1, 23.9, 70, 0.6);
        bl_analysis found = analyse(made);
        assert_int_equal(found.timing.section_count, 1);
        assert_int_equal(found.timing.sections[0].meter, meter);
        assert_near(bl_timing_time_of(&found.timing, (bl_bar_beat){1, 1}), 1, 0.002);
        bl_analysis_free(&found);
    }
}

TEST(each_tempo_gets_a_section_from_the_beat_where_it_starts) {
    const double tempos[][3] = {{120, 150, 120}, {128, 132, 100}, {90, 120, 160}};
    for (size_t song = 0; song < BL_LENGTH(tempos); song++) {
        double starts[4] = {0.5};
        sound made = make_silence(56, 11025);
        for (int i = 0; i < 3; i++) {
            starts[i + 1] = starts[i] + 32 * 60 / tempos[song][i];
            add_hits(made, tempos[song][i], starts[i], starts[i + 1] - 0.1, 1000, 0.8);
        }
        bl_analysis found = analyse(made);
        assert_int_equal(found.timing.section_count, 3);
        for (int i = 0; i < 3; i++) {
            assert_near(found.timing.sections[i].bpm, tempos[song][i], 0);
            assert_near(fmax(0.5, found.timing.sections[i].time), starts[i], 0.002);
            assert_beats_on(&found.timing, tempos[song][i], starts[i], starts[i + 1] - 0.1);
        }
        bl_analysis_free(&found);
    }
}

TEST(a_long_closing_silence_does_not_hide_a_change_of_tempo) {
    sound made = make_silence(150, 11025);
    add_hits(made, 110, 0.5, 17.8, 1000, 0.8);
    add_hits(made, 140, 0.5 + 32 * 60 / 110.0, 32, 1000, 0.8);
    bl_analysis found = analyse(made);
    assert_false(found.timing.follows);
    assert_int_equal(found.timing.section_count, 2);
    assert_near(found.timing.sections[1].bpm, 140, 0);
    bl_analysis_free(&found);
}

TEST(the_grid_goes_on_through_a_break_and_doubts_it) {
    sound made = make_silence(60, 11025);
    add_hits(made, 128, 0.25, 20, 700, 0.8);
    add_hits(made, 128, 0.25 + 80 * 60 / 128.0, 59.9, 700, 0.8);
    bl_analysis found = analyse(made);
    assert_int_equal(found.timing.section_count, 1);
    assert_beats_on(&found.timing, 128, 0.25, 59.9);
    assert_true(found.timing.doubt_count > 0);
    for (size_t i = 0; i < found.timing.doubt_count; i++) {
        assert_between(found.timing.doubts[i].start, 18, 38);
    }
    bl_analysis_free(&found);
}

TEST(free_playing_gets_a_grid_that_follows_it) {
    double times[60] = {0.4};
    sound made = make_silence(32, 22050);
    for (size_t i = 1; i < BL_LENGTH(times); i++) {
        times[i] = times[i - 1] + 0.5 + 0.07 * sin((double)i / 5);
        add_hit(made, times[i], 800, 0.5);
    }
    bl_analysis found = analyse(made);
    assert_true(found.timing.follows);
    for (size_t i = 1; i < BL_LENGTH(times); i++) {
        assert_beats_on(&found.timing, 1, times[i], times[i] + 1);
    }
    bl_analysis_free(&found);
}

TEST(players_who_wander_about_a_metronome_get_its_tempo) {
    for (int song = 0; song < 6; song++) {
        sound made = make_silence(120, 11025);
        for (int i = 1; i < 298; i++) {
            add_hit(made, i * 0.4 + 0.02 * sin(i / 3.1 + song) + 0.02 * sin(i / 7.3), 800, 0.5);
        }
        bl_analysis found = analyse(made);
        assert_false(found.timing.follows);
        assert_int_equal(found.timing.section_count, 1);
        assert_near(found.timing.sections[0].bpm, 150, song ? 0.02 : 0);
        bl_analysis_free(&found);
    }
}

/// Whether one tempo is planned for 28 fairly sure beats and then others, all a sixth of a beat on.
static bool goes_on_through_a_slip(size_t count) {
    double beats[300];
    float heights[150 * BL_FRAME_RATE];
    for (size_t frame = 0; frame < BL_LENGTH(heights); frame++) {
        heights[frame] = frame < 12 * BL_FRAME_RATE ? 0.75F : 0.9F;
    }
    for (size_t i = 0; i < count; i++) {
        beats[i] = 0.42 * (double)i + (i < 28 ? 0.5 : 0.57);
    }
    bl_evidence evidence = {.beat = {heights, BL_LENGTH(heights), BL_FRAME_RATE}};
    bl_tempo_plan plan;
    assert_true(bl_plan_tempo(&evidence, beats, count, &plan));
    free(plan.stretches);
    return !plan.free && plan.count == 1;
}

TEST(a_slip_is_taken_for_a_cross_rhythm_only_beside_a_machine) {
    assert_false(goes_on_through_a_slip(78));
    assert_true(goes_on_through_a_slip(300));
}

TEST(noise_a_drone_and_scattered_hits_have_no_steady_beat) {
    bl_random random = {3};
    for (int kind = 0; kind < 3; kind++) {
        sound made = make_silence(20, 22050);
        add_noise(made, kind == 0 ? 0.3 : 0, 1);
        for (size_t i = 0; kind == 1 && i < made.count; i++) {
            made.samples[i] = (float)sin((double)i * 0.1);
        }
        double time = 0;
        while (kind == 2 && time < 20) {
            time += 0.06 - 0.4 * log(bl_random_between(&random, 1e-3, 1));
            add_hit(made, time, 900, 0.5);
        }
        bl_analysis found = analyse(made);
        assert_int_equal(found.timing.beat_count, 0);
        bl_analysis_free(&found);
    }
}

TEST(the_author_overrides_the_tempo_the_offset_or_both) {
    const struct {
        double bpm, offset, expected_bpm, expected_beat;
    } cases[] = {{240, NAN, 240, 0.55}, {0, 0.32, 120, 0.32}, {100, 1.234, 100, 1.234}};
    for (size_t i = 0; i < BL_LENGTH(cases); i++) {
        bl_analysis_options options = bl_default_analysis_options();
        options.bpm = cases[i].bpm;
        options.offset = cases[i].offset;
        bl_analysis found = analyse_with(clicks(120, 0.3, 12, 22050), options);
        assert_near(found.timing.sections[0].bpm, cases[i].expected_bpm, 0);
        assert_beats_on(&found.timing, cases[i].expected_bpm, cases[i].expected_beat, 11);
        assert_true(offers(&found.timing, 120));
        assert_true(cases[i].bpm != 100 || found.timing.confidence < 0.3);
        bl_analysis_free(&found);
    }
}

TEST(the_shortest_sounds_are_analysed_and_silence_is_refused) {
    for (size_t count = 1; count < 40000; count = count * 5 + 2) {
        for (bl_method method = 0; method <= BL_METHOD_COMPLEX; method++) {
            bl_audio audio = {
                BL_NEW(float, count), count, 22050, {.duration = (double)count / 22050}};
            bl_analysis_options options = bl_default_analysis_options();
            options.method = method;
            options.bpm = method % 2 ? 0 : 30;
            bl_analysis found;
            bl_error error;
            assert_false(bl_analyse(&audio, &options, &found, &error));
            assert_contains(error.message, "silent");
            add_noise((sound){audio.samples, count, audio.rate}, 0.5, count);
            assert_succeeds(bl_analyse(&audio, &options, &found, &error), error);
            assert_int_equal(found.timing.beat_count > 0, options.bpm > 0);
            bl_analysis_free(&found);
            free(audio.samples);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tempo_is_exact_at_every_rate_and_by_every_method),
        cmocka_unit_test(any_tempo_and_offset_are_met_within_2_ms_however_quiet),
        cmocka_unit_test(a_fractional_tempo_is_not_rounded_away),
        cmocka_unit_test(slow_and_alternating_hits_offer_their_own_tempo),
        cmocka_unit_test(a_song_may_start_on_its_first_sample),
        cmocka_unit_test(with_no_accent_the_first_sound_starts_a_bar_of_four),
        cmocka_unit_test(bars_start_on_the_accent_and_not_on_the_pickup),
        cmocka_unit_test(each_tempo_gets_a_section_from_the_beat_where_it_starts),
        cmocka_unit_test(a_long_closing_silence_does_not_hide_a_change_of_tempo),
        cmocka_unit_test(the_grid_goes_on_through_a_break_and_doubts_it),
        cmocka_unit_test(free_playing_gets_a_grid_that_follows_it),
        cmocka_unit_test(players_who_wander_about_a_metronome_get_its_tempo),
        cmocka_unit_test(a_slip_is_taken_for_a_cross_rhythm_only_beside_a_machine),
        cmocka_unit_test(noise_a_drone_and_scattered_hits_have_no_steady_beat),
        cmocka_unit_test(the_author_overrides_the_tempo_the_offset_or_both),
        cmocka_unit_test(the_shortest_sounds_are_analysed_and_silence_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
