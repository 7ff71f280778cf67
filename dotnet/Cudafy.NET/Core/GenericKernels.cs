using System.Reflection;

namespace Cudafy.Host;

/// <summary>Closes a generic kernel over the types that a launch implies.</summary>
internal static class GenericKernels
{
    /// <summary>The instance that takes arguments of these types, or null. Arrays decide before values, which can be converted.</summary>
    public static MethodInfo? Infer(MethodInfo definition, Type?[] argumentTypes)
    {
        Type[] parameters = [.. definition.GetParameters().Select(parameter => parameter.ParameterType).Where(type => type != typeof(GThread))];
        if (parameters.Length != argumentTypes.Length)
        {
            return null;
        }
        var found = new Dictionary<Type, Type>();
        foreach ((Type parameter, Type? argument) in parameters.Zip(argumentTypes).OrderBy(pair => !pair.First.HasElementType))
        {
            Unify(parameter, argument, found);
        }
        Type[] open = [.. definition.DeclaringType!.GetGenericArguments(), .. definition.GetGenericArguments()];
        return open.All(found.ContainsKey) ? Close(definition, [.. open.Select(type => found[type])]) : null;
    }

    /// <summary>Closes a definition over types as the manifest names them; null if one cannot be found.</summary>
    public static MethodInfo? Close(MethodInfo? definition, string[] typeNames)
    {
        if (definition is not { ContainsGenericParameters: true })
        {
            return definition;
        }
        Type?[] types = Array.ConvertAll(typeNames, name => Type.GetType(name, null, FindType));
        return types.Contains(null) ? null : Close(definition, (Type[])types!);
    }

    private static Type? FindType(Assembly? assembly, string name, bool ignoreCase) =>
        (assembly is null ? AppDomain.CurrentDomain.GetAssemblies() : [assembly]).Select(candidate => candidate.GetType(name)).FirstOrDefault(type => type is not null);

    private static MethodInfo? Close(MethodInfo definition, Type[] types)
    {
        try
        {
            Type owner = definition.DeclaringType!;
            int ownCount = owner.GetGenericArguments().Length;
            var method = ownCount == 0 ? definition : (MethodInfo)owner.MakeGenericType(types[..ownCount]).GetMemberWithSameMetadataDefinitionAs(definition);
            return method.IsGenericMethodDefinition ? method.MakeGenericMethod(types[ownCount..]) : method;
        }
        catch (ArgumentException)
        {
            // The types break a constraint.
            return null;
        }
    }

    private static void Unify(Type parameter, Type? argument, Dictionary<Type, Type> found)
    {
        if (argument is null || !parameter.ContainsGenericParameters)
        {
            return;
        }
        if (parameter.IsGenericParameter)
        {
            found.TryAdd(parameter, argument);
        }
        else if (parameter.HasElementType)
        {
            Unify(parameter.GetElementType()!, argument.GetElementType(), found);
        }
        else if (argument.IsArray)
        {
            // A DeviceArray<T> parameter.
            Unify(parameter.GetGenericArguments()[0], argument.GetElementType(), found);
        }
        else if (Nullable.GetUnderlyingType(parameter) is { } inner)
        {
            Unify(inner, argument, found);
        }
        else if (argument.IsGenericType && argument.GetGenericTypeDefinition() == parameter.GetGenericTypeDefinition())
        {
            foreach ((Type open, Type closed) in parameter.GetGenericArguments().Zip(argument.GetGenericArguments()))
            {
                Unify(open, closed, found);
            }
        }
    }
}
