namespace Cudafy.Bench;

/// <summary>Ten kernels as a newcomer writes them, with flat arrays and sizes as arguments.</summary>
public static class EverydayKernels
{
    [Cudafy]
    public static void Add(GThread thread, float[] a, float[] b, int n, float[] c)
    {
        int i = thread.get_global_id(0);
        if (i < n)
            c[i] = a[i] + b[i];
    }

    [Cudafy]
    public static void Product(GThread thread, float[] a, float[] b, int n, float[] c)
    {
        int x = thread.get_global_id(0), y = thread.get_global_id(1);
        if (x >= n || y >= n)
            return;
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[y * n + k] * b[k * n + x];
        c[y * n + x] = sum;
    }

    [Cudafy]
    public static void ProductInTiles(GThread thread, float[] a, float[] b, int n, float[] c)
    {
        float[] left = thread.AllocateShared<float>("left", 32 * 32);
        float[] right = thread.AllocateShared<float>("right", 32 * 32);
        int tx = thread.threadIdx.x, ty = thread.threadIdx.y, x = thread.blockIdx.x * 32 + tx, y = thread.blockIdx.y * 32 + ty;
        float sum = 0;
        for (int at = 0; at < n; at += 32)
        {
            left[ty * 32 + tx] = a[y * n + at + tx];
            right[ty * 32 + tx] = b[(at + ty) * n + x];
            thread.SyncThreads();
            for (int k = 0; k < 32; k++)
                sum += left[ty * 32 + k] * right[k * 32 + tx];
            thread.SyncThreads();
        }
        c[y * n + x] = sum;
    }

    [Cudafy]
    public static void Blur(GThread thread, float[] image, float[] weights, int n, int r, float[] result)
    {
        int x = thread.get_global_id(0), y = thread.get_global_id(1);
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

    [Cudafy]
    public static void Heat(GThread thread, float[] u, int n, float[] next)
    {
        int x = thread.get_global_id(0), y = thread.get_global_id(1);
        if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
            return;
        int i = y * n + x;
        next[i] = 0.2f * (u[i] + u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
    }

    [Cudafy]
    public static void Flip(GThread thread, float[] a, int n, float[] b)
    {
        int x = thread.get_global_id(0), y = thread.get_global_id(1);
        if (x < n && y < n)
            b[x * n + y] = a[y * n + x];
    }

    [Cudafy]
    public static void RowProducts(GThread thread, float[] matrix, float[] vector, int count, int n, float[] result)
    {
        int row = thread.get_global_id(0);
        if (row >= count)
            return;
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += matrix[row * n + k] * vector[k];
        result[row] = sum;
    }

    [Cudafy]
    public static void Nearest(GThread thread, float[] points, float[] centres, int n, int dimensions, int count, int[] result)
    {
        int i = thread.get_global_id(0);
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

    [Cudafy]
    public static void Grey(GThread thread, byte[] colours, int n, byte[] grey)
    {
        int i = thread.get_global_id(0);
        if (i < n)
            grey[i] = (byte)((colours[3 * i] * 77 + colours[3 * i + 1] * 150 + colours[3 * i + 2] * 29) >> 8);
    }

    [Cudafy]
    public static void Count(GThread thread, byte[] data, int n, int[] counts)
    {
        int i = thread.get_global_id(0);
        if (i < n)
            Interlocked.Add(ref counts[data[i]], 1);
    }
}
