using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Objects;

/// <summary>Captured variables, fields and statics that a loop changes, and the locks around them.</summary>
public class SharedVariableTests
{
    private const int Many = 5000;

    private static int _scale = 2, _hits;
    private static float[] _table = [1, 2];
    private static DeviceArray<int>? _onDevice;
    private readonly Lock _gate = new();
    private long _total;

    private static Node Settings { get; set; } = new() { Value = 5 };

    [Fact]
    public void StaticsAreAsTheyAreAtEachCall()
    {
        for (int round = 0; round < 3; round++)
        {
            (_scale, _table, Settings) = (round, [round, 7], new Node { Value = -round });
            Agree(i => _scale * _table[i % 2] + Settings.Value);
        }
        _hits = 0;
        Gpu.For(0, 2, i => _table[i] = Interlocked.Increment(ref _hits) * 0 + 9);
        Assert.Equal((2, 9, 9), (_hits, _table[0], _table[1]));
    }

    [Fact]
    public void ADeviceArrayMayBeStaticOrNull()
    {
        _onDevice = null;
        Assert.Equal(-4, Gpu.Sum(0, 4, i => _onDevice is null ? -1 : _onDevice[i]));
        using (_onDevice = Gpu.CreateArray([1, 2, 3, 4]))
        {
            Assert.Equal(10, Gpu.Sum(0, 4, i => _onDevice is null ? -1 : _onDevice[i]));
        }
    }

    [Fact]
    public void InterlockedReachesVariablesAndFields()
    {
        (int count, Node node, (int Low, long High) pair) = (10, new(), default);
        Gpu.For(0, Many, i =>
        {
            Interlocked.Increment(ref count);
            Interlocked.Add(ref _total, i);
            Interlocked.Add(ref node.Value, 2);
            Interlocked.Add(ref pair.High, 3);
        });
        Assert.Equal((Many + 10, Many * (Many - 1L) / 2, 2 * Many, (0, 3L * Many)), (count, _total, node.Value, pair));
    }

    [Fact]
    public void TwoObjectsOfAClassKeepTheirOwnFields()
    {
        (Node even, Node odd) = (new(), new());
        foreach (Node second in new[] { odd, even })
        {
            Gpu.For(0, 9, i => Interlocked.Add(ref i % 2 == 0 ? ref even.Value : ref second.Value, 1));
        }
        Assert.Equal((14, 4), (even.Value, odd.Value));
    }

    [Fact]
    public void AFlagMayBeStoredPlainly()
    {
        (bool changed, bool never, int found) = (false, false, -1);
        Node? winner = null;
        Node[] nodes = Node.Ring(100);
        Gpu.For(0, 100, i =>
        {
            if (i == 77)
            {
                (changed, found, winner) = (true, i, nodes[i]);
            }
            if (i < 0)
            {
                never = true;
            }
        });
        Assert.Equal((true, false, 77, nodes[77]), (changed, never, found, winner));
    }

    [Fact]
    public void ARaceOnAVariableIsRefused()
    {
        (int total, int best) = (0, 0);
        Refused(i => total += i, "'total'", "SharedVariableTests.cs", "Interlocked");
        Refused(i => best = Math.Max(best, i), "'best'");
        Refused(i => _total++, "'_total'");
        Refused(i => _hits += i, "'_hits'");
    }

    [Fact]
    public void ALockGuardsVariables()
    {
        object gate = new();
        (long sum, int best, int where) = (0, -1, -1);
        Gpu.For(0, Many, i =>
        {
            lock (gate)
            {
                sum += i;
                if (i * 37 % Many > best)
                {
                    (best, where) = (i * 37 % Many, i);
                }
            }
            lock (_gate)
            {
                _total += 2;
            }
        });
        Assert.Equal((Many * (Many - 1L) / 2, Many - 1, Many - 1, 2L * Many), (sum, best, where * 37 % Many, _total));
    }

    [Fact]
    public void AnyObjectIsALock()
    {
        AgreeOn(() => Node.Ring(7), nodes => i => { lock (nodes[i % 7]) { nodes[i % 7].Value += i; } }, Many);
        AgreeOn(() => new int[3], bins => i => { lock (bins) { bins[i % 3] += i; } }, Many);
        AgreeOn(() => new int[3], bins => i => { lock (typeof(Node)) { bins[i % 3] += i; } }, Many);
        AgreeOn(() => new Account(), account => account.Deposit, Many);
        AgreeOn(
            () => Node.Ring(5),
            nodes => i =>
            {
                (Node low, Node high) = (nodes[i % 2], nodes[2 + i % 3]);
                lock (low)
                {
                    lock (high)
                    {
                        (low.Value, high.Value) = (low.Value - i, high.Value + i);
                    }
                }
            },
            Many);
    }

    [Fact]
    public void LocalFinallyMayTakeALock()
    {
        object gate = new();
        long total = 0;
        int[] bins = new int[10];
        Gpu.For(0, Many, () => 0L, (i, _, sum) => sum + i, sum => { lock (gate) { total += sum; } });
        Gpu.For(0, Many, () => new int[bins.Length], (i, _, own) => { own[i % 10]++; return own; }, own =>
        {
            lock (gate)
            {
                for (int bin = 0; bin < own.Length; bin++)
                {
                    bins[bin] += own[bin];
                }
            }
        });
        Assert.Equal(Many * (Many - 1L) / 2, total);
        Assert.All(bins, count => Assert.Equal(Many / 10, count));
    }

    [Fact]
    public void AFaultReleasesItsLock()
    {
        using GPGPU gpu = TestDevice.Create();
        var node = new Node();
        void Count(int failing) => gpu.For(0, Many, i =>
        {
            lock (node)
            {
                node.Value += 1 + 0 / (i - failing);
            }
        });
        Assert.Equal(40, Assert.Throws<CudafyHostException>(() => Count(40)).LoopIndex);
        node.Value = 0;
        Count(-1);
        Assert.Equal(Many, node.Value);
    }

    private sealed class Account
    {
        public long Balance;

        public void Deposit(int amount)
        {
            lock (this)
            {
                Add(amount);
            }
        }

        private void Add(int amount)
        {
            lock (this)
            {
                Balance += amount;
            }
        }
    }
}
