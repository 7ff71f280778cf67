namespace Cudafy.Tests.Objects;

internal interface IShape
{
    int Corners => 0;

    int Area();
}

internal record struct Tile(int Side) : IShape
{
    public readonly int Corners => 4;

    public readonly int Area() => Side * Side;
}

internal sealed record Disc(int Radius) : IShape
{
    public int Area() => 3 * Radius * Radius;
}

internal sealed class Group(params IShape[] parts) : IShape
{
    public int Area()
    {
        int total = 0;
        foreach (IShape part in parts)
        {
            total += part.Area();
        }
        return total;
    }
}

internal abstract class Animal
{
    public int Age;

    public abstract int Legs { get; }

    public virtual int Speed(int effort) => effort + Legs;
}

internal class Dog : Animal
{
    public override int Legs => 4;
}

internal sealed class Puppy : Dog
{
    public double Weight = 2.5;

    public override int Speed(int effort) => base.Speed(effort) + (int)(Weight * 10);
}

internal sealed class Bird : Animal
{
    public int[] Wings = [30, 40];

    public override int Legs => 2;

    public override int Speed(int effort) => Wings[effort % 2];
}

internal sealed class Node
{
    public int Value;
    public Node? Next, Other;
    public string Name = "node";

    public static Node[] Ring(int count)
    {
        Node[] nodes = [.. Enumerable.Range(0, count).Select(i => new Node { Value = i })];
        for (int i = 0; i < count; i++)
        {
            nodes[i].Next = nodes[(i + 1) % count];
        }
        return nodes;
    }
}

internal sealed record Point2(int X, int Y)
{
    public static Point2 operator +(Point2 a, Point2 b) => new(a.X + b.X, a.Y + b.Y);
}

internal struct Order
{
    public int Id;
    public double Price;
    public string Customer;
    public Uri? Link;
}
