// Enough of HIP to run the acceptance page's memory test on a CPU, in a grid of 3 x 4 threads.
// The GPU has 1000 words free beyond the 512 MiB that the test leaves. STUCK_WORD spoils one.
#include <cstdlib>
#include <cstring>

#define __device__
#define __global__
enum hipError_t { hipSuccess, hipErrorOutOfMemory, hipMemcpyDeviceToHost };
struct { unsigned x; } gridDim{3}, blockDim{4}, blockIdx, threadIdx;
unsigned long long* last_allocated;

#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...)     \
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++)             \
    for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) kernel(__VA_ARGS__)

hipError_t hipGetLastError() {
  if (const char* word = getenv("STUCK_WORD")) last_allocated[atoi(word)] |= 1;
  return hipSuccess;
}
hipError_t hipMalloc(unsigned long long** memory, size_t size) {
  last_allocated = *memory = (unsigned long long*)malloc(size);
  return hipSuccess;
}
hipError_t hipMemGetInfo(size_t* available, size_t* total) {
  *available = *total = (512ull << 20) + 8000;
  return hipSuccess;
}
hipError_t hipMemset(void* to, int value, size_t size) { return memset(to, value, size), hipSuccess; }
hipError_t hipMemcpy(void* to, void* from, size_t size, int) { return memcpy(to, from, size), hipSuccess; }
hipError_t hipDeviceGetPCIBusId(char* id, int, int) { return strcpy(id, "0"), hipSuccess; }
hipError_t hipDeviceSynchronize() { return hipSuccess; }
const char* hipGetErrorString(hipError_t) { return ""; }
void atomicAdd(unsigned long long* sum, unsigned long long more) { *sum += more; }
