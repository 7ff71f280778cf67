using Cudafy.Host;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Marshalling;

public class CopiedObjectTests
{
    private delegate void Kernel<in T>(T subject, int[] r);

    private static GPGPU Gpu => TestDevice.With(typeof(Kernels));

    [Fact]
    public void NullsEmptiesAndSecondNamesKeepTheirMeaning()
    {
        int[] shared = [1];
        var first = new Node { Values = shared, Name = "" };
        Node[] graphs =
        [
            new(),
            first,
            new() { Values = [], Others = [], Next = first },
            new() { Values = [], Others = new int[int.Parse("0")] },
            new() { Values = shared, Others = shared, Name = "a" },
        ];
        graphs[^1].Next = graphs[^1];
        Assert.All(graphs, node => Agree(Kernels.Describe, node));
    }

    [Fact]
    public void ACallOnANullFieldFaults()
    {
        Assert.Throws<NullReferenceException>(() => Kernels.CallNext(new Node(), new int[1]));
        Refused(() => Run(Gpu, nameof(Kernels.CallNext), new Node()), "NullReferenceException");
        Agree(Kernels.CallNext, new Node { Next = new() });
    }

    [Fact]
    public void AFieldIsThatOfTheClassThatDeclaresIt() => Agree(Kernels.Gains, new Top());

    [Fact]
    public void AnOverrideThatTheKernelLacksIsRefused()
    {
        Agree(Kernels.Twice, new Figure());
        Agree(Kernels.Twice, Plugin.Inheriting());
        Agree(Kernels.Side, Plugin.Overriding(50));
        Agree(Kernels.Twice, new Named());
        Figure special = Plugin.Overriding(50);
        Refused(() => Run(Gpu, nameof(Kernels.Twice), special), "Overriding", "virtual");
        Refused(() => Run(Gpu, nameof(Kernels.TwiceFirst), new[] { special }), "Overriding", "virtual");
    }

    [Fact]
    public void AnObjectThatWasCopiedAsItsBaseIsRefusedAsItself()
    {
        using GPGPU gpu = TestDevice.Create();
        var unmarked = new Unmarked();
        DeviceClassHelper.CreateDeviceObject(gpu, unmarked);
        gpu.LoadModule(TestDevice.Translate(typeof(Kernels)));
        Refused(() => Run(gpu, nameof(Kernels.Extra), unmarked), "Unmarked", "[Cudafy]");
        Assert.Equal(unmarked.Extra, Run(gpu, nameof(Kernels.Extra), new Unmarked()));
    }

    private static void Agree<T>(Kernel<T> kernel, T subject)
    {
        int[] expected = new int[1];
        kernel(subject, expected);
        Assert.Equal(expected[0], Run(Gpu, kernel.Method.Name, subject));
    }

    private static int Run<T>(GPGPU gpu, string kernel, T subject)
    {
        using DeviceArray<int> r = gpu.CreateArray<int>(1);
        gpu.Launch(1, 1, kernel, DeviceClassHelper.CreateDeviceObject(gpu, subject), r);
        return r.ToArray()[0];
    }

    [Cudafy]
    private class Node
    {
        public int[]? Values;
        public int[]? Others;
        public string? Name;
        public Node? Next;

        public int Constant() => 42;
    }

    private sealed class Unmarked : Node
    {
        public int Extra = 9;
    }

    private sealed class Named : Figure
    {
        public override string ToString() => "figure";
    }

    private class Bottom
    {
        private readonly int _gain = 2;

        public int BottomGain => _gain;
    }

    // A device cannot hold this one, so the layout has two fields of the name where the class has three.
    private class Middle : Bottom
    {
        private readonly List<int> _gain = [];

        public int Count => _gain.Count;
    }

    private sealed class Top : Middle
    {
        private readonly int _gain = 7;

        public int TopGain => _gain;
    }

    private static class Kernels
    {
        [Cudafy]
        public static void Describe(Node node, int[] r) =>
            r[0] = (node.Values == null ? 1 : 0) + (node.Values == node.Others ? 2 : 0) + (node.Name is null ? 4 : 0) +
                (node.Next == node ? 8 : 0) + (node.Next?.Values?.Length ?? 5) * 16;

        [Cudafy]
        public static void CallNext(Node node, int[] r) => r[0] = node.Next!.Constant();

        [Cudafy]
        public static void Gains(Top top, int[] r) => r[0] = 10 * top.BottomGain + top.TopGain;

        [Cudafy]
        public static void Extra(Unmarked unmarked, int[] r) => r[0] = unmarked.Extra;

        [Cudafy]
        public static void Twice(Figure figure, int[] r) => r[0] = figure.Twice();

        [Cudafy]
        public static void TwiceFirst(Figure[] figures, int[] r) => r[0] = figures[0].Twice();

        [Cudafy]
        public static void Side(Figure figure, int[] r) => r[0] = figure.Side;
    }
}
