using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Objects;

public class ExceptionTests
{
    private readonly int[] _values = [4, 0, 2];

    private static string Excuse { get; } = new('z', 3);

    [Fact]
    public void ACatchTakesItsOwnType() => Agree(i =>
    {
        try
        {
            return checked(100 / _values[i] * (i == 2 ? int.MaxValue : 1));
        }
        catch (DivideByZeroException)
        {
            return -1;
        }
        catch (ArithmeticException)
        {
            return -2;
        }
        catch (SystemException)
        {
            return -3;
        }
    });

    [Fact]
    public void ItPassesThroughCallsAndTheirFinallies()
    {
        static int Descend(int depth, ref int trail)
        {
            try
            {
                return depth == 0 ? throw new InvalidOperationException() : Descend(depth - 1, ref trail);
            }
            finally
            {
                trail = 3 * trail + depth;
            }
        }
        Agree(i =>
        {
            int trail = 1;
            try
            {
                Descend(i, ref trail);
            }
            catch (InvalidOperationException)
            {
                trail = -trail;
            }
            return trail;
        });
    }

    [Fact]
    public void AFilterSeesTheException() => Agree(i =>
    {
        try
        {
            try
            {
                throw i % 2 == 0 ? new CodedException(i) : new ArgumentException("odd");
            }
            catch (CodedException error) when (error.Code > 3)
            {
                return error.Code + error.Message.Length;
            }
            catch (Exception) when (i == 1)
            {
                throw;
            }
        }
        catch (Exception error)
        {
            return error is ArgumentException ? -error.Message.Length : -100;
        }
    });

    [Fact]
    public void AFinallyRunsOnAFault()
    {
        using GPGPU gpu = TestDevice.Create();
        using DeviceArray<int> ran = gpu.CreateArray<int>(1);
        var node = new Node();
        CudafyHostException fault = Assert.Throws<CudafyHostException>(() => gpu.For(1, 2, i =>
        {
            try
            {
                ran[0] = 8 / _values[i];
            }
            finally
            {
                ran[0] = node.Value = 7;
            }
        }));
        Assert.IsType<DivideByZeroException>(fault.InnerException);
        Assert.Equal((1, 7, 7), (fault.LoopIndex, ran[0], node.Value));
    }

    [Fact]
    public void TheHostGetsTheMessage()
    {
        string reason = $"No más <{_values.Length}>";
        Node[] nodes = Node.Ring(2);
        SameCause(_ => throw new InvalidOperationException(reason));
        SameCause(i => throw new FormatException(nodes[i].Name));
        SameCause(_ => throw new TimeoutException(Excuse));
        SameCause(i => throw new ArgumentOutOfRangeException(nameof(i), "Too far."));
        SameCause(i => throw new ArgumentException("Not that.", nameof(i)));
        SameCause(i =>
        {
            try
            {
                _values[i + 5] = 0;
            }
            catch (IndexOutOfRangeException inner)
            {
                throw new InvalidOperationException("Wrapped.", inner);
            }
        });
    }

    private static void SameCause(Action<int> body)
    {
        Exception expected = Assert.ThrowsAny<Exception>(() => body(0));
        using GPGPU gpu = TestDevice.Create();
        Exception? cause = Assert.Throws<CudafyHostException>(() =>
        {
            gpu.For(0, 1, body);
            gpu.Synchronize();
        }).InnerException;
        Assert.Equal((expected.GetType(), expected.Message), (cause?.GetType(), cause?.Message));
    }

    private sealed class CodedException(int code) : Exception("coded")
    {
        public int Code => code;
    }
}
