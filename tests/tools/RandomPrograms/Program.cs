// Writes random C# fixtures. A function depends on the seed and its own number alone.
using RandomPrograms;

const int FunctionsPerClass = 25;
const int FunctionsPerScene = 4;
const int FunctionsPerNest = 5;

if (args is not [string path, string countText, string seedText] ||
    !int.TryParse(countText, out int count) || !int.TryParse(seedText, out int seed))
{
    Console.Error.WriteLine("Usage: RandomPrograms <output.cs> <number of functions> <seed>");
    return 2;
}

using var output = new StreamWriter(path);
output.WriteLine("#pragma warning disable\nusing System.Runtime.InteropServices;\nusing static Fixtures.Items;\nusing static Fixtures.Support;\n\nnamespace Fixtures;");
foreach (int[] numbers in Enumerable.Range(0, count).Chunk(FunctionsPerClass))
{
    output.WriteLine($"\npublic static class Seed{seed}From{numbers[0]:D5}\n{{");
    foreach (int number in numbers)
    {
        var dice = new Dice(seed, number);
        string name = $"F{number:D5}";
        output.WriteLine(dice.OneIn(10) ? new LayoutWriter(dice).Write(name) : new FunctionWriter(dice).Write(name));
    }

    output.WriteLine("}");
}

for (int number = 0; number < count; number += FunctionsPerScene)
{
    output.WriteLine(new SceneWriter(new Dice(seed, number)).Write($"Scene{number:D5}"));
    output.WriteLine(new StoryWriter(new Dice(seed, number)).Write($"Story{number:D5}"));
}

for (int number = 0; number < count; number += FunctionsPerNest)
{
    output.WriteLine(new NestWriter(new Dice(seed, number)).Write($"Nest{number:D5}"));
}

return 0;
