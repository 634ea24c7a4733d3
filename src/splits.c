/* The front door of making and measuring splits. */
#include "splits.h"

#include "inspect.h"
#include "kernels/scan.h"

void ferry_reject_row(ferry_call *call, const ferry_view *splits, int64_t row, int64_t count)
{
    const int64_t first = ferry_peek_integer(call, splits, row), next = ferry_peek_integer(call, splits, row + 1);
    const ferry_text begins = ferry_element_text(call, "splits", splits, row);
    const ferry_text ends = ferry_element_text(call, "splits", splits, row + 1);
    if (first < 0 || next < first)
        ferry_reject(call, FERRY_BAD_DATA, "row %" PRId64 " %s: %s, %s", row,
                     first < 0 ? "begins below 0" : "ends before it begins", begins.text, ends.text);
    else
        ferry_reject(call, FERRY_BAD_DATA, "row %" PRId64 " ends past the %" PRId64 " values: %s, %s", row, count,
                     begins.text, ends.text);
}

ferry_status ferry_longest_row(int64_t *length, ferry_view splits)
{
    if (!length)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "length is NULL");
    ferry_call call;
    ferry_begin(&call, __func__);
    ferry_admit(&call, "splits", &splits, FERRY_INPUT, FERRY_INDICES);
    if (ferry_require_rank(&call, "splits", &splits, 1) && splits.shape[0] == 0)
        ferry_reject(&call, FERRY_BAD_ARGUMENT, "splits is empty, but needs one element more than there are rows");
    if (ferry_ready(&call) && splits.shape[0] == 1)
        ferry_require_integers_within(&call, "splits", &splits, 0, INT64_MAX);
    if (ferry_is_ok(&call)) {
        const int64_t rows = splits.shape[0] - 1;
        const ferry_view ends[] = {ferry_slice(splits, 0, 0, rows, 1), ferry_slice(splits, 0, 1, rows + 1, 1)};
        uint64_t longest;
        const int64_t row = ferry_find(&call.site, FERRY_LOOP_find_longest_row, &ends[0], &ends[1], NULL, &longest);
        if (longest > INT64_MAX)
            ferry_reject_row(&call, &splits, row, INT64_MAX);
        else
            *length = (int64_t)longest;
    }
    return ferry_end(&call);
}

/* A run adds up what precedes it, if that is little: the lengths, or the sums of their runs. Otherwise the runs' starts
 * are the running totals of those sums, which is the same problem 2,048 times smaller. */
static void scan(ferry_call *call, ferry_scan_job job) /* NOLINT(misc-no-recursion): at most five deep */
{
    enum { FEW_RUNS = 8 };
    const int64_t runs = ferry_max(1, ferry_divide_up(job.count, FERRY_SCAN_RUN));
    job.earlier = job.lengths;
    job.per_run = FERRY_SCAN_RUN;
    if (runs > FEW_RUNS && (call->device != FERRY_HOST || ferry_host_threads() > 1)) {
        job.sums = ferry_need_scratch(call, (2 * runs + 1) * (int64_t)sizeof *job.sums, call->device);
        if (!job.sums)
            return;
        const ferry_integers sums = {(char *)job.sums, sizeof *job.sums, FERRY_I64};
        const ferry_integers starts = {(char *)(job.sums + runs), sizeof *job.sums, FERRY_I64};
        ferry_each(&call->site, FERRY_LOOP_sum_runs, runs, &job);
        const int adds_sums = runs <= FERRY_SCAN_RUN;
        job.earlier = adds_sums ? sums : starts;
        job.per_run = adds_sums ? 1 : 0;
        if (!adds_sums)
            scan(call,
                 (ferry_scan_job){
                     .lengths = sums, .totals = starts, .count = runs, .limit = UINT64_MAX, .report = job.report});
    }
    if (ferry_is_ok(call))
        ferry_each(&call->site, FERRY_LOOP_scan_runs, runs, &job);
}

ferry_status ferry_lengths_to_splits(ferry_view splits, ferry_view lengths)
{
    ferry_call call;
    ferry_begin(&call, __func__);
    ferry_admit(&call, "splits", &splits, FERRY_OUTPUT, FERRY_INDICES);
    ferry_admit(&call, "lengths", &lengths, FERRY_INPUT, FERRY_INDICES);
    if (ferry_require_rank(&call, "lengths", &lengths, 1))
        ferry_require_shape(&call, "splits", &splits, 1, (int64_t[]){lengths.shape[0] + 1});
    if (!ferry_ready(&call))
        return ferry_end(&call);
    scan(&call, (ferry_scan_job){.lengths = ferry_integers_of(&lengths),
                                 .totals = ferry_integers_of(&splits),
                                 .count = lengths.shape[0],
                                 .limit = splits.type == FERRY_I32 ? INT32_MAX : INT64_MAX,
                                 .report = call.site.channel.report});
    const int64_t row = ferry_take_report(&call.site);
    if (row != FERRY_NOTHING && ferry_peek_integer(&call, &lengths, row) < 0)
        ferry_reject(&call, FERRY_BAD_DATA, "%s is negative", ferry_element_text(&call, "lengths", &lengths, row).text);
    else if (row != FERRY_NOTHING)
        ferry_reject(&call, FERRY_BAD_DATA, "the total overflows %s at %s", ferry_dtype_name(splits.type),
                     ferry_element_text(&call, "lengths", &lengths, row).text);
    return ferry_end(&call);
}
