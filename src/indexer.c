#include "indexer.h"

enum {
    FEWEST_BUCKETS = 256,
    MOST_BUCKETS = (1 << 29) - 4, /* leaves a key two bits below its bucket */
    FEWEST_BUCKETS_PER_KNOT = 4,
    KNOTS_IN_GPU_CACHE = 2048,
    FEWEST_ZONES = 64,
    USUAL_ZONES = 1024, /* for at least twice as many knots */
    MOST_ZONES = 65536,
    CROWDED_BUCKETS = 3,                   /* a sample that spans fewer is crowded */
    TOLERABLE_CROWDS = FERRY_SAMPLES / 16, /* with more crowded samples, the knots get zones */
    LINEAR = 0,
    RULER_KINDS = 4 /* the others are logarithmic: about 0, the first knot and the last */
};

typedef struct spread {
    const double *ends;
    double low, high; /* of the finite ones */
} spread;

/* Costs are in bisection steps. On a device the launches that build an index dwarf a small table's own cost, and a step
 * costs half as much while the knots fit in the first cache. */
int ferry_index_pays(int device, int64_t knots, int64_t queries)
{
    const int64_t fixed_cost = device == FERRY_HOST ? 1500 : knots <= KNOTS_IN_GPU_CACHE ? 40000000 : 20000000;
    const int64_t cost_per_knot = device == FERRY_HOST ? 28 : 10;
    return knots > 0 && knots <= FERRY_MOST_INDEXED_KNOTS &&
           queries * (ferry_bit_length(knots) + 1) > fixed_cost + cost_per_knot * knots;
}

static spread spread_of(const double *ends)
{
    spread s = {ends, DBL_MAX, -DBL_MAX};
    for (int i = 0; i < 2 * FERRY_SAMPLES; i++) {
        s.low = ends[i] < s.low && ends[i] >= -DBL_MAX ? ends[i] : s.low;
        s.high = ends[i] > s.high && ends[i] <= DBL_MAX ? ends[i] : s.high;
    }
    if (s.low > s.high)
        s.low = s.high = 0;
    return s;
}

static ferry_ruler logarithmic_ruler(const spread *s, double origin, double from, double to, uint32_t keys)
{
    /* The ruler turns linear inside the sample nearest the origin, or where t would overflow. */
    const double farthest = ferry_clamp(fmax(s->high - origin, origin - s->low), 1e-290, 1e307);
    double nearest = farthest;
    for (int i = 0; i < 2 * FERRY_SAMPLES; i++)
        if (s->ends[i] != origin && fabs(s->ends[i] - origin) < nearest)
            nearest = fabs(s->ends[i] - origin);
    const double scale = 1 / fmax(nearest, fmax(farthest * 1e-300, 1e-300));
    const double low = ferry_clamp(from - origin, -farthest, farthest) * scale;
    const double high = ferry_clamp(to - origin, -farthest, farthest) * scale;
    const double slack = fmin(1, (high - low) / fmax(fabs(low), fabs(high))) / 8;
    return ferry_logarithmic_ruler(origin, scale, low - (fabs(low) + 1) * slack, high + (fabs(high) + 1) * slack, 0,
                                   keys);
}

/* Between those two knots, its keys run from 0 to at most `keys`. */
static ferry_ruler ruler_of_kind(const spread *s, int kind, double from, double to, uint32_t keys, uint32_t margin)
{
    const double origins[RULER_KINDS] = {0, 0, s->low, s->high};
    return kind == LINEAR ? ferry_linear_ruler(from, to, 0, keys, margin)
                          : logarithmic_ruler(s, origins[kind], from, to, keys);
}

static int count_crowds(const spread *s, const ferry_ruler *ruler, uint32_t low_bits)
{
    int crowds = 0;
    for (const double *ends = s->ends; ends < s->ends + 2 * FERRY_SAMPLES; ends += 2) {
        const uint32_t buckets = (ferry_measure(ruler, ends[1]) - ferry_measure(ruler, ends[0])) >> low_bits;
        crowds += ends[0] < ends[1] && buckets < CROWDED_BUCKETS;
    }
    return crowds;
}

/* From the first sample on, or from the last one back: how far one zone can reach and still spread its knots, given
 * their share of the keys. Returns that knot. */
static double reach_of_end_zone(const spread *s, const ferry_ruler *ruler, double buckets, int from_last)
{
    const double *ends = s->ends + (from_last ? 2 * FERRY_SAMPLES - 1 : 0);
    const int64_t step = from_last ? -1 : 1;
    double narrowest = INFINITY;
    int64_t even = 0;
    for (; even < FERRY_SAMPLES / 2; even++) {
        const double start = ferry_measure(ruler, ends[0]), near = ferry_measure(ruler, ends[2 * even * step]),
                     far = ferry_measure(ruler, ends[(2 * even + 1) * step]);
        narrowest = fmin(narrowest, fabs(far - near));
        if (!(narrowest * buckets * (double)(even + 1) / FERRY_SAMPLES > 2 * CROWDED_BUCKETS * fabs(far - start)))
            break;
    }
    /* A cluster may lie between the last even samples. */
    return ferry_clamp(ends[2 * ferry_max(even - 2, 0) * step], s->low, s->high);
}

ferry_index_design ferry_design_index(const ferry_knots *knots, const ferry_samples *samples, int64_t queries,
                                      int most_buckets_per_knot)
{
    const spread s = spread_of(samples->ends);

    /* The top key has a bucket of its own, and the entry after that one closes its span. */
    const int64_t buckets_per_knot =
        ferry_max(FEWEST_BUCKETS_PER_KNOT, ferry_min(queries / knots->count / 4, most_buckets_per_knot));
    const int64_t buckets = ferry_max(FEWEST_BUCKETS, ferry_min(knots->count * buckets_per_knot, MOST_BUCKETS));
    const uint32_t low_bits = (uint32_t)(31 - ferry_bit_length(buckets + 2)), keys = (uint32_t)buckets << low_bits;
    ferry_index_design design = {{*knots, {.low_bits = low_bits}, keys / (uint32_t)knots->count, 0}, buckets + 2, 0, 0};

    int best = LINEAR, fewest = FERRY_SAMPLES + 1;
    for (int kind = LINEAR; kind < RULER_KINDS && fewest > 1 && (kind == LINEAR || s.low < s.high); kind++) {
        const ferry_ruler ruler = ruler_of_kind(&s, kind, s.low, s.high, keys, UINT32_C(3) << (low_bits - 1));
        const int crowds = count_crowds(&s, &ruler, low_bits);
        if (crowds < fewest) {
            best = kind;
            fewest = crowds;
            design.job.index.ruler = ruler;
        }
    }
    if (fewest > TOLERABLE_CROWDS) {
        const int64_t fewest_zones = ferry_max(FEWEST_ZONES, ferry_min(knots->count / 2, USUAL_ZONES));
        design.zones = ferry_max(fewest_zones, ferry_min(knots->count / 4, MOST_ZONES));
        design.job.is_logarithmic = best != LINEAR;
        /* Where the ends are even, each is one zone, whose ruler then stays in the first cache. */
        const double from = reach_of_end_zone(&s, &design.job.index.ruler, (double)buckets, 0);
        const double to = reach_of_end_zone(&s, &design.job.index.ruler, (double)buckets, 1);
        design.job.index.ruler = ruler_of_kind(&s, best, from, to, (uint32_t)design.zones - 1, 0);
    }
    design.bytes = design.zones * (int64_t)sizeof(ferry_ruler) + design.entries * (int64_t)sizeof(uint32_t);
    design.bytes = ferry_divide_up(design.bytes, 32) * 32;
    return design;
}

ferry_index_job ferry_begin_index(ferry_site *site, const ferry_index_design *design, void *memory)
{
    ferry_index_job job = design->job;
    job.index.zones = memory;
    job.index.zone_count = (uint32_t)design->zones;
    job.index.entries = (const uint32_t *)((ferry_ruler *)memory + design->zones);
    ferry_each(site, FERRY_LOOP_build_zones, design->zones, &job);
    return job;
}
