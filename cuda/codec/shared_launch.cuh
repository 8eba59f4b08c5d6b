// Lets the files that several threads are working on share one launch.
//
// A small file's kernel leaves most of the card idle, yet takes as long as one for many such files. So one
// launch is on the card at a time. Files that arrive meanwhile gather, and go together as soon as it ends.
// A file that finds the card free goes at once.
#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "cuda/core/launch.cuh"

constexpr int MAX_SHARERS = 16;

// Which thread blocks of a launch work on which job.
struct BlockShares {
    uint32_t starts[MAX_SHARERS + 1];

    __device__ int own_job() const {
        int job = 0;
        while (blockIdx.x >= starts[job + 1])
            job++;
        return job;
    }
};

// There is one for each kernel. A Job is plain data.
template <class Job>
class SharedLaunch {
  public:
    using Kernel = void (*)(const Job *, BlockShares);

    SharedLaunch(Kernel launched, int block_threads) : kernel(launched), threads(block_threads) {}

    // Returns once the job is done. `room` is the caller's own memory on the card, for MAX_SHARERS jobs.
    Status run(const Job &job, int64_t blocks, Job *room, cudaStream_t stream, Error *error) {
        // The job may run on another thread's stream, which knows nothing of what this one has queued.
        CUDA_TRY(cudaStreamSynchronize(stream));
        Sharer own = {job, uint32_t(blocks), error};
        std::unique_lock guard(lock);
        waiting.push_back(&own);
        while (!own.is_done) {
            if (is_running)
                launch_ended.wait(guard);
            else
                lead(guard, room, stream);
        }
        return own.status;
    }

  private:
    struct Sharer {
        const Job &job;
        uint32_t blocks;
        Error *error;
        Status status = STATUS_OK;
        bool is_done = false;
    };
    using Group = std::vector<Sharer *>;

    // Runs the jobs that have waited longest, and tells their threads how that went.
    void lead(std::unique_lock<std::mutex> &guard, Job *room, cudaStream_t stream) {
        auto end = waiting.begin() + min64(int64_t(waiting.size()), MAX_SHARERS);
        Group group(waiting.begin(), end);
        waiting.erase(waiting.begin(), end);
        is_running = true;
        guard.unlock();
        Error error;
        Status status = run_group(group, room, stream, &error);
        guard.lock();
        is_running = false;
        for (Sharer *sharer : group) {
            sharer->is_done = true;
            sharer->status = status;
            if (status != STATUS_OK) *sharer->error = error;
        }
        launch_ended.notify_all();
    }

    Status run_group(const Group &group, Job *room, cudaStream_t stream, Error *error) const {
        std::vector<Job> jobs;
        BlockShares shares = {};
        for (const Sharer *sharer : group) {
            shares.starts[jobs.size() + 1] = shares.starts[jobs.size()] + sharer->blocks;
            jobs.push_back(sharer->job);
        }
        CUDA_TRY(cudaMemcpyAsync(room, jobs.data(), jobs.size() * sizeof(Job), cudaMemcpyHostToDevice, stream));
        TRY(launch(kernel, {shares.starts[jobs.size()], threads}, stream, error, room, shares));
        CUDA_TRY(cudaStreamSynchronize(stream));
        return STATUS_OK;
    }

    const Kernel kernel;
    const int threads;
    std::mutex lock;
    std::condition_variable launch_ended;
    Group waiting;
    bool is_running = false;
};
