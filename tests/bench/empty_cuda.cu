// The least that a CUDA program can do: its time is the floor under every GPU command.
#include <cuda_runtime.h>

int main() {
    return cudaFree(nullptr) == cudaSuccess ? 0 : 1;
}
