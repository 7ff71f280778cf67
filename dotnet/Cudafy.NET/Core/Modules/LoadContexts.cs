using System.Reflection;
using System.Runtime.Loader;

namespace Cudafy;

/// <summary>Plug-ins: each has its own versions of libraries, and may be unloaded.</summary>
internal static class LoadContexts
{
    /// <summary>The first plug-in's among those of the assemblies, or else the program's own.</summary>
    public static AssemblyLoadContext Of(IEnumerable<Assembly> assemblies)
    {
        foreach (Assembly assembly in assemblies)
        {
            if (assembly != typeof(LoadContexts).Assembly && AssemblyLoadContext.GetLoadContext(assembly) is { } context && context != AssemblyLoadContext.Default)
            {
                return context;
            }
        }

        return AssemblyLoadContext.Default;
    }

    /// <summary>What a plug-in's code would get. Its libraries may not be loaded yet, since a kernel never runs on the host.</summary>
    public static List<Assembly> Dependencies(AssemblyLoadContext context)
    {
        List<Assembly> found = [.. context.Assemblies];
        for (int i = 0; i < found.Count && context != AssemblyLoadContext.Default; i++)
        {
            foreach (AssemblyName name in found[i].GetReferencedAssemblies())
            {
                if (TryLoad(context, name) is { } library && Of([library]) != AssemblyLoadContext.Default && !found.Contains(library))
                {
                    found.Add(library);
                }
            }
        }

        return found;
    }

    public static Assembly? TryLoad(AssemblyLoadContext context, AssemblyName name)
    {
        try
        {
            return context.LoadFromAssemblyName(name);
        }
        catch (Exception error) when (error is IOException or BadImageFormatException or ArgumentException or InvalidOperationException)
        {
            return null;
        }
    }

    /// <summary>Whatever remembers a plug-in's types must forget them, or it could never be collected.</summary>
    public static void WhenUnloaded(IEnumerable<Assembly> assemblies, Action forget)
    {
        foreach (Assembly assembly in assemblies)
        {
            if (assembly.IsCollectible && AssemblyLoadContext.GetLoadContext(assembly) is { } context)
            {
                context.Unloading += _ => forget();
            }
        }
    }

    /// <inheritdoc cref="WhenUnloaded(IEnumerable{Assembly}, Action)"/>
    public static void WhenUnloaded(Type type, Action forget)
    {
        if (type.IsCollectible)
        {
            WhenUnloaded([type.Assembly], forget);
            Array.ForEach(type.GenericTypeArguments, argument => WhenUnloaded(argument, forget));
        }
    }
}
