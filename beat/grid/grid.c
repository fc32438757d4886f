#include "beat/grid/grid.h"

#include "base/array.h"
#include "base/error.h"
#include "base/numbers.h"
#include "beat/grid/bars.h"
#include "beat/grid/confidence.h"
#include "beat/grid/readings.h"
#include "beat/grid/stretches.h"
#include "beat/onset/attack.h"
#include "beatline/analysis.h"

#include <stdlib.h>

enum { LEAST_BEATS = 4 };
/// Under this mean height of the beat curve on the best beats, there is no steady beat.
static const double LEAST_SUPPORT = 0.18;
/// What it costs a second to be an octave from the author's tempo.
static const double GUIDED_OCTAVE_COST = 20;

/// How well a stretch's beats from `start` up to `end` are borne out, by the curve and by attacks.
static double fit_between(const bl_evidence *evidence, bl_stretch stretch, double start,
                          double end) {
    const double reach = 0.01;
    double first = bl_nearest_beat(stretch, start + stretch.period / 2 - reach);
    double fit = 0;
    for (int k = 0; first + k * stretch.period < end - reach; k++) {
        double time = first + k * stretch.period;
        double loudest = bl_series_peak(evidence->attacks, time, stretch.period) + 1e-30;
        fit += bl_series_at(evidence->beat, time) +
               bl_series_peak(evidence->attacks, time, reach) / loudest - 1;
    }
    return fit;
}

/// The beat on which `later` takes over: where the two grids meet, if they do near the change.
static double handover(const bl_evidence *evidence, bl_stretch earlier, bl_stretch later) {
    const double meeting_tolerance = 0.02;
    const double reach = 8 * later.period;
    double start =
        bl_nearest_beat(later, fmax(earlier.start + 2 * earlier.period, earlier.end - reach));
    double end = fmin(later.end, fmin(later.start, earlier.end + 4 * reach) + reach);
    double best = bl_nearest_beat(later, later.start);
    double best_fit = -INFINITY;
    for (int k = 0; start + k * later.period < end; k++) {
        double time = start + k * later.period;
        double apart = fabs(bl_nearest_beat(earlier, time) - time) / meeting_tolerance;
        if (apart > 1) {
            continue;
        }
        // A beat after they meet the grids still fit equally, but leave an odd beat between them.
        double fit = fit_between(evidence, earlier, start, time) +
                     fit_between(evidence, later, time, end) - apart / 2;
        if (fit > best_fit) {
            best_fit = fit;
            best = time;
        }
    }
    return best;
}

/// The time of a stretch's first beat in the song.
static double opening_beat(bl_stretch stretch) {
    double time = bl_nearest_beat(stretch, 0);
    return time < -0.002 ? time + stretch.period : fmax(time, 0);
}

static bool lay_stretches(const bl_evidence *evidence, bl_stretch *stretches, size_t count,
                          double known_bpm, bl_timing *timing, bl_error *error) {
    bl_tempo_section *sections = BL_NEW(bl_tempo_section, count);
    size_t laid = 0;
    for (size_t i = 0; sections && i < count; i++) {
        double bpm = bl_sharpen_stretch(&stretches[i], evidence->attacks, known_bpm);
        double time =
            i ? handover(evidence, stretches[i - 1], stretches[i]) : opening_beat(stretches[0]);
        if (i == 0 || time > sections[laid - 1].time + 0.1) {
            sections[laid++] = (bl_tempo_section){bl_round_to(time, 1e3), bpm, 4, 1};
        }
    }
    bool done = sections
                    ? bl_timing_from_sections(sections, laid, evidence->duration, timing, error)
                    : bl_fail_memory(error);
    free(sections);
    return done;
}

/// Unsure beats go towards the middle of their neighbours, and all onto any clear attack.
static bool follow_beats(const bl_evidence *evidence, double *beats, size_t count,
                         bl_timing *timing, bl_error *error) {
    for (size_t i = 0; i < count; i++) {
        double sureness = fmin(1, 2 * bl_series_at(evidence->beat, beats[i]));
        if (sureness <= 0.5 && i > 0 && i + 1 < count) {
            double middle = (beats[i - 1] + beats[i + 1]) / 2;
            beats[i] += bl_clamp(middle - beats[i], -0.03, 0.03) * (1 - sureness);
        }
        beats[i] = bl_round_to(fmax(0, bl_snap_to_attack(evidence->attacks, beats[i], 0.02)), 1e3);
    }
    return bl_timing_from_beats(beats, NULL, count, timing, error);
}

typedef struct {
    const double *times;
    size_t count;
} beat_run;

/// The beats that the tracker carries on through opening and closing silence say nothing of tempo.
static beat_run sounding_beats(const bl_evidence *evidence, const double *beats, size_t count) {
    while (count > 0 && !bl_within_sound(evidence, beats[count - 1])) {
        count--;
    }
    for (; count > 0 && !bl_within_sound(evidence, beats[0]); count--) {
        beats++;
    }
    return (beat_run){beats, count};
}

static bool plan_from(const bl_evidence *evidence, beat_run beats, bl_tempo_plan *plan,
                      bl_error *error) {
    double *cleaned = bl_duplicate(beats.times, beats.count, sizeof *cleaned);
    bool planned = cleaned && bl_clean_beats(cleaned, &beats.count, error) &&
                   bl_plan_tempo(evidence, cleaned, beats.count, plan);
    free(cleaned);
    return planned || bl_fail_memory(error);
}

static bool has_steady_beat(const bl_evidence *evidence, beat_run beats) {
    double support = 0;
    for (size_t i = 0; i < beats.count; i++) {
        support += bl_series_at(evidence->beat, beats.times[i]);
    }
    return beats.count >= LEAST_BEATS && support >= LEAST_SUPPORT * (double)beats.count;
}

static bool reread_stretch(const bl_evidence *evidence, bl_stretch *stretch) {
    double first = bl_nearest_beat(*stretch, stretch->start);
    size_t count = (size_t)lround(fmax(0, stretch->end - first) / stretch->period) + 1;
    double *pulse = BL_NEW(double, count);
    for (size_t i = 0; pulse && i < count; i++) {
        pulse[i] = first + (double)i * stretch->period;
    }
    bl_reading reading;
    bool chosen = pulse && bl_choose_reading(evidence, pulse, count, &reading);
    if (chosen) {
        stretch->origin = first + reading.first * stretch->period / 2;
        stretch->period *= reading.step / 2.0;
    }
    free(pulse);
    return chosen;
}

static bool reread_beats(const bl_evidence *evidence, double **beats, size_t *count) {
    double *read = BL_NEW(double, 2 * *count);
    bl_reading reading;
    if (!read || !bl_choose_reading(evidence, *beats, *count, &reading)) {
        free(read);
        return false;
    }
    *count = bl_read_pulse(*beats, *count, reading, read);
    free(*beats);
    *beats = read;
    return true;
}

/// Takes a second opinion on which pulse is the beat. Several stretches are left alone: judged one
/// by one, those of one tempo could land octaves apart.
static bool reread(const bl_evidence *evidence, bl_tempo_plan *plan, double **beats, size_t *count,
                   bl_error *error) {
    if (!plan->free && plan->count > 1) {
        return true;
    }
    return (plan->free ? reread_beats(evidence, beats, count)
                       : reread_stretch(evidence, plan->stretches)) ||
           bl_fail_memory(error);
}

static bool hear_grid(const bl_evidence *evidence, bool tempo_given, bl_timing *timing,
                      bl_error *error) {
    double *beats = NULL;
    size_t count = 0;
    bl_tempo_plan plan = {0};
    bool heard = bl_track_beats(evidence, &beats, &count) || bl_fail_memory(error);
    beat_run sounding = sounding_beats(evidence, beats, count);
    if (heard && has_steady_beat(evidence, sounding)) {
        heard = plan_from(evidence, sounding, &plan, error) &&
                (tempo_given || reread(evidence, &plan, &beats, &count, error)) &&
                (plan.free ? follow_beats(evidence, beats, count, timing, error)
                           : lay_stretches(evidence, plan.stretches, plan.count, 0, timing, error));
    }
    free(beats);
    free(plan.stretches);
    return heard;
}

/// One section at the author's tempo; but if that fits free playing badly, it guides the tracker.
static bool impose_bpm(const bl_evidence *evidence, double bpm, bool may_follow, bl_timing *timing,
                       bl_error *error) {
    bl_stretch stretch = bl_stretch_at(evidence, bpm);
    bl_timing_free(timing);
    if (!lay_stretches(evidence, &stretch, 1, bpm, timing, error)) {
        return false;
    }
    bl_evidence guided = *evidence;
    guided.expected_bpm = bpm;
    guided.octave_cost = GUIDED_OCTAVE_COST;
    bl_timing following = {0};
    if (may_follow && !hear_grid(&guided, true, &following, error)) {
        return false;
    }
    if (following.follows &&
        bl_grid_support(evidence, timing) < 0.6 * bl_grid_support(evidence, &following)) {
        bl_timing_free(timing);
        *timing = following;
    } else {
        bl_timing_free(&following);
    }
    return true;
}

/// Moves the whole grid by the least that puts a beat on `offset`.
static bool impose_offset(const bl_evidence *evidence, double offset, bl_timing *timing,
                          bl_error *error) {
    double shift = offset - bl_timing_time_at(timing, round(bl_timing_beat_at(timing, offset)));
    bl_timing old = *timing;
    for (size_t i = 0; i < old.section_count; i++) {
        old.sections[i].time += shift;
    }
    for (size_t i = 0; i < old.beat_count; i++) {
        old.beats[i] += shift;
    }
    size_t early = old.beats[0] < 0;
    bool moved = old.follows ? bl_timing_from_beats(old.beats + early, NULL, old.beat_count - early,
                                                    timing, error)
                             : bl_timing_from_sections(old.sections, old.section_count,
                                                       evidence->duration, timing, error);
    bl_timing_free(&old);
    return moved;
}

/// Offers the tempo that was heard, if the author's is not that or one of its alternatives.
static void offer_heard_tempo(bl_timing *timing, bl_tempo_section heard) {
    double octaves = log2(heard.bpm / bl_timing_main_section(timing)->bpm);
    if (heard.bpm > 0 && !timing->follows && fabs(remainder(octaves, 1)) > 1e-4) {
        for (size_t i = timing->alternative_count++; i > 0; i--) {
            timing->alternatives[i] = timing->alternatives[i - 1];
        }
        timing->alternatives[0] = (bl_alternative){BL_OTHER_TEMPO, heard.bpm, heard.time};
    }
}

bool bl_find_grid(const bl_evidence *evidence, double bpm, double offset, bl_timing *timing,
                  bl_error *error) {
    *timing = (bl_timing){0};
    if (!hear_grid(evidence, false, timing, error)) {
        return false;
    }
    bl_tempo_section heard =
        timing->beat_count ? *bl_timing_main_section(timing) : (bl_tempo_section){0};
    if (bpm > 0 && !impose_bpm(evidence, bpm, timing->follows && isnan(offset), timing, error)) {
        return false;
    }
    if (timing->beat_count == 0) {
        return true;
    }
    if ((!isnan(offset) && !impose_offset(evidence, offset, timing, error)) ||
        !bl_place_bars(evidence, timing, error)) {
        return false;
    }
    if (!bl_appraise_grid(evidence, timing)) {
        return bl_fail_memory(error);
    }
    if (bpm > 0) {
        offer_heard_tempo(timing, heard);
    }
    return true;
}
