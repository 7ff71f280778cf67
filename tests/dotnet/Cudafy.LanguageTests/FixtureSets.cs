namespace Cudafy.LanguageTests;

public sealed class CSharpDebugTests : DifferentialTests<CSharpDebugTests>, IFixtureSet
{
    public static string Assembly => "Language.CSharp.Debug";
}

public sealed class CSharpReleaseTests : DifferentialTests<CSharpReleaseTests>, IFixtureSet
{
    public static string Assembly => "Language.CSharp.Release";
}

public sealed class VisualBasicDebugTests : DifferentialTests<VisualBasicDebugTests>, IFixtureSet
{
    public static string Assembly => "Language.VisualBasic.Debug";
}

public sealed class VisualBasicReleaseTests : DifferentialTests<VisualBasicReleaseTests>, IFixtureSet
{
    public static string Assembly => "Language.VisualBasic.Release";
}

public sealed class FSharpDebugTests : DifferentialTests<FSharpDebugTests>, IFixtureSet
{
    public static string Assembly => "Language.FSharp.Debug";
}

public sealed class FSharpReleaseTests : DifferentialTests<FSharpReleaseTests>, IFixtureSet
{
    public static string Assembly => "Language.FSharp.Release";
}

public sealed class FrameworkTests : DifferentialTests<FrameworkTests>, IFixtureSet
{
    public static string Assembly => "Language.Framework";
}

public sealed class ILTests : DifferentialTests<ILTests>, IFixtureSet
{
    public static string Assembly => "Language.IL";
}

public interface IRandomSet : IFixtureSet
{
    static int IFixtureSet.MaxInputs => 192;

    static int IFixtureSet.MaxFixtures => Count;

    static int Count => int.Parse(Environment.GetEnvironmentVariable("CUDAFY_RANDOM_FUNCTIONS") ?? "100");

    /// <summary>Those of one kind whose numbers are below the count.</summary>
    static IEnumerable<string> ClassesNamed(string kind) => System.Reflection.Assembly.Load("Language.Random.Debug").GetTypes()
        .Select(type => type.Name).Where(name => name.StartsWith(kind, StringComparison.Ordinal) && int.TryParse(name[kind.Length..], out int number) && number < Count);
}

public sealed class RandomDebugTests : DifferentialTests<RandomDebugTests>, IRandomSet
{
    public static string Assembly => "Language.Random.Debug";
}

public sealed class RandomReleaseTests : DifferentialTests<RandomReleaseTests>, IRandomSet
{
    public static string Assembly => "Language.Random.Release";
}
