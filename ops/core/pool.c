#include "ops/core/pool.h"

#include <pthread.h>
#include <stdbool.h>

/* The tasks of one pool_run(). */
typedef struct TaskSet {
    PoolTask task;
    void *context;
    int count, started, finished;
    pthread_cond_t all_finished;
    struct TaskSet *next;
} TaskSet;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t set_posted = PTHREAD_COND_INITIALIZER;
static TaskSet *open_sets;                  /* those with a task that nobody has started */
static int threads_started, threads_wanted; /* the second by all running sets, so that calls may nest */

/* Called and left with the lock held. */
static void run_next_task(TaskSet *set) {
    int index = set->started++;
    if (set->started == set->count) {
        TaskSet **link = &open_sets;
        while (*link && *link != set)
            link = &(*link)->next;
        *link = set->next;
    }
    pthread_mutex_unlock(&lock);
    set->task(set->context, index);
    pthread_mutex_lock(&lock);
    if (++set->finished == set->count) pthread_cond_signal(&set->all_finished);
}

static void *serve(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;) {
        if (open_sets)
            run_next_task(open_sets);
        else
            pthread_cond_wait(&set_posted, &lock);
    }
    return unused;
}

static bool start_thread(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, NULL) != 0) return false;
    pthread_detach(thread);
    return true;
}

void pool_run(int count, PoolTask task, void *context) {
    if (count <= 1) {
        if (count == 1) task(context, 0);
        return;
    }
    TaskSet set = {.task = task, .context = context, .count = count, .all_finished = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&lock);
    set.next = open_sets;
    open_sets = &set;
    threads_wanted += count - 1;
    int missing = threads_wanted - threads_started;
    if (missing > 0) threads_started += missing;
    pthread_cond_broadcast(&set_posted);
    pthread_mutex_unlock(&lock);

    /* Outside the lock, so that the first threads work while the last are being made. */
    while (missing > 0 && start_thread())
        missing--;

    pthread_mutex_lock(&lock);
    while (set.started < set.count)
        run_next_task(&set);
    while (set.finished < set.count)
        pthread_cond_wait(&set.all_finished, &lock);
    threads_wanted -= count - 1;
    pthread_mutex_unlock(&lock);
    pthread_cond_destroy(&set.all_finished);
}
