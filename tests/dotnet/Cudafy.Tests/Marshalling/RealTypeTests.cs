using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Marshalling;

public class RealTypeTests
{
    private readonly int[] _r = new int[2];

    [Fact]
    public void ACallGoesToTheOverrideOfTheObjectThatIsCapturedNow()
    {
        foreach (Figure figure in new[] { new Figure(), Plugin.Overriding(50), Plugin.Inheriting(), Plugin.Overriding(60), new Figure() })
        {
            Agree(_r, i => _r[i] = figure.Twice() + figure.Side * i);
            Assert.Equal(2 * figure.Area(), Gpu.Sum(0, 2, i => figure.Area()));
        }
    }

    [Fact]
    public void ATypeTestOrACastSeesTheRealClass()
    {
        foreach (Shape? shape in new Shape?[] { new Square(2), new Framed(null), null })
        {
            Agree(_r, i => _r[i] = shape switch { Square square => square.Area(), Framed => -2, _ => -3 });
        }
        Shape framed = new Framed(null);
        BothThrow<InvalidCastException>(i => _r[i] = ((Square)framed).Area());
    }

    [Fact]
    public void TheTargetOfAMethodGroupHasItsRealClass()
    {
        Func<int, int> element = Plugin.Overriding(50).Scaled;
        Assert.Equal(element(1) + element(2), Gpu.Sum(1, 3, element));
    }

    [Fact]
    public void AnOverrideIsFoundBehindAField()
    {
        (Figure Inner, int Extra) pair = (Plugin.Overriding(50), 1);
        Agree(_r, i => _r[i] = pair.Inner.Area() + pair.Extra);
    }

    [Fact]
    public void AnOverrideMayReachObjectsAndNullsOfItsOwn()
    {
        foreach (Shape shape in new Shape[] { new Square(2), new Framed(new Figure()), new Framed(null), new Framed(Plugin.Overriding(50)) })
        {
            Agree(_r, i => _r[i] = shape.Area() + shape.Corners());
        }
    }

    [Fact]
    public void AnInterfaceThatADerivedClassImplementsAnewIsSeen()
    {
        static int Rank<T>(T ranked)
            where T : IRanked => ranked.Rank();
        foreach (Junior person in new[] { new Junior(), new Senior() })
        {
            Agree(_r, i => _r[i] = Rank(person));
        }
    }

    [Fact]
    public void ObjectsWhoseOverridesDifferMeetInOneLoop()
    {
        Figure plain = new(), special = Plugin.Overriding(50);
        Agree(_r, i => _r[i] = plain.Area() + special.Area());
    }

    [Fact]
    public void AFieldIsThatOfTheClassThatDeclaresIt()
    {
        var stage = new SecondStage();
        FirstStage asBase = stage;
        Agree(_r, i => _r[i] = 10 * stage.FirstGain() + stage.SecondGain());
        Agree(_r, i => _r[i] = asBase.FirstGain());
        Assert.Equal(2 * stage.FirstGain(), stage.SumOfGains(Gpu));
    }

    [Fact]
    public void OnlyWhatTheCodeCanTellNeedsAnotherKernel()
    {
        Figure a = Plugin.Overriding(50), b = a, inheriting = Plugin.Inheriting();
        Shape shape = new Square(2), again = shape;
        Assert.True(HasDeclaredShape(i => a.Side + b.Side));
        Assert.True(HasDeclaredShape(i => inheriting.Area()));
        Assert.True(HasDeclaredShape(i => shape.Corners() + again.Corners()));
        Assert.False(HasDeclaredShape(i => shape.Area()));
        Assert.False(HasDeclaredShape(i => a.Area()));
        Assert.False(HasDeclaredShape(i => a == b ? 1 : 0));
    }

    private static bool HasDeclaredShape(Func<int, int> element)
    {
        Delegate sum = Cudafy.Loops.FoldKernels.Sum<int>;
        var declared = new Cudafy.Loops.LoopKernel(Gpu.Core, new(sum.Method, [element.Method], ClosureShape.Declared), forget: () => { });
        return declared.For([element], out _) == declared;
    }

    private interface IRanked
    {
        int Rank();
    }

    private class Junior : IRanked
    {
        int IRanked.Rank() => 1;
    }

    private sealed class Senior : Junior, IRanked
    {
        int IRanked.Rank() => 2;
    }

    private abstract class Shape
    {
        private readonly int _corners = 4;

        public abstract int Area();

        public virtual int Corners() => _corners;
    }

    private sealed class Square(int side) : Shape
    {
        public override int Area() => side * side;
    }

    private sealed class Framed(Figure? picture) : Shape
    {
        public override int Area() => 1 + (picture?.Area() ?? 1000);
    }

    private class FirstStage
    {
        private readonly int _gain = 2;

        public int FirstGain() => _gain;

        public int SumOfGains(GPGPU gpu) => gpu.Sum(0, 2, i => _gain);
    }

    private sealed class SecondStage : FirstStage
    {
        private readonly int _gain = 7;

        public int SecondGain() => _gain;
    }
}
