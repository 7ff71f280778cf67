namespace System.Security;

/// <summary>
/// The compiler knows this name, and flags the method so that the JIT neither inlines its callers nor turns their
/// calls to it into jumps. <c>Assembly.GetCallingAssembly</c> works the same way.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class DynamicSecurityMethodAttribute : Attribute;
