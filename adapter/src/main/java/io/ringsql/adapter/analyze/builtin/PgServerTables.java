package io.ringsql.adapter.analyze.builtin;

import io.ringsql.adapter.analyze.pgcatalog.PgCatalog;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Role;
import io.ringsql.adapter.parse.ReservedWords;
import io.ringsql.adapter.session.settings.PostgresSettings;
import io.ringsql.adapter.type.function.CatalogFunctions;
import io.ringsql.adapter.type.value.Durations;
import io.ringsql.adapter.type.value.Interval;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog} that describe the server and the session. */
final class PgServerTables {
  private PgServerTables() {}

  static Stream<BuiltInTable> tables() {
    return Stream.of(
        databases(),
        tablespaces(),
        roles(),
        users(),
        activity(),
        settings(),
        timeZones(),
        keywords());
  }

  private static BuiltInTable databases() {
    return PgTable.<PgCatalog>of("pg_database", 1262, Stream::of)
        .column("oid oid", catalog -> CatalogFunctions.DATABASE_OID)
        .column("datname name", catalog -> CatalogFunctions.DATABASE)
        .constants(
            """
            datdba oid 10, encoding int4 6, datlocprovider char c, datistemplate bool f,
            datallowconn bool t, datconnlimit int4 -1, datfrozenxid xid 0, datminmxid xid 0,
            dattablespace oid 1663, datcollate text C.UTF-8, datctype text C.UTF-8,
            daticulocale text, datcollversion text, datacl aclitem[]""")
        .build();
  }

  private static BuiltInTable tablespaces() {
    return PgTable.<PgCatalog>of("pg_tablespace", 1213, Stream::of)
        .constants(
            "oid oid 1663, spcname name pg_default, spcowner oid 10, spcacl aclitem[], spcoptions text[]")
        .build();
  }

  private static BuiltInTable roles() {
    return PgTable.<Role>of("pg_roles", 12_000, PgCatalog::roles)
        .column("rolname name", Role::name)
        .column("rolsuper bool", Role::hasAllRights)
        .constants("rolinherit bool t, rolcreaterole bool f, rolcreatedb bool f")
        .column("rolcanlogin bool", Role::signsIn)
        .constants(
            """
            rolreplication bool f, rolconnlimit int4 -1, rolpassword text ********,
            rolvaliduntil timestamptz, rolbypassrls bool f, rolconfig text[]""")
        .column("oid oid", Role::oid)
        .build();
  }

  private static BuiltInTable users() {
    return PgTable.<Role>of("pg_user", 12_014, catalog -> Stream.of(catalog.role()))
        .column("usename name", Role::name)
        .column("usesysid oid", Role::oid)
        .constants("usecreatedb bool f")
        .column("usesuper bool", Role::hasAllRights)
        .constants(
            """
            userepl bool f, usebypassrls bool f, passwd text ********, valuntil timestamptz,
            useconfig text[]""")
        .build();
  }

  /** A session sees only itself. */
  private static BuiltInTable activity() {
    return PgTable.<PgCatalog>of("pg_stat_activity", 12_222, Stream::of)
        .column("datid oid", catalog -> CatalogFunctions.DATABASE_OID)
        .column("datname name", catalog -> CatalogFunctions.DATABASE)
        .column("pid int4", PgCatalog::sessionId)
        .constants("leader_pid int4")
        .column("usesysid oid", catalog -> catalog.role().oid())
        .column("usename name", PgCatalog::user)
        .column(
            "application_name",
            catalog -> PostgresSettings.find(catalog.settings(), "application_name"))
        .constants(
            """
            client_addr inet, client_hostname, client_port int4, backend_start timestamptz,
            xact_start timestamptz, query_start timestamptz, state_change timestamptz,
            wait_event_type, wait_event, state text active, backend_xid xid, backend_xmin xid,
            query_id int8, query, backend_type text client backend""")
        .build();
  }

  private static BuiltInTable settings() {
    return PgTable.<PostgresSettings.Entry>of(
            "pg_settings", 12_104, catalog -> PostgresSettings.all(catalog.settings()).stream())
        .column("name", PostgresSettings.Entry::name)
        .column("setting", PostgresSettings.Entry::setting)
        .column("unit", PostgresSettings.Entry::unit)
        .column(
            "category", each -> each.readOnly() ? "Preset Options" : "Client Connection Defaults")
        .column("short_desc", PostgresSettings.Entry::description)
        .constants("extra_desc")
        .column("context", each -> each.readOnly() ? "internal" : "user")
        .column("vartype", PostgresSettings.Entry::type)
        .column("source", each -> each.setting().equals(each.bootValue()) ? "default" : "session")
        .constants("min_val, max_val, enumvals text[]")
        .column("boot_val", PostgresSettings.Entry::bootValue)
        .constants("reset_val, sourcefile, sourceline int4, pending_restart bool f")
        .build();
  }

  private static BuiltInTable timeZones() {
    DateTimeFormatter abbreviation = DateTimeFormatter.ofPattern("zzz", Locale.ENGLISH);
    return PgTable.<ZonedDateTime>of(
            "pg_timezone_names",
            12_126,
            catalog -> {
              Instant now = Instant.now();
              return ZoneId.getAvailableZoneIds().stream()
                  .sorted()
                  .map(name -> now.atZone(ZoneId.of(name)));
            })
        .column("name", now -> now.getZone().getId())
        .column("abbrev", abbreviation::format)
        .column(
            "utc_offset interval",
            now ->
                Durations.format(
                    Interval.of(Duration.ofSeconds(now.getOffset().getTotalSeconds()))))
        .column("is_dst bool", now -> now.getZone().getRules().isDaylightSavings(now.toInstant()))
        .build();
  }

  /** It stands for the function of that name. */
  private static BuiltInTable keywords() {
    return PgTable.<String>of(
            "pg_get_keywords", 12_999, catalog -> ReservedWords.keywords().stream())
        .column("word", word -> word)
        .column("catcode char", word -> ReservedWords.inSql(word) ? "R" : "U")
        .column("barelabel bool", word -> !ReservedWords.inSql(word))
        .column("catdesc", word -> ReservedWords.inSql(word) ? "reserved" : "unreserved")
        .column("baredesc", word -> ReservedWords.inSql(word) ? "requires AS" : "can be bare label")
        .build();
  }
}
