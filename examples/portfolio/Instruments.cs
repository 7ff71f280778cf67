namespace Portfolio;

internal abstract class Instrument
{
    public abstract double Value(Market market);
}

internal sealed class Shares(string ticker) : Instrument
{
    public override double Value(Market market) => market[ticker].Price;
}

internal sealed class Bond(double face, double coupon, int years) : Instrument
{
    public override double Value(Market market) => Payments().Sum(payment => payment.Amount * market.Discount(payment.Year));

    private IEnumerable<(int Year, double Amount)> Payments()
    {
        for (int year = 1; year <= years; year++)
            yield return (year, face * coupon);
        yield return (years, face);
    }
}

/// <summary>Pays on the average of twelve monthly prices. It has no formula, so it is simulated.</summary>
internal sealed class AsianOption(string ticker, Func<double, double> payoff, int paths) : Instrument
{
    private const int Months = 12;

    public override double Value(Market market)
    {
        (double price, double volatility) = market[ticker];
        double growth = -Math.Log(market.Discount(1)) / Months, step = volatility / Math.Sqrt(Months);
        // The same paths in every scenario, so that scenarios differ only by their markets.
        var random = new Random(paths);
        double[] prices = new double[Months];
        double total = 0;
        for (int path = 0; path < paths; path++)
        {
            for (int month = 0; month < Months; month++)
                prices[month] = (month == 0 ? price : prices[month - 1]) * Math.Exp(growth - step * step / 2 + step * Normal(random));
            total += payoff(prices.Average());
        }
        return market.Discount(1) * total / paths;
    }

    private static double Normal(Random random) => Math.Sqrt(-2 * Math.Log(1 - random.NextDouble())) * Math.Cos(Math.Tau * random.NextDouble());
}

/// <summary>Positions in any instruments, other books among them.</summary>
internal sealed class Book(params List<(double Quantity, Instrument Instrument)> positions) : Instrument
{
    public override double Value(Market market) => positions.Sum(position => position.Quantity * position.Instrument.Value(market));
}
