#include "ops/core/pool.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct Job {
    PoolTask task;
    void *context;
    int count, started, finished;
    pthread_cond_t all_finished;
    struct Job *next;
} Job;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t job_posted = PTHREAD_COND_INITIALIZER;
static Job *open_jobs;                      /* those with a task that nobody has started */
static int threads_started, threads_wanted; /* the second by all running jobs, so that jobs may nest */

/* Called and left with the lock held. */
static void run_next_task(Job *job) {
    int index = job->started++;
    if (job->started == job->count) {
        Job **link = &open_jobs;
        while (*link && *link != job)
            link = &(*link)->next;
        *link = job->next;
    }
    pthread_mutex_unlock(&lock);
    job->task(job->context, index);
    pthread_mutex_lock(&lock);
    if (++job->finished == job->count) pthread_cond_signal(&job->all_finished);
}

static void *serve_jobs(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;) {
        if (open_jobs)
            run_next_task(open_jobs);
        else
            pthread_cond_wait(&job_posted, &lock);
    }
    return unused;
}

static bool start_thread(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve_jobs, NULL) != 0) return false;
    pthread_detach(thread);
    return true;
}

void pool_run(int count, PoolTask task, void *context) {
    if (count <= 1) {
        if (count == 1) task(context, 0);
        return;
    }
    Job job = {.task = task, .context = context, .count = count, .all_finished = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&lock);
    job.next = open_jobs;
    open_jobs = &job;
    threads_wanted += count - 1;
    int missing = threads_wanted - threads_started;
    if (missing > 0) threads_started += missing;
    pthread_cond_broadcast(&job_posted);
    pthread_mutex_unlock(&lock);

    /* Outside the lock, so that the first threads work while the last are being made. */
    while (missing > 0 && start_thread())
        missing--;

    pthread_mutex_lock(&lock);
    while (job.started < job.count)
        run_next_task(&job);
    while (job.finished < job.count)
        pthread_cond_wait(&job.all_finished, &lock);
    threads_wanted -= count - 1;
    pthread_mutex_unlock(&lock);
    pthread_cond_destroy(&job.all_finished);
}
