namespace Portfolio;

internal interface IYieldCurve
{
    double Rate(double years);
}

internal sealed record FlatCurve(double Level) : IYieldCurve
{
    public double Rate(double years) => Level;
}

internal sealed record RisingCurve(double Short, double Long) : IYieldCurve
{
    public double Rate(double years) => Long + (Short - Long) * Math.Exp(-years / 3);
}

internal sealed record Stock(double Price, double Volatility);

/// <summary>One way that tomorrow may turn out.</summary>
internal sealed class Market(IYieldCurve curve, Dictionary<string, Stock> stocks)
{
    public Stock this[string ticker] => stocks[ticker];

    public double Discount(double years) => Math.Exp(-curve.Rate(years) * years);

    public static Market Scenario(int number)
    {
        var random = new Random(number);
        double Shock(double size) => size * (random.NextDouble() - random.NextDouble());
        Stock Moved(double price, double volatility) => new(price * (1 + Shock(0.08)), volatility + Shock(0.03));
        return new(
            number % 4 == 0 ? new FlatCurve(0.03 + Shock(0.01)) : new RisingCurve(0.02 + Shock(0.01), 0.04 + Shock(0.005)),
            new() { ["ORE"] = Moved(80, 0.3), ["RAIL"] = Moved(120, 0.2), ["TEA"] = Moved(40, 0.25) });
    }
}
