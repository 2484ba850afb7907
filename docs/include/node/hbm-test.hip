// Fills all the free memory of one GPU with patterns, and reads them back.
// Choose the GPU with HIP_VISIBLE_DEVICES. The exit status is 0 only if every word was right.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

using Word = unsigned long long;

constexpr size_t kLeftFree = 512ull << 20;  // for the runtime, which allocates as kernels start
constexpr int kPatterns = 50;

// Every address gets its own value, so two addresses that share a cell are found too.
__device__ Word pattern(size_t index, Word seed) {
  Word value = (index + seed) * 0x9E3779B97F4A7C15ull;
  return value ^ (value >> 32);
}

__global__ void fill(Word* memory, size_t words, Word seed, Word flip) {
  size_t step = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < words; i += step)
    memory[i] = pattern(i, seed) ^ flip;
}

__global__ void verify(const Word* memory, size_t words, Word seed, Word flip, Word* wrong) {
  size_t step = size_t(gridDim.x) * blockDim.x;
  Word found = 0;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < words; i += step)
    found += memory[i] != (pattern(i, seed) ^ flip);
  if (found) atomicAdd(wrong, found);
}

void must(hipError_t status, const char* action) {
  if (status == hipSuccess) return;
  std::printf("could not %s: %s\n", action, hipGetErrorString(status));
  std::exit(2);
}

int main() {
  char address[32];
  must(hipDeviceGetPCIBusId(address, sizeof address, 0), "find the GPU");
  std::printf("pci_address %s\n", address);

  Word *memory, *counter, wrong = 0;
  size_t available, total;
  must(hipMalloc(&counter, sizeof(Word)), "allocate a counter");
  must(hipMemset(counter, 0, sizeof(Word)), "clear the counter");
  must(hipMemGetInfo(&available, &total), "measure the memory");
  must(available > kLeftFree ? hipSuccess : hipErrorOutOfMemory, "find free memory");
  size_t words = (available - kLeftFree) / sizeof(Word);
  must(hipMalloc(&memory, words * sizeof(Word)), "allocate the memory");

  // Each pattern is followed by its inverse, so every bit has to hold both 0 and 1.
  for (int pass = 0; pass < 2 * kPatterns; pass++) {
    Word seed = Word(pass / 2) << 40, flip = pass % 2 ? ~0ull : 0;
    hipLaunchKernelGGL(fill, dim3(8192), dim3(256), 0, 0, memory, words, seed, flip);
    must(hipGetLastError(), "start to write");
    hipLaunchKernelGGL(verify, dim3(8192), dim3(256), 0, 0, memory, words, seed, flip, counter);
    must(hipGetLastError(), "start to read");
    must(hipDeviceSynchronize(), "finish a pass");
  }
  must(hipMemcpy(&wrong, counter, sizeof(Word), hipMemcpyDeviceToHost), "read the counter");

  std::printf("total_gib %.2f\n", total / double(1 << 30));
  std::printf("tested_gib %.2f\n", words * sizeof(Word) / double(1 << 30));
  std::printf("wrong_words %llu\n", wrong);
  return wrong != 0;
}
