/* Presses eight bouncing gpio-sim buttons in random order, and prints when each first went down.
 * Usage: presser CHIP_FOLDER ROUNDS GAP_US HOLD_US PIN... */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BUTTONS = 8, MOST_EDGES = BUTTONS * 14 };
struct edge { long long at_ns; int button, down, first; };

static long long now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int by_time(const void *a, const void *b) {
    long long gap = ((const struct edge *)a)->at_ns - ((const struct edge *)b)->at_ns;
    return (gap > 0) - (gap < 0);
}

/* One change of level, then up to three bounces, all within 0.3 to 5 ms. */
static int add_bouncing(struct edge *edges, int count, long long at_ns, int button, int down) {
    int extra = 2 * (rand() % 4);
    edges[count++] = (struct edge){at_ns, button, down, down};
    long long span_ns = 300000 + rand() % 4700000;
    for (int n = 1; n <= extra; n++)
        edges[count++] = (struct edge){at_ns + 300000 + (span_ns - 300000) * n / extra + n, button, down ^ (n % 2), 0};
    return count;
}

int main(int argc, char **argv) {
    if (argc != 5 + BUTTONS) return 2;
    int rounds = atoi(argv[2]), files[BUTTONS], order[BUTTONS];
    long long gap_ns = atoll(argv[3]) * 1000, hold_ns = atoll(argv[4]) * 1000;
    for (int b = 0; b < BUTTONS; b++) {
        char path[300];
        snprintf(path, sizeof path, "%s/sim_gpio%s/pull", argv[1], argv[5 + b]);
        if ((files[b] = open(path, O_WRONLY)) < 0) return 3;
        order[b] = b;
    }
    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 40});
    while (rounds--) {
        struct edge edges[MOST_EDGES];
        long long start_ns = now_ns() + hold_ns, truth_ns[BUTTONS];
        int count = 0;
        for (int b = 0; b < BUTTONS; b++) {
            int other = b + rand() % (BUTTONS - b), swap = order[b];
            order[b] = order[other], order[other] = swap;
            count = add_bouncing(edges, count, start_ns + b * gap_ns, order[b], 1);
            count = add_bouncing(edges, count, start_ns + b * gap_ns + hold_ns, order[b], 0);
        }
        qsort(edges, count, sizeof *edges, by_time);
        for (struct edge *e = edges; e < edges + count; e++) {
            const char *pull = e->down ? "pull-down" : "pull-up";
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){e->at_ns / 1000000000, e->at_ns % 1000000000}, NULL);
            if (e->first) truth_ns[e->button] = now_ns();
            if (pwrite(files[e->button], pull, strlen(pull), 0) < 0) return 4;
        }
        for (int b = 0; b < BUTTONS; b++) printf("%lld%c", truth_ns[b], b < BUTTONS - 1 ? ' ' : '\n');
    }
}
