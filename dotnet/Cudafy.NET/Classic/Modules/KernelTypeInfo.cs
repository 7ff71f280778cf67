namespace Cudafy;

/// <summary>A struct, class or enum of a module.</summary>
public class KernelTypeInfo : KernelMemberInfo
{
    /// <summary>Describes a type, for <see cref="CudafyModule.Types"/>.</summary>
    public KernelTypeInfo(Type type, bool isDummy = false, eCudafyDummyBehaviour behaviour = eCudafyDummyBehaviour.Default)
        : base(type.Name, type, isDummy, behaviour, null)
    {
    }

    internal KernelTypeInfo(ManifestType layout, CudafyModule parentModule)
        : base(SimpleName(layout.Origin.Type.Length > 0 ? layout.Origin.Type : layout.Type.Name), layout.Origin, layout.Dummy, parentModule)
    {
    }

    private static string SimpleName(string fullName) => fullName[(fullName.LastIndexOfAny(['.', '+']) + 1)..];
}
