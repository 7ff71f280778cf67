using System.Numerics;

namespace System.Drawing;

public struct Point(int x, int y)
{
    private int x = x;
    private int y = y;

    public Point(Size size) : this(size.Width, size.Height) { }
    public Point(int halves) : this((short)halves, halves >> 16) { }

    public static Point Empty => default;

    public int X { readonly get => x; set => x = value; }
    public int Y { readonly get => y; set => y = value; }
    public readonly bool IsEmpty => this == Empty;

    public static implicit operator PointF(Point point) => new(point.x, point.y);
    public static explicit operator Size(Point point) => new(point);
    public static Point operator +(Point point, Size size) => new(point.x + size.Width, point.y + size.Height);
    public static Point operator -(Point point, Size size) => new(point.x - size.Width, point.y - size.Height);
    public static bool operator ==(Point left, Point right) => left.x == right.x && left.y == right.y;
    public static bool operator !=(Point left, Point right) => !(left == right);

    public static Point Add(Point point, Size size) => point + size;
    public static Point Subtract(Point point, Size size) => point - size;
    public static Point Truncate(PointF point) => new((int)point.X, (int)point.Y);
    public static Point Ceiling(PointF point) => new((int)MathF.Ceiling(point.X), (int)MathF.Ceiling(point.Y));
    public static Point Round(PointF point) => new((int)MathF.Round(point.X), (int)MathF.Round(point.Y));

    public void Offset(int dx, int dy) => this += new Size(dx, dy);
    public void Offset(Point by) => this += new Size(by);
    public readonly bool Equals(Point other) => this == other;
}

public struct PointF(float x, float y)
{
    private float x = x;
    private float y = y;

    public PointF(Vector2 vector) : this(vector.X, vector.Y) { }

    public static PointF Empty => default;

    public float X { readonly get => x; set => x = value; }
    public float Y { readonly get => y; set => y = value; }
    public readonly bool IsEmpty => this == Empty;

    public static explicit operator Vector2(PointF point) => point.ToVector2();
    public static explicit operator PointF(Vector2 vector) => new(vector);
    public static PointF operator +(PointF point, SizeF size) => new(point.x + size.Width, point.y + size.Height);
    public static PointF operator -(PointF point, SizeF size) => new(point.x - size.Width, point.y - size.Height);
    public static PointF operator +(PointF point, Size size) => point + (SizeF)size;
    public static PointF operator -(PointF point, Size size) => point - (SizeF)size;
    public static bool operator ==(PointF left, PointF right) => left.x == right.x && left.y == right.y;
    public static bool operator !=(PointF left, PointF right) => !(left == right);

    public static PointF Add(PointF point, Size size) => point + size;
    public static PointF Add(PointF point, SizeF size) => point + size;
    public static PointF Subtract(PointF point, Size size) => point - size;
    public static PointF Subtract(PointF point, SizeF size) => point - size;

    public readonly Vector2 ToVector2() => new(x, y);
    public readonly bool Equals(PointF other) => this == other;
}
