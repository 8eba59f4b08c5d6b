// Threads queue their files. Whichever finds a decoder free decodes the oldest as one batch.
#include <pthread.h>

#include "cuda/jpeg/library.cuh"

struct Waiting {
    CudaJpeg image;
    enum { QUEUED, TAKEN, DECODED, REFUSED } state;
    Waiting *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t batch_ended = PTHREAD_COND_INITIALIZER;
static Waiting *queue;
static bool busy[MAX_JPEG_DECODERS];

static int free_decoder() {
    for (int decoder = 0; decoder < jpeg_capacity().decoders; decoder++)
        if (!busy[decoder]) return decoder;
    return -1;
}

// A last round that leaves engines idle takes as long as a full one, so the odd files wait for the next batch.
static int batch_size(int channels) {
    JpegCapacity capacity = jpeg_capacity();
    int count = 0;
    for (const Waiting *waiting = queue; waiting && count < capacity.batch; waiting = waiting->next)
        count += waiting->image.shape.channels == channels;
    return count < capacity.engines ? count : count - count % capacity.engines;
}

// Called and left with the lock held.
static void decode_oldest(int decoder) {
    Waiting *taken[MAX_JPEG_BATCH];
    CudaJpeg images[MAX_JPEG_BATCH];
    int count = 0, channels = queue->image.shape.channels, wanted = batch_size(channels);
    for (Waiting **link = &queue; *link && count < wanted;) {
        Waiting *waiting = *link;
        if (waiting->image.shape.channels != channels) {
            link = &waiting->next;
            continue;
        }
        *link = waiting->next;
        waiting->state = Waiting::TAKEN;
        images[count] = waiting->image;
        taken[count++] = waiting;
    }
    busy[decoder] = true;
    pthread_mutex_unlock(&lock);
    bool all_decoded = jpeg_decode_batch(decoder, images, count), decoded[MAX_JPEG_BATCH];
    // One bad file must not change which codec, and so which pixels, its neighbours get.
    for (int i = 0; i < count; i++)
        decoded[i] = all_decoded || (count > 1 && jpeg_decode_batch(decoder, &images[i], 1));
    pthread_mutex_lock(&lock);
    busy[decoder] = false;
    for (int i = 0; i < count; i++)
        taken[i]->state = decoded[i] ? Waiting::DECODED : Waiting::REFUSED;
    pthread_cond_broadcast(&batch_ended);
}

bool cuda_jpeg_decode(CudaJpeg image) {
    if (!jpeg_is_supported(image)) return false;
    Waiting mine = {image, Waiting::QUEUED, nullptr};
    pthread_mutex_lock(&lock);
    Waiting **end = &queue;
    while (*end)
        end = &(*end)->next;
    *end = &mine;
    while (mine.state < Waiting::DECODED) {
        if (mine.state == Waiting::QUEUED && free_decoder() >= 0)
            decode_oldest(free_decoder());
        else
            pthread_cond_wait(&batch_ended, &lock);
    }
    pthread_mutex_unlock(&lock);
    return mine.state ==
           Waiting::DECODED; // NOLINT(clang-analyzer-core.StackAddressEscape): it has left the queue
}
