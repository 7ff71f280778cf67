using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Objects;

/// <summary>Code that is chosen by an object's real type or by a delegate.</summary>
public class DispatchTests
{
    [Fact]
    public void EachObjectRunsItsOwnOverride()
    {
        Animal[] animals = [new Dog(), new Dog()];
        foreach (Animal newcomer in new Animal[] { new Dog(), new Bird(), new Puppy(), new Dog() })
        {
            animals = [.. animals, newcomer];
            Agree(i => animals[i % animals.Length].Speed(i) * 10 + animals[^1].Legs);
        }
    }

    [Fact]
    public void InterfacesTakeClassesAndStructs()
    {
        IShape[] shapes = [new Tile(2), new Disc(3), new Group(new Disc(1), new Group(new Tile(5)))];
        Agree(i => shapes[i % 3].Area() * 10 + shapes[i % 3].Corners);
        foreach (IShape shape in shapes)
        {
            Agree(i => shape.Area() + i * shape.Corners);
        }
    }

    [Fact]
    public void TypeTestsCastsAndPatternsSeeRealTypes()
    {
        object?[] things = [1, 2.5, "abc", new Tile(3), new Puppy(), new[] { 4, 5 }, null, new Disc(2), DayOfWeek.Monday, new Bird()];
        Agree(
            i => things[i] switch
            {
                int number => number,
                double and > 2 => 20,
                string text => text.Length,
                Tile { Side: var side } => side * 100,
                Dog { Legs: 4 } dog => dog.Speed(1),
                int[] and [_, var last] => last,
                IShape shape => shape.Area(),
                DayOfWeek day => (int)day + 70,
                null => -1,
                _ => things[i]!.GetType() == typeof(Bird) ? -2 : -3,
            },
            things.Length);
        Agree(i => (things[i] as Animal)?.Legs ?? (things[i] as int?) ?? (int)things[0]!);
        BothThrow<InvalidCastException>(i => ((Bird)things[4]!).Age = i);
        BothThrow<InvalidCastException>(i => ((Dog)things[4]!).Age = (int)things[1]!);
    }

    [Fact]
    public void AnArrayOfADerivedClassTakesNoOther()
    {
        Animal[] dogs = new Dog[] { new() }, birds = [new Bird()];
        Agree(i => dogs[0].Legs + i);
        BothThrow<ArrayTypeMismatchException>(i => dogs[i] = birds[i]);
        Refused(i => ((Animal[])new Dog[1])[i] = birds[i], "derived class");
    }

    [Fact]
    public void ABodyMakesBoxesAndObjectsOfSeveralTypes()
    {
        Agree(i => (i % 2 == 0 ? (IShape)new Tile(i) : new Disc(i)).Area());
        Agree(i => new Animal[] { new Dog(), new Puppy { Weight = i }, new Bird() }[i % 3].Speed(i));
        Agree(i =>
        {
            object box = i % 2 == 0 ? i : (object)(i * 0.5);
            return box is int whole ? whole : (double)box + (box.Equals(1.5) ? 100 : 0);
        });
    }

    [Fact]
    public void ACapturedDelegateIsCalled()
    {
        int offset = 3;
        Func<int, int> twice = x => 2 * x;
        foreach (Func<int, int> function in new[] { twice, x => x + offset, Math.Abs, new Puppy().Speed, x => twice(twice(x)) - offset })
        {
            Agree(i => function(i - 2));
        }
        AgreeOn(
            () => new int[8],
            results =>
            {
                Action<int, int> store = (at, value) => results[at] = value;
                return i => store(i, i + 1);
            });
    }

    [Fact]
    public void OneThatSharesTheBodysClosureNeedsNoGraph()
    {
        using Cudafy.Host.GPGPU gpu = TestDevice.Create();
        using DeviceArray<int> values = gpu.CreateArray<int>(3);
        int scale = 3;
        Func<int, int> scaled = x => x * scale, twice = x => scaled(scaled(x));
        using Cudafy.Host.GPGPUGraph recorded = gpu.Record(() => gpu.For(0, 3, i => values[i] = twice(i) + scale));
        recorded.Launch();
        Assert.Equal([3, 12, 21], values.ToArray());
    }

    [Fact]
    public void DelegatesMayBeInArraysAndFields()
    {
        double scale = 1.5;
        List<Func<double, double>?> steps = [Math.Floor, x => x * scale, null];
        for (int power = 1; power < 3; power++)
        {
            int own = power;
            steps.Add(x => x + own);
            Agree(i => steps[i % steps.Count]?.Invoke(i / 2.0) ?? scale);
        }
        BothThrow<NullReferenceException>(i => steps[2]!(i));
    }

    [Fact]
    public void ADelegateMayCallItself()
    {
        Func<int, int> factorial = null!;
        factorial = n => n <= 1 ? 1 : n * factorial(n - 1);
        Agree(i => factorial(i));
    }

    [Fact]
    public void ADelegateWithSeveralTargetsIsRefused()
    {
        int[] r = new int[2];
        Action<int> both = i => r[0] = i;
        both += i => r[1] = i;
        Refused(i => both(i), "several targets");
    }

    [Fact]
    public void RecordsCompareAndCopy()
    {
        Point2[] points = [new(1, 2), new(3, 2)];
        Agree(i => points[i % 2] == new Point2(i, 2) ? 1 : (points[0] with { X = i }).Equals(points[1]) ? 2 : 3);
        Agree(i =>
        {
            (int x, int y) = points[i % 2] + new Point2(i, i);
            return x * y;
        });
    }
}
