/* A network of compare-exchanges that selects the medians of NETWORK_OUTPUTS windows, one below the other.
 * Values are numbered: first the inputs, row by row, then the lower and the higher result of each exchange. */
#pragma once

enum {
    NETWORK_OUTPUTS = 8,
    MAX_NETWORK_RADIUS = 12, /* past this, histograms are faster at 8 bits */
    MAX_NETWORK_ROWS = NETWORK_OUTPUTS + 2 * MAX_NETWORK_RADIUS,
    MAX_EXCHANGES = 20000, /* that radius takes 16,452, and 8,453 entries of `lists` */
};

typedef struct {
    int a, b;
} Exchange;

/* Values in rising order: a stretch of `lists`. */
typedef struct {
    int first, count;
} SortedRun;

typedef struct {
    int side;
    Exchange exchanges[MAX_EXCHANGES];
    int lists[MAX_EXCHANGES];
    int input_count, exchange_count, listed;
    int medians[NETWORK_OUTPUTS];
    SortedRun known_rows[MAX_NETWORK_ROWS][MAX_NETWORK_ROWS]; /* by first row and count */
} Network;

/* `net` must be zeroed. Some of the exchanges will lead to no median. */
void network_build(Network *net, int radius);
