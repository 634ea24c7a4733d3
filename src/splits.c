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

static void scan(ferry_call *call, const ferry_view *splits, const ferry_view *lengths)
{
    enum { FEW_RUNS = 16 }; /* for the host's threads to take two passes over */
    ferry_scan_job job = {.lengths = ferry_integers_of(lengths),
                          .totals = ferry_integers_of(splits),
                          .count = lengths->shape[0],
                          .runs = ferry_max(1, ferry_divide_up(lengths->shape[0], FERRY_SCAN_RUN)),
                          .limit = splits->type == FERRY_I32 ? INT32_MAX : INT64_MAX,
                          .report = call->site.channel.report};
    const int is_shared = call->device != FERRY_HOST ? job.runs > 1 : job.runs > FEW_RUNS && ferry_host_threads() > 1;
    if (is_shared)
        job.board = ferry_need_zeros(call, job.runs * (int64_t)sizeof *job.board + (int64_t)sizeof(ferry_scan_tally));
    if (job.board || !is_shared)
        ferry_each(&call->site, FERRY_LOOP_scan, job.runs, &job);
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
    scan(&call, &splits, &lengths);
    const int64_t row = ferry_take_report(&call.site);
    if (row != FERRY_NOTHING && ferry_peek_integer(&call, &lengths, row) < 0)
        ferry_reject(&call, FERRY_BAD_DATA, "%s is negative", ferry_element_text(&call, "lengths", &lengths, row).text);
    else if (row != FERRY_NOTHING)
        ferry_reject(&call, FERRY_BAD_DATA, "the total overflows %s at %s", ferry_dtype_name(splits.type),
                     ferry_element_text(&call, "lengths", &lengths, row).text);
    return ferry_end(&call);
}
