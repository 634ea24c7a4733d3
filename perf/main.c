/* Runs the lines of cases.txt, or the cases on its command line. */
#include "peers/peers.h"

#include <getopt.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: ferry-perf [OPTION]... [CASE]...\n"
    "Times each CASE, such as \"interp knots=500 type=f32\", or else each line of perf/cases.txt.\n"
    "  --cases FILE    take the cases from there, as from perf/sweep.txt\n"
    "  --only TEXT     the cases whose line holds TEXT; several may be joined by commas\n"
    "  --skip TEXT     leave out such cases\n"
    "  --device PLACE  host, or a device number (default: the host and the default device)\n"
    "  --size N        elements in the main array (default: n=N in the case, else 1 GiB on a device and 256 MiB on the "
    "host)\n"
    "  --seconds S     time to spend on each figure (default 0.1)\n"
    "  --repeat N      time each case that often, so that Ferry and its rivals take turns\n"
    "  --csv FILE      also write the figures there\n"
    "OMP_NUM_THREADS sets the host's threads.\n";

static const struct {
    const char *name;
    family *run;
    ferry_dtype default_type;
} families[] = {{"interp", time_interp, FERRY_F64},
                {"table", time_table, FERRY_F64},
                {"searchsorted", time_searchsorted, FERRY_F64},
                {"spacing", time_spacing, FERRY_F64},
                {"ulps", time_ulps, FERRY_F64},
                {"scale", time_scale, FERRY_C64},
                {"copy", time_copy, FERRY_F32},
                {"transfer", time_transfer, FERRY_F32},
                {"ragged", time_ragged, FERRY_F32},
                {"scan", time_scan, FERRY_I64}};

typedef struct options {
    const char *cases, *only, *skip;
    int places[2], place_count, repeats;
    trial defaults;
} options;

static int holds_any(const char *line, const char *texts)
{
    for (size_t length; *texts; texts += length + (texts[length] == ',')) {
        length = strcspn(texts, ",");
        if (memmem(line, strlen(line), texts, length))
            return 1;
    }
    return 0;
}

static void run_trial(trial t)
{
    size_t i = 0;
    while (strncmp(t.name, families[i].name, strlen(families[i].name)) != 0)
        if (++i == sizeof families / sizeof *families) {
            fprintf(stderr, "ferry-perf: no family of benchmarks for \"%s\"\n", t.name);
            exit(EXIT_FAILURE);
        }
    t.type = type_setting(&t, "type", families[i].default_type);
    const int64_t filling = (t.device == FERRY_HOST ? 256 << 20 : 1 << 30) / ferry_width(t.type);
    t.size = t.size ? t.size : number_setting(&t, "n", filling);
    families[i].run(&t);
    release_twins();
    if (t.ferry_seconds == 0) /* it does not apply here */
        return;
    time_ceiling(&t);
    release_twins();
    printf("%-48s %-6s %10lld %11.2f %7.1f%s\n", t.name, t.device == FERRY_HOST ? "host" : "device", (long long)t.size,
           t.ferry_seconds * 1e6, (double)t.bytes / t.ferry_seconds / 1e9, t.rivals);
    fflush(stdout);
}

static void run_case(const options *o, const char *line)
{
    if ((o->only && !holds_any(line, o->only)) || (o->skip && holds_any(line, o->skip)))
        return;
    for (int i = 0; i < o->place_count * o->repeats; i++) {
        trial t = o->defaults;
        t.name = line;
        t.device = o->places[i / o->repeats];
        run_trial(t);
    }
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static options parse(int argc, char **argv)
{
    static const struct option known[] = {{"only", 1, NULL, 'o'},  {"skip", 1, NULL, 'k'},    {"device", 1, NULL, 'd'},
                                          {"size", 1, NULL, 'n'},  {"seconds", 1, NULL, 's'}, {"csv", 1, NULL, 'c'},
                                          {"cases", 1, NULL, 'f'}, {"repeat", 1, NULL, 'r'},  {"help", 0, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    options o = {.cases = "perf/cases.txt",
                 .repeats = 1,
                 .places = {FERRY_HOST, ferry_default_device()},
                 .defaults.seconds = 0.1};
    o.place_count = o.places[1] == FERRY_HOST ? 1 : 2;
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (letter == 'o') {
            o.only = optarg;
        } else if (letter == 'f') {
            o.cases = optarg;
        } else if (letter == 'r') {
            o.repeats = (int)strtol(optarg, NULL, 10);
        } else if (letter == 'k') {
            o.skip = optarg;
        } else if (letter == 'd') {
            o.places[0] = strcmp(optarg, "host") == 0 ? FERRY_HOST : (int)strtol(optarg, NULL, 10);
            o.place_count = 1;
        } else if (letter == 'n') {
            o.defaults.size = strtoll(optarg, NULL, 10);
        } else if (letter == 's') {
            o.defaults.seconds = strtod(optarg, NULL);
        } else if (letter == 'c') {
            if (o.defaults.csv)
                fclose(o.defaults.csv);
            o.defaults.csv = open_file(optarg, "w");
            fputs("case,device,threads,size,bytes,who,us,gb_per_s\n", o.defaults.csv);
        } else {
            fputs(usage, letter == 'h' ? stdout : stderr);
            exit(letter != 'h');
        }
    }
    return o;
}

int main(int argc, char **argv)
{
    const options o = parse(argc, argv);
    printf("host: %d threads, %s\n", omp_get_max_threads(), ferry_host_isa());
    printf("%-48s %-6s %10s %11s %7s\n", "case", "place", "size", "us", "GB/s");
    for (int i = optind; i < argc; i++)
        run_case(&o, argv[i]);
    if (optind == argc) {
        FILE *cases = open_file(o.cases, "r");
        for (char line[256]; fgets(line, sizeof line, cases);) {
            line[strcspn(line, "\n")] = '\0';
            if (line[0] != '#' && line[0] != '\0')
                run_case(&o, line);
        }
        fclose(cases);
    }
    return o.defaults.csv && fclose(o.defaults.csv) != 0;
}
