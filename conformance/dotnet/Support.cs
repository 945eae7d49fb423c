using System.Text.Json;
using Azure;
using Azure.Core;
using Azure.Data.Tables;

static class Settings
{
    // Retries would hide a 500.
    public static TableClientOptions NoRetries => new() { Retry = { MaxRetries = 0 } };

    public static string Get(string name) => Environment.GetEnvironmentVariable(name) ?? "";
}

class Skipped(string reason) : Exception(reason);

static class Check
{
    public static void Equal<T>(T actual, T expected)
    {
        var (got, wanted) = (JsonSerializer.Serialize(actual), JsonSerializer.Serialize(expected));
        if (got != wanted) throw new Exception($"got {got}, expected {wanted}");
    }

    public static RequestFailedException Refused(int status, string code, Action call)
    {
        try
        {
            call();
        }
        catch (RequestFailedException refusal)
        {
            Equal($"{refusal.Status} {refusal.ErrorCode}", $"{status} {code}");
            return refusal;
        }
        throw new Exception($"succeeded, expected {status} {code}");
    }
}

/// <summary>An entity with a property of each type.</summary>
record Reading : ITableEntity
{
    public string PartitionKey { get; set; } = "p";
    public string RowKey { get; set; } = "";
    public DateTimeOffset? Timestamp { get; set; }
    public ETag ETag { get; set; }
    public string Name { get; set; } = "";
    public bool Valid { get; set; }
    public int Count { get; set; }
    public long Total { get; set; }
    public double Level { get; set; }
    public Guid Sensor { get; set; }
    public DateTimeOffset Taken { get; set; } = DateTimeOffset.UnixEpoch;
    public byte[] Raw { get; set; } = [0];
}

class FixedToken(string token) : TokenCredential
{
    public override AccessToken GetToken(TokenRequestContext context, CancellationToken cancellation) =>
        new(token, DateTimeOffset.UtcNow.AddHours(1));

    public override ValueTask<AccessToken> GetTokenAsync(TokenRequestContext context, CancellationToken cancellation) =>
        new(GetToken(context, cancellation));
}
