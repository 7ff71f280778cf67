// The twins of EverydayKernels, as a part of kernels.cu.

KERNEL Add(IN(float) a, int, IN(float) b, int, int n, OUT(float) c, int) {
    int i = global_x();
    if (i < n)
        c[i] = a[i] + b[i];
}

KERNEL Product(IN(float) a, int, IN(float) b, int, int n, OUT(float) c, int) {
    int x = global_x(), y = global_y();
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

KERNEL ProductInTiles(IN(float) a, int, IN(float) b, int, int n, OUT(float) c, int) {
    __shared__ float left[32 * 32];
    __shared__ float right[32 * 32];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 32 + tx, y = blockIdx.y * 32 + ty;
    float sum = 0;
    for (int at = 0; at < n; at += 32) {
        left[ty * 32 + tx] = a[y * n + at + tx];
        right[ty * 32 + tx] = b[(at + ty) * n + x];
        __syncthreads();
        for (int k = 0; k < 32; k++)
            sum += left[ty * 32 + k] * right[k * 32 + tx];
        __syncthreads();
    }
    c[y * n + x] = sum;
}

KERNEL Blur(IN(float) image, int, IN(float) weights, int, int n, int r, OUT(float) result, int) {
    int x = global_x(), y = global_y();
    if (x < r || y < r || x >= n - r || y >= n - r)
        return;
    float sum = 0;
    for (int dy = -r; dy <= r; dy++) {
        for (int dx = -r; dx <= r; dx++)
            sum += image[(y + dy) * n + x + dx] * weights[(dy + r) * (2 * r + 1) + dx + r];
    }
    result[y * n + x] = sum;
}

KERNEL Heat(IN(float) u, int, int n, OUT(float) next, int) {
    int x = global_x(), y = global_y();
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    int i = y * n + x;
    next[i] = 0.2f * (u[i] + u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
}

KERNEL Flip(IN(float) a, int, int n, OUT(float) b, int) {
    int x = global_x(), y = global_y();
    if (x < n && y < n)
        b[x * n + y] = a[y * n + x];
}

KERNEL RowProducts(IN(float) matrix, int, IN(float) vector, int, int count, int n, OUT(float) result, int) {
    int row = global_x();
    if (row >= count)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += matrix[row * n + k] * vector[k];
    result[row] = sum;
}

KERNEL Nearest(IN(float) points, int, IN(float) centres, int, int n, int dimensions, int count, OUT(int) result, int) {
    int i = global_x();
    if (i >= n)
        return;
    float best = 1e30f;
    int at = 0;
    for (int j = 0; j < count; j++) {
        float sum = 0;
        for (int e = 0; e < dimensions; e++) {
            float apart = points[i * dimensions + e] - centres[j * dimensions + e];
            sum += apart * apart;
        }
        if (sum < best) {
            best = sum;
            at = j;
        }
    }
    result[i] = at;
}

KERNEL Grey(IN(unsigned char) colours, int, int n, OUT(unsigned char) grey, int) {
    int i = global_x();
    if (i < n)
        grey[i] = (unsigned char)((colours[3 * i] * 77 + colours[3 * i + 1] * 150 + colours[3 * i + 2] * 29) >> 8);
}

KERNEL Count(IN(unsigned char) data, int, int n, OUT(int) counts, int) {
    int i = global_x();
    if (i < n)
        atomicAdd(&counts[data[i]], 1);
}
