// The lanes of a warp, and how they work together. Without CUDA a warp has one lane, so that the same code can be
// tested on any processor.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = unsigned long long;

#ifdef __CUDACC__
#include <cuda_fp16.h>

#define INLINE __host__ __device__ __forceinline__
#define DEVICE __device__ __forceinline__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

constexpr int LANES = 32;
constexpr u32 ALL_LANES = ~0u;
// What the matrix units multiply.
using Real = __half;
// Kernels of one stream run in turn, and those of several side by side.
using Stream = cudaStream_t;

DEVICE int lane() { return threadIdx.x % LANES; }
DEVICE void sync_lanes() { __syncwarp(); }
DEVICE int sum_of_lanes(int value) { return __reduce_add_sync(ALL_LANES, value); }
DEVICE u32 add_halves(u32 one, u32 other) { return __vadd2(one, other); }
DEVICE u32 subtract_halves(u32 one, u32 other) { return __vsub2(one, other); }
DEVICE u32 clamp_halves(u32 halves, u32 ceilings) { return __vimin_s16x2_relu(halves, ceilings); }
DEVICE u32 add_bytes(u32 one, u32 other) { return __vadd4(one, other); }
template <class T>
DEVICE T add_atomically(T* sum, T term) {
    return atomicAdd(sum, term);
}

DEVICE void add_four_atomically(float* sums, const float* terms) {
#if __CUDA_ARCH__ >= 900
    atomicAdd(reinterpret_cast<float4*>(sums), make_float4(terms[0], terms[1], terms[2], terms[3]));
#else
    for (int each = 0; each < 4; each++) atomicAdd(sums + each, terms[each]);
#endif
}

constexpr int BLOCK = 128;

// The more blocks share a multiprocessor, the fewer registers a thread has.
template <class Job>
__global__ __launch_bounds__(BLOCK, 3) void for_each_thread(const __grid_constant__ Job job, int count) {
    int index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < count) job(index);
}

template <class Job>
__global__ __launch_bounds__(BLOCK, Job::BLOCKS) void for_each_warp(const __grid_constant__ Job job, int count) {
    __shared__ typename Job::Shared shared[BLOCK / LANES];
    int index = (blockIdx.x * BLOCK + threadIdx.x) / LANES;
    if (index < count) job(index, shared[threadIdx.x / LANES]);
}

// Runs `job(index)` for so many indices.
template <class Job>
void run_in_threads(const Job& job, int count, Stream stream = {}) {
    for_each_thread<<<(count + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(job, count);
}

// Runs `job(index, shared)` on all the lanes of a warp, which have that memory in common.
template <class Job>
void run_in_warps(const Job& job, int count, Stream stream = {}) {
    for_each_warp<<<(count * LANES + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(job, count);
}

// It takes turns with the default stream, which is CuPy's.
inline void open_stream(Stream& stream) {
    if (!stream) cudaStreamCreate(&stream);
}

inline int last_error() { return cudaGetLastError(); }
#else
#define INLINE inline
#define DEVICE inline
#define UNROLLED
#define ROLLED

constexpr int LANES = 1;
using Real = float;
using Stream = int;

inline int lane() { return 0; }
inline void sync_lanes() {}
inline int sum_of_lanes(int value) { return value; }
inline u32 add_halves(u32 one, u32 other) { return u16(one + other) | ((one >> 16) + (other >> 16)) << 16; }
inline u32 subtract_halves(u32 one, u32 other) { return u16(one - other) | ((one >> 16) - (other >> 16)) << 16; }
template <class T>
T add_atomically(T* sum, T term) {
    return (*sum += term) - term;
}

inline u32 clamp_halves(u32 halves, u32 ceilings) {
    auto clamp = [](int16_t value, int16_t ceiling) -> u32 {
        return value < 0 ? 0 : value < ceiling ? value : ceiling;
    };
    return clamp(halves, ceilings) | clamp(halves >> 16, ceilings >> 16) << 16;
}

inline u32 add_bytes(u32 one, u32 other) {
    return ((one & 0x7F7F7F7F) + (other & 0x7F7F7F7F)) ^ ((one ^ other) & 0x80808080);
}

inline void add_four_atomically(float* sums, const float* terms) {
    for (int each = 0; each < 4; each++) sums[each] += terms[each];
}

template <class Job>
void run_in_threads(const Job& job, int count, Stream = {}) {
    for (int index = 0; index < count; index++) job(index);
}

template <class Job>
void run_in_warps(const Job& job, int count, Stream = {}) {
    typename Job::Shared shared;
    for (int index = 0; index < count; index++) job(index, shared);
}

inline void open_stream(Stream&) {}
inline int last_error() { return 0; }
#endif

template <class T>
INLINE T least(T one, T other) {
    return one < other ? one : other;
}
template <class T>
INLINE T most(T one, T other) {
    return one > other ? one : other;
}
INLINE int difference(int one, int other) { return most(one - other, other - one); }

// SplitMix64's mixing step.
INLINE u64 scramble(u64 bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

struct Random {
    u64 state;

    INLINE u32 next() { return scramble(state += 0x9E3779B97F4A7C15) >> 32; }
    INLINE u32 below(u32 count) { return u64(next()) * count >> 32; }
    INLINE bool chance(float share) { return next() < share * 4294967296.0f; }
};
