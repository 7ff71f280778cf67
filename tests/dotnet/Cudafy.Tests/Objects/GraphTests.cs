using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Objects;

/// <summary>What a loop reaches through references, on its way to the device and back.</summary>
public class GraphTests
{
    [Theory]
    [InlineData(3)]
    [InlineData(700)]
    [InlineData(200_000)]
    public void JaggedRowsAreReadAndWritten(int width) => AgreeOn(
        () => (From: Rows(8, width), To: Rows(8, width)),
        s => i =>
        {
            for (int j = 0; j < s.To[i].Length; j += 1 + j / 3)
            {
                s.To[i][j] = s.From[7 - i][j % s.From[7 - i].Length] * 2;
            }
        });

    [Fact]
    public void RowsThatAreCopiedGetJustTheirChanges()
    {
        using GPGPU gpu = TestDevice.Create();
        gpu.Core.AlwaysCopiesHostArrays = true;
        (float[][] expected, float[][] rows) = (Rows(5, 300_000), Rows(5, 300_000));
        Array.ForEach(expected, row => row[^1] = row[524_288 / 5] = -1);
        gpu.For(0, 5, i => rows[i][^1] = rows[i][524_288 / 5] = -1);
        (short, int, byte, int)[][] mixed = [new (short, int, byte, int)[7], new (short, int, byte, int)[400_000]];
        Array.Fill(mixed[1], ((short)1, 2, (byte)3, 4));
        gpu.For(0, 400_000, i => mixed[1][i].Item2 = i);
        Assert.True(mixed[1].Index().All(pair => pair.Item == (1, pair.Index, 3, 4)));
        Assert.True(expected.Zip(rows).All(pair => pair.First.SequenceEqual(pair.Second)));
    }

    [Fact]
    public void RowsMayBeNullEmptySharedOrOfAnyRank()
    {
        int[] shared = [1, 2];
        int[]?[][] cube = [[shared, null], [], [[], shared]];
        Agree(i => cube[i % 3].Length == 0 ? -1 : cube[i % 3][i / 3 % 2]?.Length ?? -2);
        Agree(i => cube[0][0] == cube[2][1] && cube[0][0] != cube[2][0] ? i : -1);
        int[][,] grids = [new int[,] { { 1, 2, 3 }, { 4, 5, 6 } }, new int[,] { { 7 } }];
        Agree(i => grids[i % 2][grids[i % 2].GetLength(0) - 1, 0]);
        string?[] words = ["one", null, "", "ünï"];
        Agree(i => words[i % 4] is { Length: > 0 } word ? word[0] + word.Length : words[i % 4] == "" ? 0 : -1);
        BothThrow<NullReferenceException>(i => cube[0][1]![0] = i);
        BothThrow<IndexOutOfRangeException>(i => cube[0][0]![2] = i);
    }

    [Fact]
    public void ObjectsGetTheFieldsThatChanged() => AgreeOn(() => Node.Ring(8), nodes => i => nodes[i].Value = nodes[i].Name.Length * i + 1);

    [Fact]
    public void CyclesAndNullsAreFollowed()
    {
        Node head = Node.Ring(5)[0];
        head.Next!.Other = head;
        Agree(i =>
        {
            Node at = head;
            for (int step = 0; step < i; step++)
            {
                at = at.Next!;
            }
            return at.Value + (at == head ? 100 : 0) + (at.Other?.Value ?? -10);
        });
    }

    [Fact]
    public void ALongChainNeedsNoStack()
    {
        Node? list = null;
        for (int i = 0; i < 300_000; i++)
        {
            list = new Node { Value = i % 7, Next = list };
        }
        Agree(
            i =>
            {
                int total = i;
                for (Node? at = list; at is not null; at = at.Next)
                {
                    total += at.Value;
                }
                return total;
            },
            2);
    }

    [Fact]
    public void ReferencesMayBeMoved()
    {
        AgreeOn(() => Node.Ring(8), nodes => i => nodes[i].Other = i % 3 == 0 ? null : nodes[i].Next!.Next);
        AgreeOn(() => (From: Node.Ring(8), To: new Node[8]), s => i => s.To[i] = s.From[7 - i]);
        AgreeOn(() => Rows(16, 2), rows => i => (rows[2 * i], rows[2 * i + 1]) = (rows[2 * i + 1], rows[2 * i]));
        AgreeOn(() => (Spare: new Node(), All: Node.Ring(8)), s => i => s.All[i].Other = s.Spare);
        AgreeOn(() => Node.Ring(8), nodes => i => nodes[i].Name = i % 2 == 0 ? "even" : "");
    }

    [Fact]
    public void AnArrayWithTwoNamesIsOneArray()
    {
        AgreeOn(
            () => (Rows: Rows(2, 8), Results: new float[8]),
            s =>
            {
                float[] first = s.Rows[0];
                return i =>
                {
                    first[i] = 50;
                    s.Rows[0][i]++;
                    s.Results[i] = first[i];
                };
            });
        using DeviceArray<int> values = Gpu.CreateArray<int>(8);
        DeviceArray<int>[] all = [values];
        int[] seen = new int[8];
        Gpu.For(0, 8, i =>
        {
            values[i] = 1;
            all[0][i] += i;
            seen[i] = values[i];
        });
        Assert.Equal(Enumerable.Range(1, 8), seen);
    }

    [Fact]
    public void RecordsTuplesAndAnonymousTypesBringTheirArrays()
    {
        Point2[] points = [new(1, 2), new(3, 4)];
        var table = new[] { new { Id = 1, Weights = new[] { 0.5, 2 } }, new { Id = 2, Weights = new[] { 7.0 } } };
        (int Scale, float[] Values)[] pairs = [(2, [1, 2]), (3, [4])];
        KeyValuePair<string, int[]> named = new("ab", [5, 6]);
        Agree(i => points[i % 2].X * points[1].Y);
        Agree(i => table[i % 2].Id * table[i % 2].Weights[^1]);
        Agree(i => pairs[i % 2].Scale * pairs[i % 2].Values[0]);
        Agree(i => named.Key.Length + named.Value[i % 2]);
    }

    [Fact]
    public void AStructKeepsTheFieldsThatTheBodyNeverReads()
    {
        static Order[] Orders() => [.. Enumerable.Range(0, 8).Select(i => new Order { Id = i, Customer = $"c{i}", Link = i % 2 == 0 ? new("urn:a" + i) : null })];
        AgreeOn(Orders, orders => i => orders[i].Price = orders[i].Id * 1.5);
        AgreeOn(() => (From: Orders(), To: new Order[8]), s => i => s.To[i] = s.From[7 - i] with { Price = i });
        Order one = Orders()[2];
        Agree(i => one.Id + i);
    }

    [Fact]
    public void OnlyTheFieldsThatAreUsedMustBeCopyable()
    {
        Job[] jobs = [new(3), new(4)];
        Agree(i => jobs[i % 2].Size);
        Refused(i => jobs[i].Size = jobs[i].Luck.Next(), "Random");
    }

    [Fact]
    public void WhatTheHostChangesBetweenCallsIsSeen()
    {
        Node[] nodes = Node.Ring(4);
        for (int round = 0; round < 3; round++)
        {
            nodes[round].Next = new Node { Value = 10 * round };
            Agree(i => nodes[i % 4].Next!.Value);
            GC.Collect();
        }
    }

    [Fact]
    public void ObjectsMayMoveWhileTheyAreWalked()
    {
        Node[] nodes = Node.Ring(100_000);
        using var stop = new CancellationTokenSource();
        var collector = new Thread(() =>
        {
            while (!stop.IsCancellationRequested)
            {
                GC.Collect(0);
                Thread.Sleep(1);
            }
        });
        collector.Start();
        try
        {
            Assert.Equal(nodes.Length - 1, Gpu.Sum(0, nodes.Length - 1, i => nodes[i].Next == nodes[i + 1] ? 1 : 0));
        }
        finally
        {
            stop.Cancel();
            collector.Join();
        }
    }

    [Fact]
    public async Task AQueuedLoopSeesWhatTheOneBeforeItLeft()
    {
        Node[] nodes = Node.Ring(64);
        int calls = 0, step = 1;
        var queued = new List<Task>();
        for (; step <= 4; step++)
        {
            queued.Add(Gpu.ForAsync(0, 64, i =>
            {
                nodes[i].Value = nodes[i].Value * 2 + step;
                Interlocked.Increment(ref calls);
            }, TestContext.Current.CancellationToken));
        }
        await Task.WhenAll(queued);
        Assert.Equal((256, 5 * 16 + 26), (calls, nodes[5].Value));
    }

    [Fact]
    public void ALoopOverObjectsCannotBeRecorded()
    {
        Node[] nodes = Node.Ring(2);
        using GPGPU gpu = TestDevice.Create();
        Assert.Contains("'nodes'", Assert.Throws<CudafyHostException>(() => gpu.Record(() => gpu.For(0, 2, i => nodes[i].Value++))).Message);
    }

    [Fact]
    public void FreeingTheProgramsPinnedMemoryLeavesOurs()
    {
        Node[] nodes = Node.Ring(2);
        using GPGPU gpu = TestDevice.Create();
        for (int round = 0; round < 2; round++)
        {
            gpu.For(0, 2, i => nodes[i].Value++);
            gpu.HostFreeAll();
        }
        Assert.Equal(3, nodes[1].Value);
    }

    private static float[][] Rows(int count, int width) =>
        [.. Enumerable.Range(0, count).Select(row => Enumerable.Range(row, width + row % 2).Select(value => (float)value).ToArray())];

    private sealed class Job(int size)
    {
        public readonly Random Luck = new(1);
        public readonly Stream Log = Stream.Null;
        public int Size = size;
    }
}
