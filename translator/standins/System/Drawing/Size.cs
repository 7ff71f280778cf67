using System.Numerics;

namespace System.Drawing;

public struct Size(int width, int height)
{
    private int width = width;
    private int height = height;

    public Size(Point point) : this(point.X, point.Y) { }

    public static Size Empty => default;

    public int Width { readonly get => width; set => width = value; }
    public int Height { readonly get => height; set => height = value; }
    public readonly bool IsEmpty => this == Empty;

    public static implicit operator SizeF(Size size) => new(size.width, size.height);
    public static explicit operator Point(Size size) => new(size);
    public static Size operator +(Size left, Size right) => new((Point)left + right);
    public static Size operator -(Size left, Size right) => new((Point)left - right);
    public static Size operator *(Size size, int factor) => new(size.width * factor, size.height * factor);
    public static Size operator *(int factor, Size size) => size * factor;
    public static Size operator /(Size size, int divisor) => new(size.width / divisor, size.height / divisor);
    public static SizeF operator *(Size size, float factor) => (SizeF)size * factor;
    public static SizeF operator *(float factor, Size size) => (SizeF)size * factor;
    public static SizeF operator /(Size size, float divisor) => (SizeF)size / divisor;
    public static bool operator ==(Size left, Size right) => (Point)left == (Point)right;
    public static bool operator !=(Size left, Size right) => !(left == right);

    public static Size Add(Size left, Size right) => left + right;
    public static Size Subtract(Size left, Size right) => left - right;
    public static Size Truncate(SizeF size) => new(Point.Truncate((PointF)size));
    public static Size Ceiling(SizeF size) => new(Point.Ceiling((PointF)size));
    public static Size Round(SizeF size) => new(Point.Round((PointF)size));

    public readonly bool Equals(Size other) => this == other;
}

public struct SizeF(float width, float height)
{
    private float width = width;
    private float height = height;

    public SizeF(SizeF size) : this(size.width, size.height) { }
    public SizeF(PointF point) : this(point.X, point.Y) { }
    public SizeF(Vector2 vector) : this(vector.X, vector.Y) { }

    public static SizeF Empty => default;

    public float Width { readonly get => width; set => width = value; }
    public float Height { readonly get => height; set => height = value; }
    public readonly bool IsEmpty => this == Empty;

    public static explicit operator PointF(SizeF size) => size.ToPointF();
    public static explicit operator Vector2(SizeF size) => size.ToVector2();
    public static explicit operator SizeF(Vector2 vector) => new(vector);
    public static SizeF operator +(SizeF left, SizeF right) => new((PointF)left + right);
    public static SizeF operator -(SizeF left, SizeF right) => new((PointF)left - right);
    public static SizeF operator *(SizeF size, float factor) => new(size.width * factor, size.height * factor);
    public static SizeF operator *(float factor, SizeF size) => size * factor;
    public static SizeF operator /(SizeF size, float divisor) => new(size.width / divisor, size.height / divisor);
    public static bool operator ==(SizeF left, SizeF right) => (PointF)left == (PointF)right;
    public static bool operator !=(SizeF left, SizeF right) => !(left == right);

    public static SizeF Add(SizeF left, SizeF right) => left + right;
    public static SizeF Subtract(SizeF left, SizeF right) => left - right;

    public readonly PointF ToPointF() => new(width, height);
    public readonly Vector2 ToVector2() => new(width, height);
    public readonly Size ToSize() => Size.Truncate(this);
    public readonly bool Equals(SizeF other) => this == other;
}
