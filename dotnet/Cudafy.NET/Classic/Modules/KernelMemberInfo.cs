namespace Cudafy;

/// <summary>A function, constant or type of a module.</summary>
public abstract class KernelMemberInfo
{
    private readonly ManifestOrigin? _origin;
    private Type? _type;

    private protected KernelMemberInfo(string name, Type? type, bool isDummy, eCudafyDummyBehaviour behaviour, CudafyModule? parentModule)
    {
        Name = name;
        _type = type;
        IsDummy = isDummy;
        Behaviour = behaviour;
        ParentModule = parentModule;
    }

    private protected KernelMemberInfo(string name, ManifestOrigin origin, Dummy dummy, CudafyModule parentModule)
        : this(name, null, dummy != Dummy.No, dummy == Dummy.NotIncluded ? eCudafyDummyBehaviour.SuppressInclude : default, parentModule) =>
        _origin = origin;

    /// <summary>The name in the module.</summary>
    public string Name { get; private set; }

    /// <summary>The declaring type, or the type itself; null for hand-written code and if it cannot be found.</summary>
    public Type? Type => _type ??= _origin is null ? null : ParentModule!.LastSnapshot.ResolveType(_origin);

    /// <summary>Whether its code is hand-written CUDA C.</summary>
    public bool IsDummy { get; }

    /// <summary>Whether a dummy's file is included.</summary>
    public eCudafyDummyBehaviour Behaviour { get; }

    /// <summary>The CRC-32 that its assembly had when the module was made, or 0.</summary>
    public long DeserializedChecksum => (uint)(RecordedAssembly?.Checksum ?? 0);

    /// <summary>The module that lists it.</summary>
    public CudafyModule? ParentModule { get; }

    internal Dummy Dummy => !IsDummy ? Dummy.No : Behaviour == eCudafyDummyBehaviour.Default ? Dummy.Included : Dummy.NotIncluded;

    private ManifestAssembly? RecordedAssembly => _origin is null ? null : ParentModule!.Manifest.FindAssembly(_origin.Assembly);

    /// <summary>The CRC-32 of its assembly's file now, or 0 if there is none.</summary>
    public long GetAssemblyChecksum() => Type is null ? 0 : Assemblies.ChecksumOf(Type.Assembly);

    /// <summary>Whether its assembly is the one that the module was made from.</summary>
    public bool TryVerifyChecksums() => RecordedAssembly is not { } assembly || ParentModule!.IsUnchanged(assembly);

    /// <summary>Throws unless <see cref="TryVerifyChecksums"/> holds.</summary>
    /// <exception cref="CudafyException">Its assembly has changed.</exception>
    public void VerifyChecksums()
    {
        if (!TryVerifyChecksums())
        {
            throw new CudafyException($"The checksum of {Name} does not match: assembly {_origin!.Assembly} has changed.");
        }
    }

    /// <summary>The name.</summary>
    public override string ToString() => Name;

    internal void NameIfUnnamed(string name) => Name = Name.Length == 0 ? name : Name;
}
