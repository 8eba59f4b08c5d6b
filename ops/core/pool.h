/* A thread pool that starts its threads when they are first needed. */
#pragma once

enum { MAX_THREADS = 1024 };

typedef void (*PoolTask)(void *context, int index);

/* Runs task(context, 0) to task(context, count - 1) and returns when all are done. The caller takes part,
 * and does them all if no thread can be had, so one task must never wait for another to start. */
void pool_run(int count, PoolTask task, void *context);
