using ILGPU;
using ILGPU.Algorithms;
using static Cudafy.Bench.Kernels;

namespace Cudafy.Bench;

/// <summary>
/// The same kernels for ILGPU, in its fastest style: explicit groups, and flat views with int indices.
/// An array of higher rank is followed by its lengths.
/// </summary>
public static partial class IlgpuKernels
{
    private static int Column => Grid.IdxX * Group.DimX + Group.IdxX;
    private static int Row => Grid.IdxY * Group.DimY + Group.IdxY;

    public static void VectorAdd(ArrayView<float> a, ArrayView<float> b, ArrayView<float> c)
    {
        int i = Column;
        if (i < a.IntLength)
            c[i] = a[i] + b[i];
    }

    public static void Saxpy(float a, ArrayView<float> x, ArrayView<float> y)
    {
        int i = Column;
        if (i < x.IntLength)
            y[i] = a * x[i] + y[i];
    }

    public static void Reduce(ArrayView<float> values, ArrayView<float> sums)
    {
        ArrayView<float> cache = SharedMemory.Allocate<float>(BlockSize);
        int t = Group.IdxX;
        float sum = 0;
        for (int i = Grid.IdxX * BlockSize + t; i < values.IntLength; i += Grid.DimX * BlockSize)
            sum += values[i];
        cache[t] = sum;
        Group.Barrier();
        for (int half = BlockSize / 2; half > 0; half /= 2)
        {
            if (t < half)
                cache[t] += cache[t + half];
            Group.Barrier();
        }
        if (t == 0)
            sums[Grid.IdxX] = cache[0];
    }

    public static void Histogram(ArrayView<byte> data, ArrayView<uint> counts)
    {
        ArrayView<uint> local = SharedMemory.Allocate<uint>(Bins);
        int t = Group.IdxX;
        local[t] = 0;
        Group.Barrier();
        for (int i = Grid.IdxX * Bins + t; i < data.IntLength; i += Grid.DimX * Bins)
            ILGPU.Atomic.Add(ref local[(int)data[i]], 1u);
        Group.Barrier();
        ILGPU.Atomic.Add(ref counts[t], local[t]);
    }

    public static void Transpose(
        ArrayView<float> source, int height, int width, ArrayView<float> result, int resultHeight, int resultWidth)
    {
        ArrayView<float> tile = SharedMemory.Allocate<float>(Tile * (Tile + 1));
        int x = Group.IdxX, y = Group.IdxY, left = Grid.IdxX * Tile, top = Grid.IdxY * Tile;
        for (int j = 0; j < Tile; j += TileRows)
            tile[(y + j) * (Tile + 1) + x] = source[(top + y + j) * width + left + x];
        Group.Barrier();
        for (int j = 0; j < Tile; j += TileRows)
            result[(left + y + j) * resultWidth + top + x] = tile[x * (Tile + 1) + y + j];
    }

    public static void NaiveProduct(
        ArrayView<float> a, int aRows, int depth, ArrayView<float> b, int bRows, int bColumns,
        ArrayView<float> c, int rows, int columns)
    {
        int column = Column, row = Row;
        if (row >= rows || column >= columns)
            return;
        for (int k = 0; k < depth; k++)
            c[row * columns + column] += a[row * depth + k] * b[k * columns + column];
    }

    public static void TiledProduct(
        ArrayView<float> a, int aRows, int depth, ArrayView<float> b, int bRows, int bColumns,
        ArrayView<float> c, int rows, int columns)
    {
        ArrayView<float> tileA = SharedMemory.Allocate<float>(Tile * Tile);
        ArrayView<float> tileB = SharedMemory.Allocate<float>(Tile * Tile);
        int x = Group.IdxX, y = Group.IdxY, column = Grid.IdxX * Tile + x, row = Grid.IdxY * Tile + y;
        float sum = 0;
        for (int start = 0; start < depth; start += Tile)
        {
            tileA[y * Tile + x] = a[row * depth + start + x];
            tileB[y * Tile + x] = b[(start + y) * columns + column];
            Group.Barrier();
            for (int k = 0; k < Tile; k++)
                sum += tileA[y * Tile + k] * tileB[k * Tile + x];
            Group.Barrier();
        }
        c[row * columns + column] = sum;
    }

    public static void Convolve(
        ArrayView<float> image, int height, int width, ArrayView<float> weights, int weightRows, int weightColumns,
        ArrayView<float> result, int resultHeight, int resultWidth)
    {
        int x = Column, y = Row;
        if (x < Radius || y < Radius || x >= width - Radius || y >= height - Radius)
            return;
        float sum = 0;
        for (int dy = -Radius; dy <= Radius; dy++)
        {
            for (int dx = -Radius; dx <= Radius; dx++)
                sum += image[(y + dy) * width + x + dx] * weights[(dy + Radius) * (2 * Radius + 1) + dx + Radius];
        }
        result[y * width + x] = sum;
    }

    public static void Stencil(
        ArrayView<double> u, int depth, int height, int width,
        ArrayView<double> next, int nextDepth, int nextHeight, int nextWidth)
    {
        int x = Column, y = Row, z = Grid.IdxZ;
        if (x < 1 || y < 1 || z < 1 || x >= width - 1 || y >= height - 1 || z >= depth - 1)
            return;
        int plane = height * width, i = z * plane + y * width + x;
        next[i] = 0.4 * u[i] + 0.1 * (u[i - 1] + u[i + 1] + u[i - width] + u[i + width] + u[i - plane] + u[i + plane]);
    }

    public static void NBody(ArrayView<Body> bodies, ArrayView<Force> forces)
    {
        int i = Column;
        if (i >= bodies.IntLength)
            return;
        Body self = bodies[i];
        float x = 0, y = 0, z = 0;
        for (int j = 0; j < bodies.IntLength; j++)
        {
            Body other = bodies[j];
            float dx = other.X - self.X, dy = other.Y - self.Y, dz = other.Z - self.Z;
            float square = dx * dx + dy * dy + dz * dz + Softening;
            float pull = other.Mass / (square * XMath.Sqrt(square));
            x += dx * pull;
            y += dy * pull;
            z += dz * pull;
        }
        forces[i] = new Force(x, y, z);
    }

    public static void BlackScholes(
        ArrayView<float> price, ArrayView<float> strike, ArrayView<float> years,
        ArrayView<float> call, ArrayView<float> put)
    {
        int i = Column;
        if (i >= price.IntLength)
            return;
        float spread = Volatility * XMath.Sqrt(years[i]);
        float d1 = (XMath.Log(price[i] / strike[i]) + (Rate + 0.5f * Volatility * Volatility) * years[i]) / spread;
        float n1 = NormalBelow(d1), n2 = NormalBelow(d1 - spread);
        float discounted = strike[i] * XMath.Exp(-Rate * years[i]);
        call[i] = price[i] * n1 - discounted * n2;
        put[i] = discounted * (1 - n2) - price[i] * (1 - n1);
    }

    public static void Mandelbrot(int limit, ArrayView<int> steps, int height, int width)
    {
        int column = Column, row = Row;
        if (row >= height || column >= width)
            return;
        float cx = 3f * column / width - 2, cy = 3f * row / height - 1.5f;
        float x = 0, y = 0;
        int n = 0;
        for (; n < limit && x * x + y * y <= 4; n++)
        {
            float next = x * x - y * y + cx;
            y = 2 * x * y + cy;
            x = next;
        }
        steps[row * width + column] = n;
    }

    public static void Iterate(int times, ArrayView<float> a)
    {
        int i = Column;
        if (i >= a.IntLength)
            return;
        for (int m = 0; m < times; m++)
            a[i] = a[i] * a[i] * 0.1f - a[i] - 10;
    }
}
