// Runs each public method of Tests on a new, empty table. A test framework would need NuGet.
using System.Reflection;
using Azure.Data.Tables;

var service = new TableServiceClient(Settings.Get("TABLE_CONNECTION_STRING"), Settings.NoRetries);
var failures = 0;
foreach (var test in typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
{
    var table = service.GetTableClient($"t{Guid.NewGuid():N}");
    table.Create();
    try
    {
        test.Invoke(new Tests(service, table), null);
        Console.WriteLine($"passed {test.Name}");
    }
    catch (TargetInvocationException thrown) when (thrown.InnerException is Skipped skipped)
    {
        Console.WriteLine($"skipped {test.Name}: {skipped.Message}");
    }
    catch (TargetInvocationException failure)
    {
        failures++;
        Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
    }
    table.Delete();
}
return failures == 0 ? 0 : 1;
