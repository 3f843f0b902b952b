package io.ringsql.adapter.analyze.builtin;

import io.ringsql.adapter.analyze.pgcatalog.PgCatalog;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.IndexKey;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Numbering;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Relation;
import io.ringsql.adapter.type.postgres.PgType;
import java.util.stream.Stream;

/** The views of {@code pg_catalog}, which list relations by name. */
final class PgViews {
  private PgViews() {}

  static Stream<BuiltInTable> tables() {
    return Stream.of(
        allTables(),
        views(),
        materializedViews(),
        indexes(),
        sequences(),
        statistics("pg_stat_user_tables", 12_161),
        statistics("pg_stat_all_tables", 12_146),
        blockCounts(),
        indexStatistics());
  }

  private static PgTable<Relation> relations(
      String view, int oid, Relation.Kind kind, String noun) {
    return PgTable.<Relation>of(view, oid, catalog -> catalog.objects().relations(kind))
        .column("schemaname name", Relation::keyspace)
        .column(noun + "name name", Relation::name)
        .ofSession(noun + "owner name", (catalog, each) -> catalog.owner());
  }

  private static BuiltInTable allTables() {
    return relations("pg_tables", 12_033, Relation.Kind.TABLE, "table")
        .constants("tablespace name")
        .ofSession("hasindexes bool", (catalog, each) -> catalog.objects().hasIndex(each))
        .constants("hasrules bool f, hastriggers bool f, rowsecurity bool f")
        .keyedBy("schemaname", "tablename");
  }

  private static BuiltInTable views() {
    return relations("pg_views", 12_028, Relation.Kind.VIEW, "view")
        .ofSession("definition", (catalog, each) -> catalog.viewDefinition(each.oid()))
        .keyedBy("schemaname", "viewname");
  }

  private static BuiltInTable materializedViews() {
    return relations("pg_matviews", 12_038, Relation.Kind.MATERIALIZED_VIEW, "matview")
        .constants("tablespace name, hasindexes bool f")
        .ofSession("ispopulated bool", PgCatalog::isPopulated)
        .ofSession("definition", (catalog, each) -> catalog.viewDefinition(each.oid()))
        .keyedBy("schemaname", "matviewname");
  }

  private static BuiltInTable indexes() {
    return PgTable.<IndexKey>of("pg_indexes", 12_043, catalog -> catalog.objects().indexes())
        .column("schemaname name", key -> key.table().keyspace())
        .column("tablename name", key -> key.table().name())
        .column("indexname name", key -> key.index().name())
        .constants("tablespace name")
        .ofSession(
            "indexdef", (catalog, key) -> catalog.indexDefinition(key.index().oid(), 0, false))
        .keyedBy("schemaname", "tablename", "indexname");
  }

  private static BuiltInTable sequences() {
    return PgTable.<Numbering>of("pg_sequences", 12_048, catalog -> catalog.objects().sequences())
        .column("schemaname name", each -> each.relation().keyspace())
        .column("sequencename name", each -> each.relation().name())
        .ofSession("sequenceowner name", (catalog, each) -> catalog.owner())
        .column("data_type regtype", each -> PgType.of(each.sequence().type()).sqlName())
        .column("start_value int8", each -> each.sequence().start())
        .column("min_value int8", each -> each.sequence().min())
        .column("max_value int8", each -> each.sequence().max())
        .column("increment_by int8", each -> each.sequence().increment())
        .column("cycle bool", each -> each.sequence().cycle())
        .column("cache_size int8", each -> each.sequence().cache())
        .constants("last_value int8")
        .keyedBy("schemaname", "sequencename");
  }

  private static PgTable<Relation> stored(String view, int oid) {
    return PgTable.<Relation>of(
            view, oid, catalog -> catalog.objects().relations().filter(Relation::isStored))
        .column("relid oid", Relation::oid)
        .column("schemaname name", Relation::keyspace)
        .column("relname name", Relation::name);
  }

  /** What is not counted is null. */
  private static BuiltInTable statistics(String view, int oid) {
    return stored(view, oid)
        .constants(
            """
            seq_scan int8, seq_tup_read int8, idx_scan int8, idx_tup_fetch int8, n_tup_ins int8,
            n_tup_upd int8, n_tup_del int8, n_tup_hot_upd int8""")
        .ofSession("n_live_tup int8", PgCatalog::knownRows)
        .ifFew(PgCatalog::estimatedRows)
        .constants(
            """
            n_dead_tup int8, n_mod_since_analyze int8, n_ins_since_vacuum int8,
            last_vacuum timestamptz, last_autovacuum timestamptz, last_analyze timestamptz,
            last_autoanalyze timestamptz, vacuum_count int8 0, autovacuum_count int8 0,
            analyze_count int8 0, autoanalyze_count int8 0""")
        .keyedBy("relid", "schemaname", "relname");
  }

  private static BuiltInTable blockCounts() {
    return stored("pg_statio_user_tables", 12_179)
        .constants(
            """
            heap_blks_read int8, heap_blks_hit int8, idx_blks_read int8, idx_blks_hit int8,
            toast_blks_read int8, toast_blks_hit int8, tidx_blks_read int8, tidx_blks_hit int8""")
        .build();
  }

  private static BuiltInTable indexStatistics() {
    return PgTable.<IndexKey>of(
            "pg_stat_user_indexes", 12_192, catalog -> catalog.objects().indexes())
        .column("relid oid", key -> key.table().oid())
        .column("indexrelid oid", key -> key.index().oid())
        .column("schemaname name", key -> key.table().keyspace())
        .column("relname name", key -> key.table().name())
        .column("indexrelname name", key -> key.index().name())
        .constants("idx_scan int8, idx_tup_read int8, idx_tup_fetch int8")
        .build();
  }
}
