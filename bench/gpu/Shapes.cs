namespace Cudafy.Bench.Gpu;

internal abstract class Shape
{
    public static Shape Numbered(int number) => (number * number % 7 % 3) switch
    {
        0 => new Disc(number / 9f, number % 4, 0.1f),
        1 => new Square(number / 9f, number % 3, 0.2f),
        _ => new Wall(number / 50f, 0.5f, 3),
    };

    public abstract float Distance(float x, float y);

    public abstract FlatShape Flatten();

    private sealed class Disc(float centreX, float centreY, float radius) : Shape
    {
        public override float Distance(float x, float y) => MathF.Sqrt((x - centreX) * (x - centreX) + (y - centreY) * (y - centreY)) - radius;

        public override FlatShape Flatten() => new(0, centreX, centreY, radius);
    }

    private sealed class Square(float centreX, float centreY, float half) : Shape
    {
        public override float Distance(float x, float y) => MathF.Max(MathF.Abs(x - centreX), MathF.Abs(y - centreY)) - half;

        public override FlatShape Flatten() => new(1, centreX, centreY, half);
    }

    private sealed class Wall(float normalX, float normalY, float offset) : Shape
    {
        public override float Distance(float x, float y) => x * normalX + y * normalY + offset;

        public override FlatShape Flatten() => new(2, normalX, normalY, offset);
    }
}

/// <summary>A <see cref="Shape"/> as one would write it for a GPU.</summary>
internal readonly record struct FlatShape(int Kind, float A, float B, float C)
{
    public float Distance(float x, float y) => Kind switch
    {
        0 => MathF.Sqrt((x - A) * (x - A) + (y - B) * (y - B)) - C,
        1 => MathF.Max(MathF.Abs(x - A), MathF.Abs(y - B)) - C,
        _ => x * A + y * B + C,
    };
}
