using ILGPU;

namespace Cudafy.Bench;

// The twins of FieldKernels.
public static partial class IlgpuKernels
{
    public static void Sobel(ArrayView<byte> image, int width, int height, ArrayView<byte> edges)
    {
        int x = Column, y = Row;
        if (x >= width || y >= height)
            return;
        int across = 0, down = 0;
        for (int dy = -1; dy <= 1; dy++)
        {
            for (int dx = -1; dx <= 1; dx++)
            {
                int value = image[Math.Min(Math.Max(y + dy, 0), height - 1) * width + Math.Min(Math.Max(x + dx, 0), width - 1)];
                across += value * dx * (dy == 0 ? 2 : 1);
                down += value * dy * (dx == 0 ? 2 : 1);
            }
        }
        edges[y * width + x] = (byte)Math.Min(Math.Abs(across) + Math.Abs(down), 255);
    }

    public static void Life(ArrayView<byte> cells, int width, int height, ArrayView<byte> next)
    {
        int x = Column, y = Row;
        if (x >= width || y >= height)
            return;
        int alive = 0;
        for (int dy = -1; dy <= 1; dy++)
        {
            for (int dx = -1; dx <= 1; dx++)
                alive += cells[(y + dy + height) % height * width + (x + dx + width) % width];
        }
        int self = cells[y * width + x];
        next[y * width + x] = (byte)(alive == 3 || alive - self == 3 ? 1 : 0);
    }

    public static void Filter(ArrayView<float> signal, ArrayView<float> taps, int n, int count, ArrayView<float> result)
    {
        int i = Column;
        if (i >= n)
            return;
        float sum = 0;
        for (int k = 0; k < count; k++)
        {
            if (i - k >= 0)
                sum += taps[k] * signal[i - k];
        }
        result[i] = sum;
    }

    public static void SparseProduct(ArrayView<int> starts, ArrayView<int> columns, ArrayView<float> values, ArrayView<float> vector,
        int rows, ArrayView<float> result)
    {
        int row = Column;
        if (row >= rows)
            return;
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * vector[columns[k]];
        result[row] = sum;
    }

    public static void TwoHops(ArrayView<int> distances, int n, ArrayView<int> shortest)
    {
        int x = Column, y = Row;
        if (x >= n || y >= n)
            return;
        int best = distances[y * n + x];
        for (int k = 0; k < n; k++)
            best = Math.Min(best, distances[y * n + k] + distances[k * n + x]);
        shortest[y * n + x] = best;
    }

    public static void DenseLayer(ArrayView<float> inputs, ArrayView<float> weights, ArrayView<float> bias, int batch, int width,
        int outputs, ArrayView<float> result)
    {
        int x = Column, y = Row;
        if (x >= outputs || y >= batch)
            return;
        float sum = bias[x];
        for (int k = 0; k < width; k++)
            sum += inputs[y * width + k] * weights[x * width + k];
        result[y * outputs + x] = sum > 0 ? sum : 0;
    }

    public static void Pool(ArrayView<float> maps, int count, int side, int pooled, ArrayView<float> result)
    {
        int i = Column;
        if (i >= count * pooled * pooled)
            return;
        int x = i % pooled, y = i / pooled % pooled, map = i / (pooled * pooled);
        float best = -1e30f;
        for (int dy = 0; dy < 3; dy++)
        {
            for (int dx = 0; dx < 3; dx++)
            {
                float value = maps[(map * side + 2 * y + dy) * side + 2 * x + dx];
                best = value > best ? value : best;
            }
        }
        result[i] = best;
    }

    public static void Hamming(ArrayView<int> queries, ArrayView<int> library, int rows, int columns, int words, ArrayView<int> distances)
    {
        int x = Column, y = Row;
        if (x >= columns || y >= rows)
            return;
        int bits = 0;
        for (int k = 0; k < words; k++)
            bits += IntrinsicMath.PopCount(queries[y * words + k] ^ library[x * words + k]);
        distances[y * columns + x] = bits;
    }

    public static void Potential(ArrayView<float> atoms, int count, int width, int height, ArrayView<float> field)
    {
        int x = Column, y = Row;
        if (x >= width || y >= height)
            return;
        float sum = 0;
        for (int k = 0; k < count; k++)
        {
            float dx = 0.001f * x - atoms[4 * k], dy = 0.001f * y - atoms[4 * k + 1], dz = atoms[4 * k + 2];
            sum += atoms[4 * k + 3] / MathF.Sqrt(dx * dx + dy * dy + dz * dz);
        }
        field[y * width + x] = sum;
    }

    public static void Resize(ArrayView<float> image, int width, int height, int newWidth, int newHeight, ArrayView<float> result)
    {
        int x = Column, y = Row;
        if (x >= newWidth || y >= newHeight)
            return;
        float across = x * (width - 1f) / newWidth, down = y * (height - 1f) / newHeight;
        int left = (int)across, top = (int)down, i = top * width + left;
        float u = across - left, v = down - top;
        float upper = (1 - u) * image[i] + u * image[i + 1], lower = (1 - u) * image[i + width] + u * image[i + width + 1];
        result[y * newWidth + x] = (1 - v) * upper + v * lower;
    }
}
