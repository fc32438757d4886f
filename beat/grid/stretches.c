// Each tracked beat is given to one lattice, or to none, at the least cost in misfit and changes.
#include "beat/grid/stretches.h"

#include "base/array.h"
#include "base/numbers.h"
#include "beat/grid/lattice.h"

#include <stdlib.h>

/// In sure beats that fit no lattice, like the cost of a change.
static const double LOOSE_COST = 0.17;
/// A tempo that returns in step has gone on through a passage whose beats weigh less than this.
static const double BRIDGED_WEIGHT = 0.75;
static const double CROSS_RHYTHM_WEIGHT = 0.82;
/// A song is freely played if more than this share of its beats' weight is loose,
static const double MOST_LOOSE_SHARE = 0.15;
/// or if it takes several stretches and they fit less tightly than a machine plays.
static const double MACHINE_MISFIT = 0.05;

typedef struct {
    double tolerance; ///< Seconds from a lattice at which a beat is clearly off it.
    double change_cost;
} strictness;

static const strictness STEADY = {0.03, 4};
/// For players who wander about a metronome. Any one passage of theirs fits some other tempo
/// better, and only a long song tells them from free players.
static const strictness METRONOME = {0.065, 12};
enum { LEAST_METRONOME_BEATS = 128, LEAST_MACHINE_BEATS = 64 };
static const size_t LOOSE = SIZE_MAX;

typedef struct {
    size_t lattice; ///< Or LOOSE.
    size_t first, end;
} pulse_run;

typedef struct {
    bl_pulse *pulses;
    size_t pulse_count;
    bl_lattice *lattices;
    size_t lattice_count;
    pulse_run *runs;
    size_t run_count;
    double change_cost;
} assignment;

typedef struct {
    double cost;
    size_t since;
} open_run;

/// For each pulse, the last run of the cheapest assignment that ends there.
static void find_last_runs(const assignment *work, open_run *open, pulse_run *last_runs) {
    double least = 0;
    for (size_t i = 0; i < work->pulse_count; i++) {
        bl_pulse pulse = work->pulses[i];
        open_run fresh = {least + work->change_cost, i};
        least = INFINITY;
        for (size_t k = 0; k <= work->lattice_count; k++) {
            bool loose = k == work->lattice_count;
            open[k] = fresh.cost < open[k].cost ? fresh : open[k];
            open[k].cost += pulse.weight *
                            (loose ? LOOSE_COST : bl_lattice_misfit(work->lattices[k], pulse.time));
            if (open[k].cost < least) {
                least = open[k].cost;
                last_runs[i] = (pulse_run){loose ? LOOSE : k, open[k].since, i + 1};
            }
        }
    }
}

static bool assign_pulses(assignment *work) {
    open_run *open = BL_NEW(open_run, work->lattice_count + 1);
    work->runs = BL_NEW(pulse_run, work->pulse_count);
    if (open && work->runs) {
        find_last_runs(work, open, work->runs);
        // The chosen runs gather at the array's end, behind the entries still to be read.
        size_t top = work->pulse_count;
        for (size_t end = top; end > 0; end = work->runs[top].first) {
            work->runs[--top] = work->runs[end - 1];
        }
        for (; top < work->pulse_count; top++) {
            work->runs[work->run_count++] = work->runs[top];
        }
    }
    free(open);
    return open && work->runs;
}

static double weight_of(const assignment *work, size_t first, size_t end) {
    double sum = 0;
    for (size_t i = first; i < end; i++) {
        sum += work->pulses[i].weight;
    }
    return sum;
}

static double misfit_of(const assignment *work, size_t lattice, pulse_run run) {
    double sum = 0;
    for (size_t i = run.first; i < run.end; i++) {
        sum += work->pulses[i].weight *
               bl_lattice_misfit(work->lattices[lattice], work->pulses[i].time);
    }
    return sum;
}

static bool resumes(const assignment *work, pulse_run earlier, pulse_run later) {
    if (earlier.lattice == LOOSE || later.lattice == LOOSE) {
        return false;
    }
    double between = weight_of(work, earlier.end, later.first);
    return between <= BRIDGED_WEIGHT * (double)(later.first - earlier.end) &&
           (earlier.lattice == later.lattice ||
            misfit_of(work, earlier.lattice, later) <
                LOOSE_COST / 2 * weight_of(work, later.first, later.end));
}

/// Breaks and cross-rhythms lead the tracker astray for a while; the song's tempo goes on.
static void bridge_breaks(assignment *work) {
    enum { MOST_BRIDGED_RUNS = 4 };
    size_t kept = 0;
    for (size_t i = 0; i < work->run_count; i++) {
        pulse_run run = work->runs[i];
        for (size_t back = BL_MIN(kept, MOST_BRIDGED_RUNS + 1); back > 0; back--) {
            if (resumes(work, work->runs[kept - back], run)) {
                kept -= back;
                run = (pulse_run){work->runs[kept].lattice, work->runs[kept].first, run.end};
                break;
            }
        }
        work->runs[kept++] = run;
    }
    work->run_count = kept;
}

/// The mean distance of a run's pulses from the times origin + k * step.
static double distance_from(const assignment *work, pulse_run run, double origin, double step) {
    double sum = 0;
    for (size_t i = run.first; i < run.end; i++) {
        sum += work->pulses[i].weight * fabs(remainder(work->pulses[i].time - origin, step));
    }
    return sum / weight_of(work, run.first, run.end);
}

/// Whether a run is an unsure cross-rhythm of a lattice: on its sixteenths or on its triplets.
static bool crosses(const assignment *work, pulse_run run, bl_lattice lattice) {
    double triplet = 2 * lattice.unit / 3;
    double distance = fmin(distance_from(work, run, lattice.origin, lattice.unit / 2),
                           fmin(distance_from(work, run, lattice.origin, triplet),
                                distance_from(work, run, lattice.origin + lattice.unit, triplet)));
    return distance < 0.012 && weight_of(work, run.first, run.end) <
                                   CROSS_RHYTHM_WEIGHT * (double)(run.end - run.first);
}

/// Whether a run only lags or leads a lattice, as soft attacks seem to.
static bool shadows(const assignment *work, pulse_run run, bl_lattice lattice) {
    return distance_from(work, run, lattice.origin, lattice.unit) < fmin(0.045, lattice.unit / 7);
}

/// Gives to the heaviest run's lattice the runs that only seem to have a tempo of their own. That
/// takes a machine: people really do slip, and may land on a sixteenth or a triplet by chance.
static void absorb_lookalikes(assignment *work) {
    size_t heaviest = 0;
    double most = 0;
    for (size_t i = 0; i < work->run_count; i++) {
        double weight = weight_of(work, work->runs[i].first, work->runs[i].end);
        if (work->runs[i].lattice != LOOSE && weight > most) {
            most = weight;
            heaviest = i;
        }
    }
    size_t lattice = work->runs[heaviest].lattice;
    if (lattice == LOOSE) {
        return;
    }
    bool by_machine = most > weight_of(work, 0, work->pulse_count) / 3 &&
                      misfit_of(work, lattice, work->runs[heaviest]) < 2 * MACHINE_MISFIT * most &&
                      work->runs[heaviest].end - work->runs[heaviest].first >= LEAST_MACHINE_BEATS;
    for (size_t i = 0; by_machine && i < work->run_count; i++) {
        pulse_run *run = &work->runs[i];
        if (crosses(work, *run, work->lattices[lattice]) ||
            shadows(work, *run, work->lattices[lattice])) {
            run->lattice = lattice;
        }
    }
}

/// The beat is the number of units that the tracker mostly stepped, at the strongest phase.
static bl_stretch stretch_of(const assignment *work, pulse_run run, bl_series beat) {
    enum { MOST_UNITS = 8 };
    const bl_pulse *pulses = work->pulses + run.first;
    size_t count = run.end - run.first;
    bl_lattice lattice = bl_refit_lattice(work->lattices[run.lattice], pulses, count);
    double votes[MOST_UNITS + 1] = {0};
    int units = 2;
    for (size_t i = 1; i < count; i++) {
        double step = (pulses[i].time - pulses[i - 1].time) / lattice.unit;
        int whole = (int)bl_clamp(round(step), 1, MOST_UNITS);
        votes[whole] += fabs(step - whole) < 0.15 ? whole * pulses[i].weight : 0;
        units = votes[whole] > votes[units] ? whole : units;
    }
    bl_stretch stretch = {0, units * lattice.unit, pulses[0].time, pulses[count - 1].time};
    double strongest = -1;
    for (int phase = 0; phase < units; phase++) {
        bl_stretch shifted = stretch;
        shifted.origin = lattice.origin + phase * lattice.unit;
        shifted.origin = bl_nearest_beat(shifted, stretch.start);
        double strength = 0;
        for (int k = 0; k * stretch.period <= stretch.end - shifted.origin; k++) {
            strength += bl_series_at(beat, shifted.origin + k * stretch.period);
        }
        if (strength > strongest) {
            strongest = strength;
            stretch = shifted;
        }
    }
    return stretch;
}

static bool write_plan(const assignment *work, bl_series beat, bl_tempo_plan *plan) {
    double loose = 0;
    double misfit = 0;
    for (size_t i = 0; i < work->run_count; i++) {
        pulse_run run = work->runs[i];
        if (run.lattice == LOOSE) {
            loose += weight_of(work, run.first, run.end);
            continue;
        }
        misfit += misfit_of(work, run.lattice, run);
        if (!BL_APPEND(plan->stretches, plan->count, stretch_of(work, run, beat))) {
            return false;
        }
    }
    double total = weight_of(work, 0, work->pulse_count);
    plan->free = plan->count == 0 || loose > MOST_LOOSE_SHARE * total ||
                 (plan->count > 1 && misfit > MACHINE_MISFIT * total);
    return true;
}

static bool plan_within(const bl_evidence *evidence, bl_pulse *pulses, size_t count,
                        strictness rule, bl_tempo_plan *plan) {
    assignment work = {.pulses = pulses, .pulse_count = count, .change_cost = rule.change_cost};
    bool planned =
        bl_propose_lattices(pulses, count, rule.tolerance, &work.lattices, &work.lattice_count) &&
        assign_pulses(&work);
    if (planned) {
        absorb_lookalikes(&work);
        bridge_breaks(&work);
        planned = write_plan(&work, evidence->beat, plan);
    }
    free(work.lattices);
    free(work.runs);
    return planned;
}

bool bl_plan_tempo(const bl_evidence *evidence, const double *beats, size_t count,
                   bl_tempo_plan *plan) {
    *plan = (bl_tempo_plan){0};
    bl_pulse *pulses = BL_NEW(bl_pulse, count);
    for (size_t i = 0; pulses && i < count; i++) {
        pulses[i] = (bl_pulse){beats[i], bl_series_at(evidence->beat, beats[i]) + 1e-6};
    }
    bool planned = pulses && plan_within(evidence, pulses, count, STEADY, plan);
    if (planned && plan->free && count >= LEAST_METRONOME_BEATS) {
        plan->count = 0;
        planned = plan_within(evidence, pulses, count, METRONOME, plan);
        plan->free = plan->free || plan->count > 1;
    }
    free(pulses);
    return planned;
}
