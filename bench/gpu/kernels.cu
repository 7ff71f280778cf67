// The benchmark's kernels in hand-written CUDA C. With -DRESTRICT, arrays are __restrict__ and inputs const.
// Each array is followed by its lengths, and a kernel uses as few of those as it can.

#ifdef RESTRICT
#define IN(T) const T* __restrict__
#define OUT(T) T* __restrict__
#else
#define IN(T) T*
#define OUT(T) T*
#endif

#define KERNEL extern "C" __global__ void

constexpr int block_size = 256, bins = 256, tile_side = 32, tile_rows = 8, radius = 3;
constexpr float softening = 0.01f, rate = 0.02f, volatility = 0.3f;

struct Body {
    float x, y, z, mass;
};

struct Force {
    float x, y, z;
};

__device__ int global_x() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ int global_y() {
    return blockIdx.y * blockDim.y + threadIdx.y;
}

KERNEL VectorAdd(IN(float) a, int n, IN(float) b, int, OUT(float) c, int) {
    int i = global_x();
    if (i < n)
        c[i] = a[i] + b[i];
}

KERNEL Saxpy(float a, IN(float) x, int n, OUT(float) y, int) {
    int i = global_x();
    if (i < n)
        y[i] = a * x[i] + y[i];
}

KERNEL Reduce(IN(float) values, int n, OUT(float) sums, int) {
    __shared__ float cache[block_size];
    int t = threadIdx.x;
    float sum = 0;
    for (int i = blockIdx.x * block_size + t; i < n; i += gridDim.x * block_size)
        sum += values[i];
    cache[t] = sum;
    __syncthreads();
    for (int half = block_size / 2; half > 0; half /= 2) {
        if (t < half)
            cache[t] += cache[t + half];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = cache[0];
}

KERNEL Histogram(IN(unsigned char) data, int n, OUT(unsigned) counts, int) {
    __shared__ unsigned local[bins];
    int t = threadIdx.x;
    local[t] = 0;
    __syncthreads();
    for (int i = blockIdx.x * bins + t; i < n; i += gridDim.x * bins)
        atomicAdd(&local[data[i]], 1u);
    __syncthreads();
    atomicAdd(&counts[t], local[t]);
}

KERNEL Transpose(IN(float) source, int height, int width, OUT(float) result, int, int) {
    __shared__ float tile[tile_side][tile_side + 1];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * tile_side, top = blockIdx.y * tile_side;
    for (int j = 0; j < tile_side; j += tile_rows)
        tile[y + j][x] = source[(top + y + j) * width + left + x];
    __syncthreads();
    for (int j = 0; j < tile_side; j += tile_rows)
        result[(left + y + j) * height + top + x] = tile[x][y + j];
}

KERNEL NaiveProduct(IN(float) a, int, int depth, IN(float) b, int, int, OUT(float) c, int rows, int columns) {
    int column = global_x(), row = global_y();
    if (row >= rows || column >= columns)
        return;
    for (int k = 0; k < depth; k++)
        c[row * columns + column] += a[row * depth + k] * b[k * columns + column];
}

KERNEL TiledProduct(IN(float) a, int, int depth, IN(float) b, int, int, OUT(float) c, int, int columns) {
    __shared__ float tile_a[tile_side][tile_side], tile_b[tile_side][tile_side];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * tile_side + x, row = blockIdx.y * tile_side + y;
    float sum = 0;
    for (int start = 0; start < depth; start += tile_side) {
        tile_a[y][x] = a[row * depth + start + x];
        tile_b[y][x] = b[(start + y) * columns + column];
        __syncthreads();
        for (int k = 0; k < tile_side; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads();
    }
    c[row * columns + column] = sum;
}

KERNEL Convolve(IN(float) image, int height, int width, IN(float) weights, int, int, OUT(float) result, int, int) {
    int x = global_x(), y = global_y();
    if (x < radius || y < radius || x >= width - radius || y >= height - radius)
        return;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += image[(y + dy) * width + x + dx] * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
    result[y * width + x] = sum;
}

KERNEL Stencil(IN(double) u, int depth, int height, int width, OUT(double) next, int, int, int) {
    int x = global_x(), y = global_y(), z = blockIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= width - 1 || y >= height - 1 || z >= depth - 1)
        return;
    int plane = height * width, i = z * plane + y * width + x;
    next[i] = 0.4 * u[i] + 0.1 * (u[i - 1] + u[i + 1] + u[i - width] + u[i + width] + u[i - plane] + u[i + plane]);
}

KERNEL NBody(IN(Body) bodies, int n, OUT(Force) forces, int) {
    int i = global_x();
    if (i >= n)
        return;
    Body self = bodies[i];
    float x = 0, y = 0, z = 0;
    for (int j = 0; j < n; j++) {
        Body other = bodies[j];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float square = dx * dx + dy * dy + dz * dz + softening;
        float pull = other.mass / (square * sqrtf(square));
        x += dx * pull;
        y += dy * pull;
        z += dz * pull;
    }
    forces[i] = {x, y, z};
}

__device__ float normal_below(float d) {
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
    float tail = 0.39894228f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

KERNEL BlackScholes(IN(float) price, int n, IN(float) strike, int, IN(float) years, int, OUT(float) call, int,
                    OUT(float) put, int) {
    int i = global_x();
    if (i >= n)
        return;
    float spread = volatility * sqrtf(years[i]);
    float d1 = (logf(price[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    float n1 = normal_below(d1), n2 = normal_below(d1 - spread);
    float discounted = strike[i] * expf(-rate * years[i]);
    call[i] = price[i] * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - price[i] * (1 - n1);
}

KERNEL Mandelbrot(int limit, OUT(int) steps, int height, int width) {
    int column = global_x(), row = global_y();
    if (row >= height || column >= width)
        return;
    float cx = 3.0f * column / width - 2, cy = 3.0f * row / height - 1.5f;
    float x = 0, y = 0;
    int n = 0;
    for (; n < limit && x * x + y * y <= 4; n++) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    steps[row * width + column] = n;
}

KERNEL Iterate(int times, OUT(float) a, int n) {
    int i = global_x();
    if (i >= n)
        return;
    for (int m = 0; m < times; m++)
        a[i] = a[i] * a[i] * 0.1f - a[i] - 10;
}

#include "everyday.cu"
#include "field.cu"
