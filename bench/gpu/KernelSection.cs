using Cudafy.Compilers;
using Cudafy.Host;
using Cudafy.Translator;
using ILGPU;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;

namespace Cudafy.Bench.Gpu;

/// <summary>Times each kernel as C# before and after tuning, as hand-written CUDA C in two forms, and by ILGPU at two levels.</summary>
internal sealed class KernelSection : IDisposable
{
    private const int Rounds = 15;

    private static readonly Type[] Classes = [typeof(Kernels), typeof(EverydayKernels), typeof(FieldKernels)];

    private readonly CudafyModule module = CudafyTranslator.Cudafy(Classes);
    private readonly CudafyModule withoutChecks = CudafyTranslator.Cudafy(new CompileProperties { Checks = false }, Classes);
    private readonly GPGPU gpu;
    private readonly Report report;
    private readonly CudaAccelerator[] ilgpu = [StartIlgpu(OptimizationLevel.O1), StartIlgpu(OptimizationLevel.O2)];

    private KernelSection(GPGPU gpu, Report report) => (this.gpu, this.report) = (gpu, report);

    /// <summary>The names of the kernels to time, if not all.</summary>
    public static string[]? Only { get; set; }

    public static void Run(GPGPU gpu, Report report)
    {
        using var section = new KernelSection(gpu, report);
        section.Compare();
    }

    public void Dispose()
    {
        foreach (CudaAccelerator accelerator in ilgpu)
            accelerator.Context.Dispose();
        Driver.UsePrimaryContext();
    }

    private static CudaAccelerator StartIlgpu(OptimizationLevel level) =>
        Context.Create(builder => IlgpuContender.BestSettings(builder.Cuda(), level)).CreateCudaAccelerator(0);

    private static double Mean(IEnumerable<Times> all, Func<Times, double> ratio) =>
        Math.Exp(all.Select(times => Math.Log(ratio(times))).DefaultIfEmpty(double.NaN).Average());

    private void Compare()
    {
        var workloads = new Workloads(Sizes.Gpu);
        Times[] everyday = Measure("Everyday kernels", new EverydayWorkloads().Everyday());
        Times[] fields = Measure("Kernels from other fields", new EverydayWorkloads().Fields());
        Times[] classic = Measure("Classic kernels", workloads.All());
        Times[] all = [.. everyday, .. fields, .. classic];
        Times[] counting = [.. all.Where(times => times.Kernel == nameof(EverydayKernels.Count))];

        report.AtMost("Everyday kernels over plain CUDA C, without counting", Mean(everyday.Except(counting), times => times.OverPlain), 0.42);
        report.AtMost("Counting over plain CUDA C", Mean(counting, times => times.OverPlain), 0.02);
        report.AtMost("Kernels from other fields over plain CUDA C", Mean(fields, times => times.OverPlain), 0.55);
        ReportWorst("over plain CUDA C", all.Where(times => !times.HasIndicesFromData), times => times.OverPlain, 1.03);
        ReportWorst("with indices from data", all.Where(times => times.HasIndicesFromData), times => times.OverPlain, 1.10);
        ReportWorst("before tuning, over the same without checks", all, times => times.Built / times.Unchecked, 1.15);
        ReportWorst("in seconds to its final variant", all, times => times.TuningSeconds, 10);
        Times[] rest = [.. all.Except(counting)];
        report.Line($"\nBy geometric mean without counting, Cudafy takes {Mean(rest, times => times.OverPlain):F2} of plain CUDA C's time, " +
            $"{Mean(rest, times => times.Tuned / times.Ilgpu):F2} of ILGPU's, and before tuning {Mean(rest, times => times.Built / times.Plain):F2} " +
            $"of plain CUDA C's. The classic kernels take {Mean(classic, times => times.OverPlain):F2}.");
        report.Save("kernels.svg", Chart.Draw(
            $"Speed relative to plain CUDA C on an {gpu.GetDeviceProperties().Name} (longer is faster)",
            ["Cudafy", "CUDA C", "CUDA C, __restrict__", "ILGPU 1.5.3"],
            [.. everyday.Except(counting).Select(t => (t.Title, new[] { t.Plain / t.Tuned, 1, t.Plain / t.Restricted, t.Plain / t.Ilgpu }))]));
        if (Only is null)
            CompareAbstractions(workloads.NBody());
    }

    private void ReportWorst(string measure, IEnumerable<Times> all, Func<Times, double> ratio, double limit)
    {
        if (all.MaxBy(ratio) is { } worst)
            report.AtMost($"Worst kernel {measure} ({worst.Title})", ratio(worst), limit);
    }

    private void CompareAbstractions(Workload plain)
    {
        Workload[] twins = [plain, plain with { Kernel = nameof(Kernels.AbstractNBody) }];
        Tune(twins[1]);
        using var again = new CudafyContender(gpu, plain);
        for (int i = 0; i < 200; i++)
            again.Launch();
        Samples[] forms = Race(plain, () => new CudafyContender(gpu, twins[0]), () => new CudafyContender(gpu, twins[1]));
        report.Line($"\nN-body takes {forms[0]} ms, and {forms[1]} ms with generics, tuples and a lambda.");
        report.AtMost("Abstract n-body over its plain twin", forms[1].Median / forms[0].Median, 1.02);
    }

    private Times[] Measure(string title, IEnumerable<Workload> workloads)
    {
        report.Table($"{title}, in ms", "Kernel", "Cudafy", "Before tuning", "The same without checks", "CUDA C", "CUDA C, `__restrict__`",
            "ILGPU", "Over CUDA C", "Seconds to tune");
        return [.. workloads.Where(workload => Only?.Contains(workload.Kernel) != false).Select(Measure)];
    }

    private Times Measure(Workload workload)
    {
        Driver.UsePrimaryContext();
        if (workload.IsRight is null)
        {
            using var reference = new HandWritten(workload, restrict: false);
            reference.Launch();
            workload = workload.Expecting(reference.ReadResult());
        }
        Samples first = FirstLaunches(withoutChecks, workload), built = FirstLaunches(module, workload);
        double seconds = Tune(workload);
        Samples[] native = Race(workload,
            () => new CudafyContender(gpu, workload),
            () => new HandWritten(workload, restrict: false),
            () => new HandWritten(workload, restrict: true));
        Samples theirs = ilgpu.Select(accelerator => RaceIlgpu(accelerator, workload)).MinBy(samples => samples.Median)!;
        var times = new Times(workload.Title, workload.Kernel, workload.HasIndicesFromData,
            native[0].Median, built.Median, first.Median, native[1].Median, native[2].Median, theirs.Median, seconds);
        report.Row(workload.Title, native[0], built, first, native[1], native[2], theirs, times.OverPlain, seconds.ToString("F1"));
        return times;
    }

    // Too few for a trial to start.
    private Samples FirstLaunches(CudafyModule kernels, Workload workload)
    {
        gpu.LoadModule(kernels);
        using var contender = new CudafyContender(gpu, workload);
        contender.Launch();
        workload.Verify(contender.ReadResult(), contender.Name);
        return Samples.InTurns(3, () => Driver.Time(contender.Launch))[0];
    }

    private double Tune(Workload workload)
    {
        Driver.UsePrimaryContext();
        using var contender = new CudafyContender(gpu, workload);
        return Tuning.Settle(contender.Launch);
    }

    // ILGPU has contexts of its own, and does not notice when another becomes current.
    private static Samples RaceIlgpu(CudaAccelerator accelerator, Workload workload)
    {
        Driver.cuCtxSetCurrent(accelerator.NativePtr).Check();
        return VerifyAndTime(workload, [() => new IlgpuContender(accelerator, workload)])[0];
    }

    private static Samples[] Race(Workload workload, params Func<IContender>[] entries)
    {
        Driver.UsePrimaryContext();
        return VerifyAndTime(workload, entries);
    }

    private static Samples[] VerifyAndTime(Workload workload, Func<IContender>[] entries)
    {
        List<IContender> contenders = [.. entries.Select(make => make())];
        foreach (IContender contender in contenders)
        {
            contender.Launch();
            workload.Verify(contender.ReadResult(), contender.Name);
        }
        Samples[] samples = Samples.InTurns(Rounds, [.. contenders.Select(Timer)]);
        contenders.ForEach(contender => contender.Dispose());
        return samples;

        static Func<double> Timer(IContender contender) => () => Driver.Time(contender.Launch);
    }

    private sealed record Times(
        string Title, string Kernel, bool HasIndicesFromData,
        double Tuned, double Built, double Unchecked, double Plain, double Restricted, double Ilgpu, double TuningSeconds)
    {
        public double OverPlain => Tuned / Plain;
    }
}
