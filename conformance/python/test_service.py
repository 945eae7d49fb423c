from azure.data.tables import TableAnalyticsLogging, TableCorsRule, TableRetentionPolicy

from support import refused


def test_a_table_exists_once_until_it_is_deleted(service, table):
    """Recorded."""
    query = f"TableName eq '{table.table_name}'"
    with refused(409, "TableAlreadyExists"):
        service.create_table(table.table_name.upper())
    assert [found.name for found in service.query_tables(query)] == [table.table_name]
    table.delete_table()
    assert list(service.query_tables(query)) == []


def test_service_properties_keep_what_a_request_leaves_out(service):
    """Reference: Set Table Service Properties."""
    before = service.get_service_properties()
    week = TableRetentionPolicy(enabled=True, days=7)
    rule = TableCorsRule(["https://app.example"], ["GET", "PUT"], max_age_in_seconds=60)
    try:
        service.set_service_properties(cors=[rule])
        service.set_service_properties(
            analytics_logging=TableAnalyticsLogging(read=True, retention_policy=week))
        after = service.get_service_properties()
    finally:
        service.set_service_properties(**before)
    logging = after["analytics_logging"]
    assert (logging.read, logging.write, logging.retention_policy.days) == (True, False, 7)
    assert [(r.allowed_origins, r.allowed_methods, r.max_age_in_seconds) for r in after["cors"]] == [
        (["https://app.example"], ["GET", "PUT"], 60)]


def test_six_cors_rules_are_too_many(service):
    """SDK."""
    with refused(400, "InvalidXmlDocument"):
        service.set_service_properties(cors=[TableCorsRule(["*"], ["GET"])] * 6)


def test_the_secondary_reports_replication(service):
    """Reference: Get Table Service Stats. SDK: the path is /ACCOUNT-secondary/ACCOUNT/."""
    replication = service.get_service_stats()["geo_replication"]
    assert replication["status"] == "live"
    assert replication["last_sync_time"].year >= 2024
