using Cudafy.Compilers;
using Cudafy.Host;
using Cudafy.Translator;

namespace Cudafy.Tests.Modules;

/// <summary>CudafyModule and CudafyTranslator within one process. What needs several is in Cudafy.ProgramTests.</summary>
public class ModuleTests
{
    private static CudafyModule Translated() => CudafyTranslator.Translate(eArchitecture.Unknown, typeof(Kernels));

    private static int Run(CudafyModule module, string kernel)
    {
        using GPGPU gpu = TestDevice.Create(module);
        int[] result = gpu.Allocate<int>(3);
        gpu.Launch(1, 1, kernel, result);
        return gpu.GetValue(result, 0);
    }

    [Fact]
    public void MembersAreListedAsTheOldApiDid()
    {
        CudafyModule module = CudafyTranslator.Cudafy(eArchitecture.Emulator, typeof(Kernels), null, typeof(Kernels));
        Assert.Equal(nameof(Kernels), module.Name);
        Assert.Equal(["Cudafy.Tests.Modules.ModuleTestsKernelsPair", "Fill", "Gains", "Twice"], module.GetMemberNames().Order());
        Assert.Equal(["Pair"], module.Clone().Types.Keys);

        KernelMethodInfo fill = module.Functions["Fill"];
        Assert.Equal((typeof(Kernels).GetMethod("Fill"), eKernelMethodType.Global), (fill.Method, fill.MethodType));
        Assert.Equal(eKernelMethodType.Device, module.Functions["Twice"].MethodType);
        Assert.Equal("Int32[] result", fill.GetParametersString());
        Assert.Equal(fill.GetAssemblyChecksum(), fill.DeserializedChecksum);
        Assert.NotEqual(0, fill.DeserializedChecksum);
        Assert.Equal(6, module.Constants["Gains"].GetTotalLength());
        Assert.Equal(typeof(Kernels.Pair), module.Types.Single().Value.Type);
        Assert.True(module.TryVerifyChecksums());
    }

    [Fact]
    public void ModuleWithoutMembersOrCodeFailsItsChecks()
    {
        CudafyModule module = Translated();
        Assert.Contains("no PTX", Assert.Throws<CudafyException>(module.VerifyChecksums).Message);
        module.Reset();
        Assert.Empty(module.GetMemberNames());
        Assert.False(module.TryVerifyChecksums());
        Assert.Throws<CudafyCompileException>(() => new CudafyModule().Compile(new CompileProperties()));
    }

    [Fact]
    public void FilesAndStreamsGiveTheModuleBack()
    {
        string name = Path.Combine(Path.GetTempPath(), Guid.NewGuid().ToString());
        Assert.Null(CudafyModule.TryDeserialize(name, out string reason));
        Assert.Contains(name, reason);
        Translated().Serialize(name);
        using var stream = new MemoryStream();
        CudafyModule.Deserialize(name).Serialize(stream);
        Assert.True(CudafyModule.Clean(name));
        Assert.False(CudafyModule.Clean(name));

        stream.Position = 0;
        CudafyModule module = CudafyModule.Deserialize(stream);
        Assert.True(module.TryVerifyChecksums());
        Assert.Equal(2468, Run(module, "Fill"));
    }

    [Fact]
    public void EditedSourceIsWhatRuns()
    {
        TestDevice.RequireNativeCode("Edited CUDA C");
        CudafyModule module = CudafyTranslator.Cudafy(typeof(Kernels));
        bool hadPtx = module.HasPTX;
        module.SourceCode = module.SourceCode!.Replace("1234", "21");
        Assert.Equal(hadPtx, module.HasPTX);
        Assert.Equal(42, Run(module, "Fill"));
        Assert.Equal(42, Run(module.Clone(), "Fill"));
    }

    [Fact]
    public void OnlyListedFunctionsLaunch()
    {
        TestDevice.RequireNativeCode("Edited CUDA C");
        CudafyModule module = Translated();
        module.Functions.Remove("Fill", out KernelMethodInfo? fill);
        Assert.Throws<CudafyHostException>(() => Run(module, "Fill"));
        module.Functions["Renamed"] = fill!;
        Assert.Equal(2468, Run(module, "Renamed"));
    }

    [Theory]
    [InlineData(false, "int* result, int resultLen0", "resultLen0")]
    [InlineData(true, "int* result", "3")]
    public void SourceAndFunctionsCanBeGivenByHand(bool isDummy, string parameters, string value)
    {
        TestDevice.RequireNativeCode("Edited CUDA C");
        var module = new CudafyModule { SourceCode = $"extern \"C\" __global__ void Fill({parameters}) {{ result[0] = {value}; }}" };
        module.Functions.Add("Fill", new KernelMethodInfo(
            typeof(Kernels), typeof(Kernels).GetMethod("Fill"), eKernelMethodType.Global, isDummy, default, module));
        Assert.Equal(3, Run(module, "Fill"));
        Assert.True(module.Clone().TryVerifyChecksums());
    }

    [Fact]
    public void OldArchitecturesAreAMinimum()
    {
        TestDevice.RequireCompiler();
        CudafyModule module = CudafyTranslator.Cudafy(ePlatform.x86, eArchitecture.sm_11, typeof(Kernels));
        module.VerifyChecksums();
        Assert.True(module.PTX!.Architecture >= eArchitecture.sm_50);
        Assert.True(module.TryVerifyChecksums(ePlatform.Auto, eArchitecture.sm_11));
        Assert.Equal(2468, Run(module, "Fill"));
    }

    [Fact]
    public void EachEntryGetsASourceAndAnImage()
    {
        TestDevice.RequireCompiler();
        Assert.SkipWhen(TestDevice.CompilesWithClang, "A cubin needs a toolkit.");
        CompileProperties ptx = CompilerHelper.Create(arch: eArchitecture.sm_90);
        CompileProperties binary = CompilerHelper.Create(arch: eArchitecture.sm_80, mode: eCudafyCompileMode.Binary);
        ptx.CompilerPath = @"C:\Program Files\CUDA\v5.5\bin\nvcc.exe";
        CudafyModule module = CudafyTranslator.Cudafy([ptx, binary], typeof(Kernels)).Clone();

        Assert.Equal(module.GetSourceCodeFile(eArchitecture.sm_86)!.ID, Assert.Single(module.BinaryModules).SourceCodeID);
        Assert.Null(module.GetSourceCodeFile(eArchitecture.sm_75));
        Assert.True(module.HasPTXForPlatform(ePlatform.x64, eArchitecture.sm_100));
        Assert.False(module.HasPTXForPlatform(ePlatform.x64, eArchitecture.sm_80));
        Assert.True(module.HasProgramModuleForPlatform(ePlatform.x64, eArchitecture.sm_80));
        Assert.False(module.HasBinaryForPlatform(ePlatform.x64, eArchitecture.sm_90));
        module.RemovePTXModules();
        Assert.True(module is { HasPTX: false, HasBinary: true });
    }

    [Fact]
    public void CompilerOptionsReachTheCompilerAndItsErrorsComeBack()
    {
        TestDevice.RequireCompiler();
        var module = new CudafyModule { SourceCode = "extern \"C\" __global__ void k(int* a) { *a = VALUE; }" };
        Assert.Contains("VALUE", Assert.Throws<CudafyCompileException>(() => module.Compile(eGPUCompiler.CudaNvcc)).Message);
        NvccCompilerOptions options = NvccCompilerOptions.Createx64(eArchitecture.sm_13);
        options.AddOption("-arch=sm_80 -DVALUE=98765");
        module.CompilerOptionsList.Add(options);
        Assert.Contains("-DVALUE=98765", module.Compile(eGPUCompiler.CudaNvcc));
        Assert.Matches(@"(?s)\.target sm_80.*98765", module.PTX!.PTX);
    }

    [Fact]
    public void ArchitecturesStandForDevices()
    {
        Assert.Equal(eGPUType.Cuda, CompilerHelper.GetGPUType(eArchitecture.Unknown));
        Assert.Equal(eGPUType.OpenCL, CompilerHelper.GetGPUType(eArchitecture.OpenCL12));
        Assert.Equal(eCudafyCompileMode.TranslateOnly, CompilerHelper.Create(arch: eArchitecture.Emulator).CompileMode);
        Assert.Equal(2468, Run(CudafyTranslator.Cudafy(CompilerHelper.Create(arch: eArchitecture.OpenCL), typeof(Kernels)), "Fill"));
    }

    [Fact]
    public void StructWithAManagedReferenceIsRefusedByTypeAndField()
    {
        var error = Assert.Throws<CudafyLanguageException>(() => TestDevice.Translate(typeof(TakesOrder)));
        Assert.Matches("'[^']*Order'.*'Items'", error.Message);
    }

    public static class TakesOrder
    {
        [Cudafy]
        public static void Count(Order order, int[] result) => result[0] = order.Count;

        public struct Order
        {
            public int Count;
            public List<int> Items;
        }
    }

    public static class Kernels
    {
        [Cudafy]
        public static readonly float[,] Gains = new float[2, 3];

        [Cudafy]
        public static void Fill(int[] result) => result[0] = Twice(new Pair { First = 1234 });

        [Cudafy]
        public static int Twice(Pair pair) => 2 * pair.First;

        [Cudafy]
        public struct Pair
        {
            public int First;
        }
    }
}
