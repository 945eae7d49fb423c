using System.Linq.Expressions;
using Azure;
using Azure.Data.Tables;
using Azure.Data.Tables.Models;
using Azure.Data.Tables.Sas;
using static Check;

class Tests(TableServiceClient service, TableClient table)
{
    static readonly Uri Endpoint = new(Settings.Get("TABLE_ENDPOINT"));

    static readonly Reading Full = new()
    {
        RowKey = "full", Name = "O'Neil 世界", Valid = true, Count = int.MaxValue, Total = long.MaxValue,
        Level = 0.1 + 0.2, Sensor = Guid.NewGuid(), Taken = DateTimeOffset.MaxValue, Raw = [1, 255],
    };

    static TableEntity Row(string rowKey) => new("p", rowKey);

    static string[] RowKeys(IEnumerable<ITableEntity> entities) => [.. entities.Select(entity => entity.RowKey)];

    void InsertAll(IEnumerable<ITableEntity> entities)
    {
        foreach (var chunk in entities.Chunk(100))
            table.SubmitTransaction(chunk.Select(entity => new TableTransactionAction(TableTransactionActionType.Add, entity)));
    }

    // SDK: CreateIfNotExists swallows the 409 only when its code is TableAlreadyExists.
    public void ATableExistsOnce()
    {
        Equal(table.CreateIfNotExists().GetRawResponse().Status, 409);
        Equal(service.Query(item => item.Name == table.Name).Select(item => item.Name), [table.Name]);
    }

    // Recorded (the types) and reference (100 ns ticks).
    public void AllEightTypesComeBackExactly()
    {
        table.AddEntity(Full);
        Equal(table.GetEntity<Reading>("p", "full").Value with { Timestamp = null, ETag = default }, Full);
    }

    // Recorded: a whole Double is written 3.0, so that it stays a Double.
    public void AWholeDoubleStaysADouble()
    {
        table.AddEntity(new TableEntity("p", "r") { ["Level"] = 3.0 });
        Equal(table.GetEntity<TableEntity>("p", "r").Value["Level"].GetType().Name, "Double");
    }

    // Reference: Writing LINQ queries against the Table service.
    public void LinqQueriesPickTheRightRows()
    {
        InsertAll([Full, new Reading { RowKey = "plain" }]);
        Expression<Func<Reading, bool>>[] onlyFull =
        [
            r => r.Name == Full.Name,
            r => r.Valid,
            r => r.Count > 0 && r.Total >= long.MaxValue,
            r => r.Level > 0.3,
            r => r.Level >= 1e-20,
            r => r.Sensor == Full.Sensor,
            r => r.Taken > DateTimeOffset.UnixEpoch,
            r => r.Raw == Full.Raw,
            r => 0 < r.Count,
            r => !(r.Count == 0 || r.Total == 0),
            r => r.PartitionKey == "p" && r.RowKey.CompareTo("f") >= 0 && r.RowKey.CompareTo("g") < 0,
        ];
        foreach (var query in onlyFull)
            Equal<string[]>([TableClient.CreateQueryFilter(query), .. RowKeys(table.Query(query))],
                            [TableClient.CreateQueryFilter(query), "full"]);
        Equal(RowKeys(table.Query<Reading>(r => !r.Valid)), ["plain"]);
    }

    // Reported: health checks send $filter=false.
    public void AConstantFilterIsValid()
    {
        table.AddEntity(Row("r"));
        Equal(RowKeys(table.Query<TableEntity>("false")), []);
        Equal(service.Query("false").Count(), 0);
    }

    // Reference: Query timeout and pagination.
    public void AQueryPagesPast1000Rows()
    {
        string[] keys = [.. Enumerable.Range(0, 1100).Select(n => $"{n:D4}")];
        InsertAll(keys.Select(Row));
        var pages = table.Query<TableEntity>().AsPages().ToList();
        Equal(pages.Select(page => page.Values.Count), [1000, 100]);
        Equal(RowKeys(pages.SelectMany(page => page.Values)), keys);
    }

    // Recorded.
    public void AStaleETagStopsAWrite()
    {
        var etag = table.UpsertEntity(new TableEntity("p", "o'clock é") { ["A"] = 1 }).Headers.ETag!.Value;
        table.UpdateEntity(new TableEntity("p", "o'clock é") { ["B"] = 2 }, etag, TableUpdateMode.Merge);
        Refused(412, "UpdateConditionNotSatisfied", () => table.UpdateEntity(Row("o'clock é"), etag, TableUpdateMode.Replace));
        var stored = table.GetEntity<TableEntity>("p", "o'clock é").Value;
        Equal([stored["A"], stored["B"]], new object[] { 1, 2 });
        Equal(table.GetEntityIfExists<TableEntity>("p", "missing").HasValue, false);
    }

    // Recorded: the error's text starts with the index of the operation.
    public void AFailedTransactionIsRolledBack()
    {
        InsertAll([Row("taken")]);
        var refusal = Refused(409, "EntityAlreadyExists", () => InsertAll([Row("new"), Row("taken")]));
        Equal(((TableTransactionFailedException)refusal).FailedTransactionActionIndex, 1);
        Equal(RowKeys(table.Query<TableEntity>()), ["taken"]);
    }

    // SDK: outside the range a query omits rows.
    public void ASasKeepsToItsPermissionsAndRange()
    {
        InsertAll([Row("a"), Row("b")]);
        var grant = table.GetSasBuilder(TableSasPermissions.Read, DateTimeOffset.UtcNow.AddHours(1));
        (grant.PartitionKeyStart, grant.RowKeyStart) = ("p", "b");
        var sas = new AzureSasCredential(table.GenerateSasUri(grant).Query);
        var reader = new TableServiceClient(Endpoint, sas, Settings.NoRetries).GetTableClient(table.Name);
        Equal(RowKeys(reader.Query<TableEntity>()), ["b"]);
        Refused(403, "AuthorizationPermissionMismatch", () => reader.AddEntity(Row("c")));
    }

    // Recorded.
    public void AccessPoliciesAreStored()
    {
        var start = DateTimeOffset.UnixEpoch;
        TableSignedIdentifier[] policies = [new("readers", new TableAccessPolicy(start, start.AddYears(99), "r"))];
        table.SetAccessPolicy(policies);
        Equal(table.GetAccessPolicies().Value, policies);
    }

    // Reported.
    public void AWrongKeyIsRefused()
    {
        var wrongKey = new TableSharedKeyCredential(Settings.Get("TABLE_ACCOUNT"), "d3Jvbmc=");
        var stranger = new TableClient(Endpoint, table.Name, wrongKey, Settings.NoRetries);
        Refused(403, "AuthenticationFailed", () => stranger.AddEntity(Row("r")));
    }

    // Reference: Authorize with Microsoft Entra ID.
    public void ABearerTokenWorksOverHttps()
    {
        var endpoint = Settings.Get("TABLE_HTTPS_ENDPOINT");
        if (endpoint == "") throw new Skipped("needs an HTTPS endpoint");
        var identity = new FixedToken(Settings.Get("TABLE_BEARER_TOKEN"));
        var secure = new TableClient(new Uri(endpoint), table.Name, identity, Settings.NoRetries);
        secure.Create();
        secure.AddEntity(Row("r"));
        Equal(RowKeys(secure.Query<TableEntity>()), ["r"]);
        secure.Delete();
    }
}
