using Cudafy.StandIns;

namespace System.Numerics;

public static partial class Vector
{
    public static Vector2 AsVector2(this Vector3 v) => new(v.X, v.Y);
    public static Vector2 AsVector2(this Vector4 v) => new(v.X, v.Y);
    public static Vector3 AsVector3(this Vector2 v) => new(v, 0);
    public static Vector3 AsVector3(this Vector4 v) => new(v.X, v.Y, v.Z);
    public static Vector4 AsVector4(this Vector2 v) => new(v, 0, 0);
    public static Vector4 AsVector4(this Vector3 v) => new(v, 0);
    public static Vector4 AsVector4(this Quaternion q) => new(q.X, q.Y, q.Z, q.W);
    public static Quaternion AsQuaternion(this Vector4 v) => new(v.X, v.Y, v.Z, v.W);
    public static Vector4 AsVector4(this Plane plane) => new(plane.Normal, plane.D);
    public static Plane AsPlane(this Vector4 v) => new(v);
    public static Vector3 AsVector3Unsafe(this Vector2 v) => v.AsVector3();
    public static Vector4 AsVector4Unsafe(this Vector2 v) => v.AsVector4();
    public static Vector4 AsVector4Unsafe(this Vector3 v) => v.AsVector4();

    public static float ToScalar(this Vector2 v) => v.X;
    public static float ToScalar(this Vector3 v) => v.X;
    public static float ToScalar(this Vector4 v) => v.X;
    public static float GetElement(this Vector2 v, int index) => v[index];
    public static float GetElement(this Vector3 v, int index) => v[index];
    public static float GetElement(this Vector4 v, int index) => v[index];
    public static Vector2 WithElement(this Vector2 v, int index, float value) => Lanes.With(v, index, value);
    public static Vector3 WithElement(this Vector3 v, int index, float value) => Lanes.With(v, index, value);
    public static Vector4 WithElement(this Vector4 v, int index, float value) => Lanes.With(v, index, value);
}
