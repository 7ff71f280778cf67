using System.Reflection;

namespace Cudafy.Host;

/// <summary>All that one lambda kernel reaches from its lambdas' targets, as its manifest lists it.</summary>
internal sealed class Captures
{
    // Stands for what would be in an object that is null, or not of the class that the kernel was made for.
    private static readonly object Unreached = new();

    // Each comes after its holder.
    private readonly List<Capture> _all = [];
    private readonly KernelSpec _spec;

    public Captures(ManifestFunction function, KernelSpec spec)
    {
        _spec = spec;
        HasNull = Array.Exists(spec.Shape.Facts, fact => fact.Type is null);
        foreach (ObjectFact fact in spec.Shape.Facts)
        {
            At(fact.Lambda, fact.Path).RealType = fact.Type;
        }
        foreach (CapturedObject observed in function.Objects)
        {
            At(observed.Lambda, observed.Path).IsObserved = true;
        }

        // The delegates come last, and each is replaced by parameters that start with its name.
        ParameterInfo[] declared = spec.Method.GetParameters();
        int own = declared.Length - spec.Lambdas.Length;
        Parameters = new Capture[function.Parameters.Length - own];
        for (int i = 0; i < Parameters.Length; i++)
        {
            ManifestParameter parameter = function.Parameters[own + i];
            int lambda = Array.FindIndex(declared, own, taker => parameter.Name.StartsWith(taker.Name!, StringComparison.Ordinal)) - own;
            (Parameters[i] = At(lambda, parameter.CapturePath)).Parameter = parameter;
            Parameters[i].ArrayNumber = function.Parameters.Take(own + i).Count(earlier => earlier.Passing == Passing.Array);
        }
        foreach (Capture capture in _all)
        {
            Type type = capture.DeclaredType;
            capture.Calls = VirtualCalls.Of(function, type);
            capture.MayBeAddress = type.IsPointer || (function.MakesPointers && (type == typeof(nint) || type == typeof(nuint)));
        }
    }

    /// <summary>Those that the kernel takes, in its order.</summary>
    public Capture[] Parameters { get; }

    public bool HasNull { get; }

    public IEnumerable<string> NullNames => _spec.Shape.Facts.Where(fact => fact.Type is null).Select(fact => At(fact.Lambda, fact.Path).Name);

    /// <summary>The live value of each, at its <see cref="Capture.Index"/>.</summary>
    /// <param name="lambdas">In the order of the kernel's parameters.</param>
    /// <param name="shape">Theirs. The kernel is right for the values just if it was translated for that.</param>
    public object?[] Read(ReadOnlySpan<Delegate> lambdas, out ClosureShape shape)
    {
        object?[] values = new object?[_all.Count];
        bool mayDiffer = false;
        for (int i = 0; i < values.Length; i++)
        {
            Capture capture = _all[i];
            object? value = values[i] = capture.Holder is { } holder
                ? Step(capture, values[holder.Index], holder.RealType)
                : TargetOf(lambdas[capture.Lambda]);
            mayDiffer |= value is null || capture.IsObserved || capture.Calls is not null || capture.HasDimensions;
        }
        shape = mayDiffer ? ShapeOf(values) : ClosureShape.Declared;
        return values;
    }

    private static object? TargetOf(Delegate lambda) =>
        lambda.Target ?? (lambda.Method.IsStatic ? null : throw new CudafyHostException("The delegate of an instance method has a null target."));

    private static object? Step(Capture capture, object? holder, Type? expected) =>
        holder is not null && holder != Unreached && (expected is null || holder.GetType() == expected) ? capture.Field!.GetValue(holder) : Unreached;

    private ClosureShape ShapeOf(object?[] values)
    {
        List<ObjectFact>? facts = null;
        List<object?>? subjects = null;
        for (int i = 0; i < values.Length; i++)
        {
            Capture capture = _all[i];
            object? value = values[i];
            if (value is null ? capture.IsReference : IsUnusual(capture, value, values))
            {
                (facts, subjects) = (facts ?? [], subjects ?? []);
                int sameAs = value is null ? -1 : subjects.Count - 1;
                while (sameAs >= 0 && (subjects[sameAs] != value || facts[sameAs].Lambda != capture.Lambda || facts[sameAs].SameAs >= 0))
                {
                    sameAs--;
                }
                facts.Add(new ObjectFact(capture.Lambda, capture.Path, value?.GetType(), sameAs, Marshaller.LowerBoundsOf(value as Array)));
                subjects.Add(value);
            }
        }
        return facts is null ? ClosureShape.Declared : new ClosureShape([.. facts]);
    }

    // An array goes by its address and lengths, which say all but where its indices start.
    private bool IsUnusual(Capture capture, object value, object?[] values)
    {
        if (capture.Parameter is not null || value == Unreached)
        {
            return capture.HasDimensions && Marshaller.LowerBoundsOf(value as Array).Length > 0;
        }
        // What the kernel was told stays a fact, so that each translation knows more than the one before.
        if (capture.RealType is not null || capture.Calls?.OverriddenBy(value.GetType()).Length > 0)
        {
            return true;
        }
        foreach (Capture other in _all)
        {
            if (other != capture && capture.IsObserved && other.IsObserved && other.Lambda == capture.Lambda && values[other.Index] == value)
            {
                return true;
            }
        }
        return false;
    }

    private Capture At(int lambda, string[] path)
    {
        Capture? capture = _all.Find(known => known.Lambda == lambda && known.Path.AsSpan().SequenceEqual(path));
        if (capture is null)
        {
            Capture? holder = path.Length == 0 ? null : At(lambda, path[..^1]);
            _all.Add(capture = holder is null ? new(_all.Count, lambda, _spec.Lambdas[lambda]) : new(_all.Count, holder, path[^1]));
        }
        return capture;
    }
}
