using Cudafy.Host;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Host;

public sealed class DeviceClassTests
{
    private static GPGPU Gpu => TestDevice.With(typeof(Kernels));

    [Fact]
    public void ADerivedInstancePassesForItsBaseAndItsChangesComeBack()
    {
        var shape = new Square { Scale = 3, Side = 2, Points = [1, 2], Name = "abc" };
        Gpu.Launch().Grow(DeviceClassHelper.CreateDeviceObject(Gpu, shape));
        shape.Side = 7;
        DeviceClassHelper.UpdateFromDevice(Gpu, shape);
        Assert.Equal([6, 9], shape.Points);
        Assert.Equal((0, 7.0), ((int)shape.Scale, shape.Side));
        Assert.Equal([6, 9], Gpu.Read((float[])DeviceClassHelper.TryGetDeviceObjectFromHostObject(Gpu, shape.Points)!));
    }

    [Fact]
    public void SharedPartsCyclesAndNullsKeepTheirShape()
    {
        float[] points = [1];
        var first = new Square { Side = 10, Points = points };
        var second = new Square { Side = 200, Points = points, Next = first };
        first.Next = second;
        Square[] all = [first, second, new() { Side = 3000, Points = points }];
        Gpu.Launch(1, 1, "AddNeighbours", DeviceClassHelper.CreateDeviceObject(Gpu, all));
        DeviceClassHelper.UpdateFromDevice(Gpu, points);
        Assert.Equal([211], points);
    }

    [Fact]
    public void AMarkedClassCanBeCopiedBeforeItsModuleIsLoaded()
    {
        using GPGPU gpu = TestDevice.Create();
        var shape = new Shape { Scale = 2, Points = [4] };
        object handle = DeviceClassHelper.CreateDeviceObject(gpu, shape);
        Assert.Same(handle, DeviceClassHelper.CreateDeviceObject(gpu, shape));
        gpu.LoadModule(TestDevice.Translate(typeof(Kernels)));
        gpu.Launch(1, 1, "Grow", handle);
        DeviceClassHelper.UpdateFromDevice(gpu, shape);
        Assert.Equal([8], shape.Points);

        gpu.FreeAll();
        Assert.Null(DeviceClassHelper.TryGetDeviceMemoryFromHostObject(gpu, shape));
        Refused(() => gpu.Launch(1, 1, "Grow", handle), "freed");
    }

    [Fact]
    public void WrongObjectsAreRefused()
    {
        Shape[] shapes = [new()];
        Assert.Throws<ArgumentException>(() => Gpu.Launch(1, 1, "Grow", new Shape()));
        Refused(() => Gpu.Launch(1, 1, "Grow", DeviceClassHelper.CreateDeviceObject(Gpu, shapes)), "'shape'");
        Refused(() => Gpu.Launch(1, 1, "AddNeighbours", DeviceClassHelper.CreateDeviceObject(Gpu, shapes)), "'squares'");
        Refused(() => DeviceClassHelper.CreateDeviceObject(Gpu, new Random()), "System.Random", "[Cudafy]");
        Refused(() => DeviceClassHelper.UpdateFromDevice(Gpu, new Shape()), "not on the device");
    }

    [Cudafy]
    private class Shape
    {
        public byte Scale;
        public float[] Points = [];
        public string Name = "";
    }

    [Cudafy]
    private sealed class Square : Shape
    {
        public double Side;
        public Square? Next;
    }

    private static class Kernels
    {
        [Cudafy]
        public static void Grow(Shape shape)
        {
            for (int i = 0; i < shape.Points.Length; i++)
            {
                shape.Points[i] = shape.Points[i] * shape.Scale + shape.Name.Length;
            }
            shape.Scale = 0;
        }

        [Cudafy]
        public static void AddNeighbours(Square[] squares)
        {
            foreach (Square square in squares)
            {
                if (square.Next != null)
                {
                    square.Points[0] += (float)square.Next.Side;
                }
            }
        }
    }
}
