using Cudafy.Compilers;
using Cudafy.Host;

namespace Cudafy.Tests.Loops;

/// <summary>What a GPU would get for a loop whose captures are as they are declared.</summary>
internal static class LoopCode
{
    public static CudafyModule Module(Delegate kernel, params Delegate[] lambdas) =>
        new(Translation.OfKernel(new KernelSpec(kernel.Method, [.. lambdas.Select(lambda => lambda.Method)], ClosureShape.Declared), []));

    public static string Ptx(bool checks, Delegate kernel, params Delegate[] lambdas)
    {
        CudafyModule module = Module(kernel, lambdas);
        module.Checks = checks;
        try
        {
            module.Compile(new CompileProperties());
        }
        catch (CudafyCompileException error) when (error.Message.StartsWith("No CUDA compiler", StringComparison.Ordinal))
        {
            Assert.Skip("No CUDA compiler is installed.");
        }
        return module.PTX!.PTX;
    }
}
