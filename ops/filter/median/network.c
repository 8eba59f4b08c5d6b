/* Each row of a window is sorted once. The rows that a group of windows has in common are merged once, and cut
 * down to the values that can still be a median. Then the group is halved, and each half merges in its own
 * rows. */
#include "ops/filter/median/network.h"

/* Stands for a value above all others. */
enum { PADDING_VALUE = -1 };

static void add_exchange(Network *net, int *low, int *high) {
    if (*high == PADDING_VALUE) return;
    Exchange exchange = {*low, *high};
    if (*low == PADDING_VALUE) {
        *low = *high;
        *high = PADDING_VALUE;
        return;
    }
    *low = net->input_count + 2 * net->exchange_count;
    *high = *low + 1;
    net->exchanges[net->exchange_count++] = exchange;
}

/* Batcher's odd-even merge, with both runs padded to one power of two. */
static SortedRun merge(Network *net, SortedRun a, SortedRun b) {
    int half = 1, *wires = net->lists + net->listed;
    while (half < a.count || half < b.count)
        half *= 2;
    for (int i = 0; i < half; i++) {
        wires[i] = i < a.count ? net->lists[a.first + i] : PADDING_VALUE;
        wires[half + i] = i < b.count ? net->lists[b.first + i] : PADDING_VALUE;
    }
    for (int gap = half; gap > 0; gap /= 2)
        for (int start = gap % half; start + gap < 2 * half; start += 2 * gap)
            for (int i = start; i < start + gap; i++)
                add_exchange(net, &wires[i], &wires[i + gap]);
    SortedRun merged = {net->listed, a.count + b.count};
    net->listed += merged.count;
    return merged;
}

static SortedRun sort_inputs(Network *net, int first, int count) {
    if (count == 1) {
        SortedRun single = {net->listed, 1};
        net->lists[net->listed++] = first;
        return single;
    }
    SortedRun left = sort_inputs(net, first, count / 2);
    return merge(net, left, sort_inputs(net, first + count / 2, count - count / 2));
}

static SortedRun sort_rows(Network *net, int first, int count) {
    SortedRun *known = &net->known_rows[first][count];
    if (known->count > 0) return *known;
    if (count == 1) return *known = sort_inputs(net, first * net->side, net->side);
    /* Even parts are made of the same pairs of rows as other groups need. */
    int part = count == 2 ? 1 : (count + 2) / 4 * 2;
    SortedRun upper = sort_rows(net, first, part);
    return *known = merge(net, upper, sort_rows(net, first + part, count - part));
}

/* Selects for `count` windows from `first`. `run` holds the candidates from rows `top` up to `bottom`, if any.
 */
static void select_medians(Network *net, int first, int count, SortedRun run, int top, int bottom) {
    int common_top = first + count - 1, common_bottom = first + net->side;
    if (top < bottom) {
        SortedRun added = common_top < top ? sort_rows(net, common_top, top - common_top)
                                           : sort_rows(net, bottom, common_bottom - bottom);
        run = merge(net, run, added);
    } else if (common_top < common_bottom) {
        run = sort_rows(net, common_top, common_bottom - common_top);
    }
    /* Each sample that is yet to come can move the median by half a place. */
    int candidates = (count - 1) * net->side + 1;
    if (run.count > candidates) {
        run.first += (run.count - candidates) / 2;
        run.count = candidates;
    }
    if (count == 1) {
        net->medians[first] = net->lists[run.first];
        return;
    }
    select_medians(net, first, count / 2, run, common_top, common_bottom);
    select_medians(net, first + count / 2, count / 2, run, common_top, common_bottom);
}

void network_build(Network *net, int radius) {
    net->side = 2 * radius + 1;
    SortedRun nothing = {0, 0};
    net->input_count = (NETWORK_OUTPUTS + net->side - 1) * net->side;
    select_medians(net, 0, NETWORK_OUTPUTS, nothing, 0, 0);
}
