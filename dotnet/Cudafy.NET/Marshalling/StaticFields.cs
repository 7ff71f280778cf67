using System.Reflection;

namespace Cudafy.Host;

/// <summary>
/// The device memory of a loaded module's static fields. A generic kernel that is translated on first use is a program
/// of its own, with its own copy of each field that it reads; the copies are kept equal.
/// </summary>
internal sealed class StaticFields(LoadedProgram root)
{
    // Holds what is written to a field that no kernel reads, for an instance that may come to read it.
    private readonly Dictionary<FieldInfo, DevicePtrEx> _unread = [];

    /// <summary>Gives a new program's fields their values: those on the device so far, else the live ones.</summary>
    public void Initialize(LoadedProgram program)
    {
        foreach (ManifestVariable variable in program.Variables)
        {
            bool needsValue = variable.NeedsLiveValue || !program.HasCode;
            if (variable.Symbol.Length == 0 || !(needsValue || (program != root && variable.IsMarked)))
            {
                continue;
            }
            if (program.Module.ResolveField(variable) is not { DeclaringType.ContainsGenericParameters: false } field)
            {
                if (variable.NeedsLiveValue)
                {
                    throw new CudafyHostException(
                        $"Module '{program.Module.Name}' needs the value of {variable.Origin.Type}.{variable.FieldName}, which this program lacks.");
                }
                continue;
            }
            if (root.Device.VariableMemory(program, variable.Name, ElementOf(field)) is not { } memory)
            {
                continue;
            }
            if (program != root && CopiesOf(field) is [DevicePtrEx earlier, ..])
            {
                root.Device.CopyBetween(earlier, 0, memory, 0, Math.Min(earlier.TotalSize, memory.TotalSize));
            }
            else if (needsValue && !(variable.IsMarked && IsNull(field)))
            {
                UploadLiveValue(field, variable, memory);
            }
        }
    }

    /// <summary>Gives the marked fields their live values again, in a program that no copy by name can reach.</summary>
    public void UploadMarked()
    {
        foreach (ManifestVariable variable in root.Variables)
        {
            if (variable.IsMarked && root.Module.ResolveField(variable) is { } field &&
                root.Device.VariableMemory(root, variable.Name, ElementOf(field)) is { } memory)
            {
                UploadLiveValue(field, variable, memory);
            }
        }
    }

    /// <summary>The static field whose live value the array is, among those that the program reads; else null.</summary>
    public FieldInfo? FieldHolding(Array array)
    {
        foreach (ManifestVariable variable in root.Variables)
        {
            if (variable.Rank > 0 && variable.Symbol.Length > 0 && root.Module.ResolveField(variable) is { } field &&
                NativeModule.LiveArray(field) == array)
            {
                return field;
            }
        }
        return null;
    }

    /// <summary>Adds the memory of the field that holds an array.</summary>
    public void AddCopiesOf(Array fieldValue, List<DevicePtrEx> copies) =>
        AddCopies(copies, null, (program, variable) =>
            variable.IsMarked && variable.Rank > 0 && program.Module.ResolveField(variable) is { } field &&
            field.FieldType == fieldValue.GetType() && NativeModule.LiveArray(field) == fieldValue);

    /// <summary>Adds the memory of the variable of a name.</summary>
    public void AddCopiesOf(string name, ElementType element, List<DevicePtrEx> copies) =>
        AddCopies(copies, element, (_, variable) => variable.Name == name);

    public void Free()
    {
        foreach (DevicePtrEx memory in _unread.Values)
        {
            root.Device.FreeMemoryOf(memory);
        }
    }

    private static ElementType ElementOf(FieldInfo field) => Marshaller.ElementOf(field.FieldType);

    private static bool IsNull(FieldInfo field) => !field.FieldType.IsValueType && field.GetValue(null) is null;

    // The code holds an array's lengths as constants, and takes it not to be null.
    private void UploadLiveValue(FieldInfo field, ManifestVariable variable, DevicePtrEx memory)
    {
        object? value = field.GetValue(null);
        if (value is null && !field.FieldType.IsValueType)
        {
            throw new CudafyHostException($"{field.DeclaringType}.{field.Name} is null, which a static field cannot be on a device.");
        }
        if (value is Array array)
        {
            void Require(int length, int translated, string what)
            {
                if (length != translated)
                {
                    throw new CudafyHostException(
                        $"{field.DeclaringType}.{field.Name} has {length} {what}, but had {translated} when the module was translated. Translate it again.");
                }
            }
            Require(array.Length, memory.TotalSize, "elements");
            for (int dimension = 0; dimension < variable.Lengths.Length && dimension < array.Rank; dimension++)
            {
                Require(array.GetLength(dimension), variable.Lengths[dimension], "elements in one dimension");
            }
        }
        new Marshaller(root.Device).Fill(value, memory);
    }

    private void AddCopies(List<DevicePtrEx> copies, ElementType? element, Func<LoadedProgram, ManifestVariable, bool> isWanted)
    {
        foreach ((LoadedProgram program, ManifestVariable variable) in AllVariables())
        {
            if (!isWanted(program, variable))
            {
                continue;
            }
            FieldInfo? field = program.Module.ResolveField(variable);
            // With the caller's element type, this also refuses a wrong one.
            DevicePtrEx? own = root.Device.VariableMemory(program, variable.Name, element ?? ElementOf(field!));
            if (field is null)
            {
                copies.AddRange(own is null ? [] : [own]);
                return;
            }
            List<DevicePtrEx> found = CopiesOf(field);
            if (found.Count == 0 && !IsNull(field))
            {
                root.Device.OutsideRecording(() => found.Add(KeepUnread(field)));
            }
            copies.AddRange(found);
            return;
        }
    }

    private DevicePtrEx KeepUnread(FieldInfo field)
    {
        object? value = field.GetValue(null);
        DevicePtrEx memory = _unread[field] = value is Array array
            ? root.Device.AllocateMemory(ElementOf(field), array.Length)
            : root.Device.AllocateMemory(ElementOf(field), 1);
        new Marshaller(root.Device).Fill(value, memory);
        return memory;
    }

    private List<DevicePtrEx> CopiesOf(FieldInfo field)
    {
        List<DevicePtrEx> copies = _unread.TryGetValue(field, out DevicePtrEx? unread) ? [unread] : [];
        foreach ((LoadedProgram program, ManifestVariable variable) in AllVariables())
        {
            if (variable.FieldName == field.Name && program.Module.ResolveField(variable) == field &&
                root.Device.VariableMemory(program, variable.Name, ElementOf(field)) is { } memory)
            {
                copies.Add(memory);
            }
        }
        return copies;
    }

    private IEnumerable<(LoadedProgram, ManifestVariable)> AllVariables()
    {
        for (int i = -1; i < root.Instances.Count; i++)
        {
            LoadedProgram program = i < 0 ? root : root.Instances[i];
            foreach (ManifestVariable variable in program.Variables)
            {
                yield return (program, variable);
            }
        }
    }
}
