using ILGPU;

namespace Cudafy.Bench;

// The twins of EverydayKernels.
public static partial class IlgpuKernels
{
    public static void Add(ArrayView<float> a, ArrayView<float> b, int n, ArrayView<float> c)
    {
        int i = Column;
        if (i < n)
            c[i] = a[i] + b[i];
    }

    public static void Product(ArrayView<float> a, ArrayView<float> b, int n, ArrayView<float> c)
    {
        int x = Column, y = Row;
        if (x >= n || y >= n)
            return;
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[y * n + k] * b[k * n + x];
        c[y * n + x] = sum;
    }

    public static void ProductInTiles(ArrayView<float> a, ArrayView<float> b, int n, ArrayView<float> c)
    {
        ArrayView<float> left = SharedMemory.Allocate<float>(32 * 32);
        ArrayView<float> right = SharedMemory.Allocate<float>(32 * 32);
        int tx = Group.IdxX, ty = Group.IdxY, x = Grid.IdxX * 32 + tx, y = Grid.IdxY * 32 + ty;
        float sum = 0;
        for (int at = 0; at < n; at += 32)
        {
            left[ty * 32 + tx] = a[y * n + at + tx];
            right[ty * 32 + tx] = b[(at + ty) * n + x];
            Group.Barrier();
            for (int k = 0; k < 32; k++)
                sum += left[ty * 32 + k] * right[k * 32 + tx];
            Group.Barrier();
        }
        c[y * n + x] = sum;
    }

    public static void Blur(ArrayView<float> image, ArrayView<float> weights, int n, int r, ArrayView<float> result)
    {
        int x = Column, y = Row;
        if (x < r || y < r || x >= n - r || y >= n - r)
            return;
        float sum = 0;
        for (int dy = -r; dy <= r; dy++)
        {
            for (int dx = -r; dx <= r; dx++)
                sum += image[(y + dy) * n + x + dx] * weights[(dy + r) * (2 * r + 1) + dx + r];
        }
        result[y * n + x] = sum;
    }

    public static void Heat(ArrayView<float> u, int n, ArrayView<float> next)
    {
        int x = Column, y = Row;
        if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
            return;
        int i = y * n + x;
        next[i] = 0.2f * (u[i] + u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
    }

    public static void Flip(ArrayView<float> a, int n, ArrayView<float> b)
    {
        int x = Column, y = Row;
        if (x < n && y < n)
            b[x * n + y] = a[y * n + x];
    }

    public static void RowProducts(ArrayView<float> matrix, ArrayView<float> vector, int count, int n, ArrayView<float> result)
    {
        int row = Column;
        if (row >= count)
            return;
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += matrix[row * n + k] * vector[k];
        result[row] = sum;
    }

    public static void Nearest(ArrayView<float> points, ArrayView<float> centres, int n, int dimensions, int count, ArrayView<int> result)
    {
        int i = Column;
        if (i >= n)
            return;
        float best = 1e30f;
        int at = 0;
        for (int j = 0; j < count; j++)
        {
            float sum = 0;
            for (int e = 0; e < dimensions; e++)
            {
                float apart = points[i * dimensions + e] - centres[j * dimensions + e];
                sum += apart * apart;
            }
            if (sum < best)
            {
                best = sum;
                at = j;
            }
        }
        result[i] = at;
    }

    public static void Grey(ArrayView<byte> colours, int n, ArrayView<byte> grey)
    {
        int i = Column;
        if (i < n)
            grey[i] = (byte)((colours[3 * i] * 77 + colours[3 * i + 1] * 150 + colours[3 * i + 2] * 29) >> 8);
    }

    public static void Count(ArrayView<byte> data, int n, ArrayView<int> counts)
    {
        int i = Column;
        if (i < n)
            ILGPU.Atomic.Add(ref counts[(int)data[i]], 1);
    }
}
