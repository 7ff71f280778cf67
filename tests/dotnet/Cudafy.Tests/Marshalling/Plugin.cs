using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.Loader;

namespace Cudafy.Tests.Marshalling;

/// <summary>A class whose method no code of this assembly overrides.</summary>
[Cudafy]
public class Figure
{
    public int Side { get; set; } = 3;

    public virtual int Area() => Side * Side;

    public int Twice() => 2 * Area();

    public int Scaled(int factor) => factor * Area();
}

/// <summary>Classes derived from <see cref="Figure"/>, in an assembly that neither the build nor a kernel knows.</summary>
internal static class Plugin
{
    private static readonly Assembly Loaded = Build();

    /// <summary>Its area is a field of its own.</summary>
    public static Figure Overriding(int area)
    {
        Figure figure = Create("Overriding");
        figure.GetType().GetField("Known")!.SetValue(figure, area);
        return figure;
    }

    public static Figure Inheriting() => Create("Inheriting");

    private static Figure Create(string name) => (Figure)Activator.CreateInstance(Loaded.GetType(name)!)!;

    private static Assembly Build()
    {
        var assembly = new PersistedAssemblyBuilder(new AssemblyName("FigurePlugin"), typeof(object).Assembly);
        ModuleBuilder module = assembly.DefineDynamicModule("FigurePlugin");
        module.DefineType("Inheriting", TypeAttributes.Public, typeof(Figure)).CreateType();
        TypeBuilder type = module.DefineType("Overriding", TypeAttributes.Public, typeof(Figure));
        FieldBuilder known = type.DefineField("Known", typeof(int), FieldAttributes.Public);
        ILGenerator area = type
            .DefineMethod(nameof(Figure.Area), MethodAttributes.Public | MethodAttributes.Virtual | MethodAttributes.HideBySig, typeof(int), [])
            .GetILGenerator();
        area.Emit(OpCodes.Ldarg_0);
        area.Emit(OpCodes.Ldfld, known);
        area.Emit(OpCodes.Ret);
        type.CreateType();

        DirectoryInfo folder = Directory.CreateTempSubdirectory("cudafy-plugin");
        AppDomain.CurrentDomain.ProcessExit += (_, _) => folder.Delete(recursive: true);
        string path = Path.Combine(folder.FullName, "FigurePlugin.dll");
        assembly.Save(path);
        return AssemblyLoadContext.Default.LoadFromAssemblyPath(path);
    }
}
