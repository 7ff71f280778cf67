namespace System.Drawing;

public struct Rectangle(int x, int y, int width, int height)
{
    private int x = x;
    private int y = y;
    private int width = width;
    private int height = height;

    public Rectangle(Point location, Size size) : this(location.X, location.Y, size.Width, size.Height) { }

    public static Rectangle Empty => default;

    public int X { readonly get => x; set => x = value; }
    public int Y { readonly get => y; set => y = value; }
    public int Width { readonly get => width; set => width = value; }
    public int Height { readonly get => height; set => height = value; }
    public Point Location { readonly get => new(x, y); set => (x, y) = (value.X, value.Y); }
    public Size Size { readonly get => new(width, height); set => (width, height) = (value.Width, value.Height); }
    public readonly int Left => x;
    public readonly int Top => y;
    public readonly int Right => x + width;
    public readonly int Bottom => y + height;
    public readonly bool IsEmpty => this == Empty;

    public static bool operator ==(Rectangle left, Rectangle right) =>
        left.Location == right.Location && left.Size == right.Size;

    public static bool operator !=(Rectangle left, Rectangle right) => !(left == right);

    public static Rectangle FromLTRB(int left, int top, int right, int bottom) =>
        new(left, top, right - left, bottom - top);

    public static Rectangle Inflate(Rectangle area, int dx, int dy) =>
        FromLTRB(area.x - dx, area.y - dy, area.Right + dx, area.Bottom + dy);

    public static Rectangle Union(Rectangle a, Rectangle b) =>
        FromLTRB(Math.Min(a.x, b.x), Math.Min(a.y, b.y), Math.Max(a.Right, b.Right), Math.Max(a.Bottom, b.Bottom));

    public static Rectangle Intersect(Rectangle a, Rectangle b)
    {
        int left = Math.Max(a.x, b.x), right = Math.Min(a.Right, b.Right);
        int top = Math.Max(a.y, b.y), bottom = Math.Min(a.Bottom, b.Bottom);
        return left <= right && top <= bottom ? FromLTRB(left, top, right, bottom) : Empty;
    }

    public void Inflate(int dx, int dy) => this = Inflate(this, dx, dy);
    public void Inflate(Size size) => Inflate(size.Width, size.Height);
    public void Intersect(Rectangle other) => this = Intersect(this, other);
    public void Offset(int dx, int dy) => Location += new Size(dx, dy);
    public void Offset(Point by) => Offset(by.X, by.Y);

    public readonly bool Contains(int x, int y) => Left <= x && x < Right && Top <= y && y < Bottom;
    public readonly bool Contains(Point point) => Contains(point.X, point.Y);

    public readonly bool Contains(Rectangle other) =>
        x <= other.x && other.Right <= Right && y <= other.y && other.Bottom <= Bottom;

    public readonly bool IntersectsWith(Rectangle other) =>
        other.x < Right && x < other.Right && other.y < Bottom && y < other.Bottom;

    public readonly bool Equals(Rectangle other) => this == other;
}
