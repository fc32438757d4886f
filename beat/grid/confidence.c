#include "beat/grid/confidence.h"

#include "base/array.h"
#include "base/numbers.h"

#include <stdlib.h>

/// Seconds from a beat within which a peak of the curve counts for it.
static const double REACH = 0.035;
/// A bar is doubtful if its beats have less support than this, or less than its rivals have.
static const double LEAST_BAR_SUPPORT = 0.2;
static const double SLOWEST_ALTERNATIVE = 30;
static const double FASTEST_ALTERNATIVE = 400;

/// Mean heights of the beat curve.
typedef struct {
    double on;      ///< On the beats.
    double weakest; ///< On the weaker of each beat and the next.
    double off;     ///< Halfway between them.
    double rival;   ///< At its highest anywhere between them.
    double count;
} support;

static support support_of(const bl_evidence *evidence, const bl_timing *timing, size_t first,
                          size_t end) {
    support sum = {0};
    for (size_t i = first; i < end; i++) {
        double time = timing->beats[i];
        double next = bl_timing_time_at(timing, (double)i + 1);
        if (!bl_within_sound(evidence, time)) {
            continue;
        }
        double on = bl_series_peak(evidence->beat, time, REACH);
        sum.on += on;
        sum.weakest += fmin(on, bl_series_peak(evidence->beat, next, REACH));
        sum.off += bl_series_peak(evidence->beat, (time + next) / 2, REACH);
        sum.rival +=
            bl_series_peak(evidence->beat, (time + next) / 2, (next - time) / 2 - 2 * REACH);
        sum.count++;
    }
    double count = fmax(1, sum.count);
    return (support){sum.on / count, sum.weakest / count, sum.off / count, sum.rival / count,
                     sum.count};
}

double bl_grid_support(const bl_evidence *evidence, const bl_timing *timing) {
    return support_of(evidence, timing, 0, timing->beat_count).on;
}

static bool find_doubts(const bl_evidence *evidence, bl_timing *timing) {
    for (size_t bar = 0; bar < timing->bar_count; bar++) {
        size_t first = timing->bars[bar];
        size_t end = bar + 1 < timing->bar_count ? timing->bars[bar + 1] : timing->beat_count;
        support found = support_of(evidence, timing, first, end);
        if (found.count < 2 || found.on >= fmax(LEAST_BAR_SUPPORT, found.rival)) {
            continue;
        }
        bl_span span = {timing->beats[first],
                        fmin(evidence->duration, bl_timing_time_at(timing, (double)end))};
        bl_span *last = timing->doubt_count ? &timing->doubts[timing->doubt_count - 1] : NULL;
        if (last && last->end >= span.start - 1e-6) {
            last->end = span.end;
        } else if (!BL_APPEND(timing->doubts, timing->doubt_count, span)) {
            return false;
        }
    }
    return true;
}

static void list_alternatives(bl_timing *timing, support found) {
    const bl_tempo_section *section = bl_timing_main_section(timing);
    double bpm = section->bpm;
    double first = round(bl_timing_beat_at(timing, section->time));
    double bar_line =
        bl_timing_time_at(timing, first + (section->meter + 1 - section->place) % section->meter);
    double quickness = log2(bpm / 125) / 2;
    double between = found.off / (found.on + 1e-3);
    struct {
        double unlikeliness;
        bl_alternative alternative;
    } ranked[] = {
        {found.weakest / (found.on + 1e-3) - 1 - quickness, {BL_HALF, bpm / 2, bar_line}},
        {quickness - between, {BL_DOUBLE, bpm * 2, section->time}},
        {0.2 - between, {BL_OFF_BEAT, bpm, bl_timing_time_at(timing, first + 0.5)}},
    };
    qsort(ranked, BL_LENGTH(ranked), sizeof *ranked, bl_compare_doubles);
    for (size_t i = 0; i < BL_LENGTH(ranked); i++) {
        bl_alternative alternative = ranked[i].alternative;
        alternative.offset = bl_round_to(alternative.offset, 1e3);
        if (alternative.bpm >= SLOWEST_ALTERNATIVE && alternative.bpm <= FASTEST_ALTERNATIVE) {
            timing->alternatives[timing->alternative_count++] = alternative;
        }
    }
}

bool bl_appraise_grid(const bl_evidence *evidence, bl_timing *timing) {
    support found = support_of(evidence, timing, 0, timing->beat_count);
    // A logistic fit, on the validation songs, of whether the beats' F-measure reaches 0.8.
    double odds = -2.7 + 6.0 * found.weakest - 3.9 * found.rival;
    timing->confidence = bl_round_to(1 / (1 + exp(-odds)), 100);
    list_alternatives(timing, found);
    return find_doubts(evidence, timing);
}
