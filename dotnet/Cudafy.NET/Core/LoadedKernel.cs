using System.Reflection;

namespace Cudafy.Host;

/// <summary>A kernel of a loaded program.</summary>
internal sealed class LoadedKernel(LoadedProgram program, int index, ulong id)
{
    public readonly LoadedProgram Program = program;
    public readonly ManifestFunction Function = program.Functions[index];
    public readonly ulong Id = id;

    /// <summary>The static fields that it reads.</summary>
    public readonly StaticCopy[] Statics = program.Functions[index].NeedsCudaSource
        ? program.Statics
        : Array.FindAll(program.Statics, copy => Array.IndexOf(copy.Variable.Kernels, index) >= 0);

    /// <summary>The module, among those that launches by name see, that has it or its generic definition; else null.</summary>
    public LoadedProgram? Root = program;

    public Delegate? LastDelegate;

    private bool _hasRunConstructors = program.Functions[index].InitializedTypes.Length == 0;

    /// <summary>Its C# method, closed if generic; null for hand-written code.</summary>
    public MethodInfo? Method
    {
        get => field ??= GenericKernels.Close(Program.Module.ResolveMethod(Function), Function.TypeArguments);
        set;
    }

    /// <summary>Call before each launch, so that the kernel finds the program's statics as .NET's own code would.</summary>
    public void Prepare()
    {
        HotReload.RefuseEdited(Program.Manifest);
        if (!_hasRunConstructors)
        {
            Program.Module.RunStaticConstructors(Function);
            _hasRunConstructors = true;
        }
        foreach (StaticCopy copy in Statics)
        {
            copy.Refresh();
            Program.Device.NoteRecorded(copy);
        }
    }

    /// <summary>Such as " ('a')" for the argument at an index, or nothing if there is no such parameter.</summary>
    public string QuoteParameter(int position) =>
        Function.Parameters.Where(parameter => parameter.Passing != Passing.Thread).ElementAtOrDefault(position) is { } found
            ? $" ('{found.Name}')"
            : "";
}
