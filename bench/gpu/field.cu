// The twins of FieldKernels, as a part of kernels.cu.

KERNEL Sobel(IN(unsigned char) image, int, int width, int height, OUT(unsigned char) edges, int) {
    int x = global_x(), y = global_y();
    if (x >= width || y >= height)
        return;
    int across = 0, down = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int value = image[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
            across += value * dx * (dy == 0 ? 2 : 1);
            down += value * dy * (dx == 0 ? 2 : 1);
        }
    }
    edges[y * width + x] = (unsigned char)min(abs(across) + abs(down), 255);
}

KERNEL Life(IN(unsigned char) cells, int, int width, int height, OUT(unsigned char) next, int) {
    int x = global_x(), y = global_y();
    if (x >= width || y >= height)
        return;
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++)
            alive += cells[(y + dy + height) % height * width + (x + dx + width) % width];
    }
    int self = cells[y * width + x];
    next[y * width + x] = (unsigned char)(alive == 3 || alive - self == 3 ? 1 : 0);
}

KERNEL Filter(IN(float) signal, int, IN(float) taps, int, int n, int count, OUT(float) result, int) {
    int i = global_x();
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < count; k++) {
        if (i - k >= 0)
            sum += taps[k] * signal[i - k];
    }
    result[i] = sum;
}

KERNEL SparseProduct(IN(int) starts, int, IN(int) columns, int, IN(float) values, int, IN(float) vector, int, int rows,
                     OUT(float) result, int) {
    int row = global_x();
    if (row >= rows)
        return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * vector[columns[k]];
    result[row] = sum;
}

KERNEL TwoHops(IN(int) distances, int, int n, OUT(int) shortest, int) {
    int x = global_x(), y = global_y();
    if (x >= n || y >= n)
        return;
    int best = distances[y * n + x];
    for (int k = 0; k < n; k++)
        best = min(best, distances[y * n + k] + distances[k * n + x]);
    shortest[y * n + x] = best;
}

KERNEL DenseLayer(IN(float) inputs, int, IN(float) weights, int, IN(float) bias, int, int batch, int width, int outputs,
                  OUT(float) result, int) {
    int x = global_x(), y = global_y();
    if (x >= outputs || y >= batch)
        return;
    float sum = bias[x];
    for (int k = 0; k < width; k++)
        sum += inputs[y * width + k] * weights[x * width + k];
    result[y * outputs + x] = sum > 0 ? sum : 0;
}

KERNEL Pool(IN(float) maps, int, int count, int side, int pooled, OUT(float) result, int) {
    int i = global_x();
    if (i >= count * pooled * pooled)
        return;
    int x = i % pooled, y = i / pooled % pooled, map = i / (pooled * pooled);
    float best = -1e30f;
    for (int dy = 0; dy < 3; dy++) {
        for (int dx = 0; dx < 3; dx++) {
            float value = maps[(map * side + 2 * y + dy) * side + 2 * x + dx];
            best = value > best ? value : best;
        }
    }
    result[i] = best;
}

KERNEL Hamming(IN(int) queries, int, IN(int) library, int, int rows, int columns, int words, OUT(int) distances, int) {
    int x = global_x(), y = global_y();
    if (x >= columns || y >= rows)
        return;
    int bits = 0;
    for (int k = 0; k < words; k++)
        bits += __popc(queries[y * words + k] ^ library[x * words + k]);
    distances[y * columns + x] = bits;
}

KERNEL Potential(IN(float) atoms, int, int count, int width, int height, OUT(float) field, int) {
    int x = global_x(), y = global_y();
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int k = 0; k < count; k++) {
        float dx = 0.001f * x - atoms[4 * k], dy = 0.001f * y - atoms[4 * k + 1], dz = atoms[4 * k + 2];
        sum += atoms[4 * k + 3] / sqrtf(dx * dx + dy * dy + dz * dz);
    }
    field[y * width + x] = sum;
}

KERNEL Resize(IN(float) image, int, int width, int height, int new_width, int new_height, OUT(float) result, int) {
    int x = global_x(), y = global_y();
    if (x >= new_width || y >= new_height)
        return;
    float across = x * (width - 1.0f) / new_width, down = y * (height - 1.0f) / new_height;
    int left = (int)across, top = (int)down, i = top * width + left;
    float u = across - left, v = down - top;
    float upper = (1 - u) * image[i] + u * image[i + 1], lower = (1 - u) * image[i + width] + u * image[i + width + 1];
    result[y * new_width + x] = (1 - v) * upper + v * lower;
}
