using Cudafy.Host;

namespace Cudafy.Tests.DeviceLibrary;

public class ClassTests
{
    private static GPGPU Gpu => TestDevice.With(typeof(ClassTests));

    [Fact]
    public void AKernelReadsAnObjectAndAllThatItRefersTo()
    {
        var layer = new Layer { Id = 2, Bias = 0.5, Weights = [1, 2, 3], Next = new() { Bias = 10, Weights = [4, 5, 6] } };
        object handle = DeviceClassHelper.CreateDeviceObject(Gpu, layer);
        Assert.Equal([17.5, 19.5, 21.5], Gpu.Results<double>(new(1, 3), nameof(Evaluate), 3, handle));
        Assert.Same(handle, DeviceClassHelper.TryGetDeviceObjectFromHostObject(Gpu, layer));
        Assert.Null(DeviceClassHelper.TryGetDeviceObjectFromHostObject(Gpu, new Layer()));
    }

    [Fact]
    public void AnArrayReachedTwiceIsCopiedOnceAndComesBack()
    {
        float[] shared = [1, 2];
        Layer[] layers = [new() { Weights = shared }, new() { Weights = shared }];
        Gpu.Launch(1, 2, nameof(Train), DeviceClassHelper.CreateDeviceObject(Gpu, layers));
        DeviceClassHelper.UpdateFromDevice(Gpu, layers[0]);
        Assert.Equal([4, 8], shared);
        Assert.Equal((1.0, 0.0), (layers[0].Bias, layers[1].Bias));
    }

    [Fact]
    public void AnObjectOnTheHostIsRefused() => Assert.Contains(
        nameof(DeviceClassHelper),
        Assert.Throws<ArgumentException>(() => Gpu.Results<double>(new(1, 1), nameof(Evaluate), 1, new Layer())).Message);

    [Cudafy]
    private static void Evaluate(GThread t, Layer first, double[] r)
    {
        r[t.threadIdx.x] = first.Id;
        for (Layer? layer = first; layer is not null; layer = layer.Next)
        {
            r[t.threadIdx.x] += layer.At(t.threadIdx.x);
        }
    }

    [Cudafy]
    private static void Train(GThread t, Layer[] layers)
    {
        foreach (Layer layer in layers)
        {
            layer.Weights[t.threadIdx.x] *= layer.Weights.Length;
        }
        layers[t.threadIdx.x].Bias = 1;
    }

    [Cudafy]
    internal class Node
    {
        public byte Id;
    }

    [Cudafy]
    internal sealed class Layer : Node
    {
        public double Bias;
        public float[] Weights = [];

        public Layer? Next { get; init; }

        public double At(int i) => Weights[i] + Bias;
    }
}
