package io.ringsql.adapter.analyze.builtin;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.ringsql.adapter.analyze.pgcatalog.PgCatalog;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Attribute;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.IndexKey;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Namespace;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Numbering;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Relation;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TableConstraint;
import io.ringsql.adapter.analyze.pgcatalog.PgObjects;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.storage.schema.ColumnRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of {@code pg_catalog} that describe relations and their parts. */
final class PgRelationTables {
  static final int HEAP = 2;
  static final int BTREE = 403;
  static final int GIN = 2742;

  private static final int PG_CLASS = 1259;
  private static final int PG_CONSTRAINT = 2606;

  /** In {@code indoption}, the bits of DESC and of NULLS FIRST. */
  private static final int DESCENDING = 3;

  private record Comment(Relation relation, int column, String text) {
    static Stream<Comment> on(Relation relation) {
      return IntStream.rangeClosed(0, relation.attributes().size())
          .boxed()
          .flatMap(
              column ->
                  Stream.ofNullable(relation.comment(column))
                      .map(text -> new Comment(relation, column, text)));
    }
  }

  /** An object that is dropped with another, or with a column of that. */
  private record Dependency(
      int catalog, int oid, int ownerCatalog, int owner, int column, String kind) {
    static Dependency on(Attribute column, int catalog, int oid, String kind) {
      return new Dependency(catalog, oid, PG_CLASS, column.relation(), column.number(), kind);
    }
  }

  private PgRelationTables() {}

  static Stream<BuiltInTable> tables() {
    return Stream.of(
        namespaces(),
        classes(),
        attributes(),
        defaults(),
        indexes(),
        constraints(),
        sequences(),
        descriptions(),
        dependencies());
  }

  private static BuiltInTable namespaces() {
    return PgTable.<Namespace>of("pg_namespace", 2615, catalog -> catalog.objects().namespaces())
        .column("oid oid", Namespace::oid)
        .column("nspname name", Namespace::name)
        .constants("nspowner oid 10, nspacl aclitem[]")
        .keyedBy("oid", "nspname");
  }

  private static BuiltInTable classes() {
    return PgTable.<Relation>of("pg_class", PG_CLASS, catalog -> catalog.objects().relations())
        .column("oid oid", Relation::oid)
        .column("relname name", Relation::name)
        .column("relnamespace oid", each -> each.namespace().oid())
        .column("reltype oid", Relation::rowType)
        .constants("reloftype oid 0, relowner oid 10")
        .ofSession("relam oid", PgRelationTables::accessMethod)
        .constants("relfilenode oid 0, reltablespace oid 0, relpages int4 0")
        .ofSession(
            "reltuples float4", (catalog, each) -> requireNonNullElse(catalog.knownRows(each), -1))
        .ifFew((catalog, each) -> requireNonNullElse(catalog.estimatedRows(each), -1))
        .constants("relallvisible int4 0, reltoastrelid oid 0")
        .ofSession("relhasindex bool", (catalog, each) -> catalog.objects().hasIndex(each))
        .constants("relisshared bool f, relpersistence char p")
        .column("relkind char", each -> each.kind().code())
        .column("relnatts int2", each -> each.attributes().size())
        .column(
            "relchecks int2",
            each ->
                each.attributes().stream()
                    .mapToInt(column -> column.column().rules().checks().size())
                    .sum())
        .constants(
            """
            relhasrules bool f, relhastriggers bool f, relhassubclass bool f,
            relrowsecurity bool f, relforcerowsecurity bool f""")
        .ofSession("relispopulated bool", PgCatalog::isPopulated)
        .column("relreplident char", each -> each.isStored() ? "d" : "n")
        .constants(
            """
            relispartition bool f, relrewrite oid 0, relfrozenxid xid 0, relminmxid xid 0,
            relacl aclitem[], reloptions text[], relpartbound pg_node_tree""")
        .keyedBy("oid", "relname", "relnamespace", "relkind");
  }

  private static int accessMethod(PgCatalog catalog, Relation relation) {
    return switch (relation.kind()) {
      case TABLE, MATERIALIZED_VIEW -> HEAP;
      case INDEX -> catalog.objects().keyOf(relation).orElseThrow().isInverted() ? GIN : BTREE;
      case VIEW, SEQUENCE, COMPOSITE_TYPE -> 0;
    };
  }

  private static BuiltInTable attributes() {
    return PgTable.<Attribute>of("pg_attribute", 1249, catalog -> catalog.objects().attributes())
        .column("attrelid oid", Attribute::relation)
        .column("attname name", Attribute::name)
        .column("atttypid oid", each -> typeOf(each).oid())
        .constants("attstattarget int4 -1")
        .column("attlen int2", each -> typeOf(each).length())
        .column("attnum int2", Attribute::number)
        .column("attndims int4", each -> typeOf(each).element() == null ? 0 : 1)
        .constants("attcacheoff int4 -1")
        .column("atttypmod int4", each -> each.type().modifier())
        .column("attbyval bool", each -> PgTypeTables.isByValue(typeOf(each)))
        .column("attalign char", each -> PgTypeTables.alignment(typeOf(each)))
        .column("attstorage char", each -> PgTypeTables.storage(typeOf(each)))
        .constants("attcompression char ''")
        .column("attnotnull bool", Attribute::notNull)
        .column("atthasdef bool", each -> each.defaultOid() != 0)
        .constants("atthasmissing bool f")
        .column("attidentity char", each -> identity(each.column().rules().identity()))
        .constants(
            "attgenerated char '', attisdropped bool f, attislocal bool t, attinhcount int4 0")
        .column("attcollation oid", each -> PgTypeTables.collation(typeOf(each)))
        .constants(
            "attacl aclitem[], attoptions text[], attfdwoptions text[], attmissingval text[]")
        .build();
  }

  private static PgType typeOf(Attribute column) {
    return column.type().type();
  }

  private static String identity(ColumnRules.@Nullable Identity identity) {
    if (identity == null) {
      return "";
    }
    return identity.always() ? "a" : "d";
  }

  private static BuiltInTable defaults() {
    return PgTable.<Attribute>of(
            "pg_attrdef",
            2604,
            catalog -> catalog.objects().attributes().filter(each -> each.defaultOid() != 0))
        .column("oid oid", Attribute::defaultOid)
        .column("adrelid oid", Attribute::relation)
        .column("adnum int2", Attribute::number)
        .ofSession("adbin pg_node_tree", PgCatalog::defaultOf)
        .keyedBy("adrelid", "adnum");
  }

  private static BuiltInTable indexes() {
    return PgTable.<IndexKey>of("pg_index", 2610, catalog -> catalog.objects().indexes())
        .column("indexrelid oid", key -> key.index().oid())
        .column("indrelid oid", key -> key.table().oid())
        .column("indnatts int2", key -> key.columns().size())
        .column("indnkeyatts int2", key -> key.columns().size())
        .column("indisunique bool", IndexKey::unique)
        .constants("indnullsnotdistinct bool f")
        .column("indisprimary bool", IndexKey::primary)
        .constants(
            """
            indisexclusion bool f, indimmediate bool t, indisclustered bool f, indisvalid bool t,
            indcheckxmin bool f, indisready bool t, indislive bool t, indisreplident bool f""")
        .column("indkey int2vector", key -> Lists.transform(key.columns(), Attribute::number))
        .column(
            "indcollation oidvector",
            key -> Lists.transform(key.columns(), each -> PgTypeTables.collation(typeOf(each))))
        .column(
            "indclass oidvector",
            key -> Lists.transform(key.columns(), each -> PgTypeTables.operatorClass(typeOf(each))))
        .column(
            "indoption int2vector",
            key -> Lists.transform(key.columns(), each -> key.descends(each) ? DESCENDING : 0))
        .constants("indexprs pg_node_tree, indpred pg_node_tree")
        .keyedBy("indexrelid", "indrelid");
  }

  private static BuiltInTable constraints() {
    return PgTable.<TableConstraint>of(
            "pg_constraint", PG_CONSTRAINT, catalog -> catalog.objects().constraints())
        .column("oid oid", TableConstraint::oid)
        .column("conname name", TableConstraint::name)
        .column("connamespace oid", each -> each.table().namespace().oid())
        .column("contype char", each -> each.kind().name().substring(0, 1).toLowerCase(Locale.ROOT))
        .constants("condeferrable bool f, condeferred bool f")
        .column("convalidated bool", TableConstraint::isValidated)
        .column("conrelid oid", each -> each.table().oid())
        .constants("contypid oid 0")
        .column("conindid oid", TableConstraint::index)
        .constants("conparentid oid 0, confrelid oid 0")
        .column("confupdtype char", each -> " ")
        .column("confdeltype char", each -> " ")
        .column("confmatchtype char", each -> " ")
        .constants("conislocal bool t, coninhcount int4 0")
        .column("connoinherit bool", each -> each.check() == null)
        .column("conkey int2[]", each -> Lists.transform(each.columns(), Attribute::number))
        .constants(
            """
            confkey int2[], conpfeqop oid[], conppeqop oid[], conffeqop oid[],
            confdelsetcols int2[], conexclop oid[]""")
        .column("conbin pg_node_tree", TableConstraint::condition)
        .keyedBy("oid", "conrelid");
  }

  private static BuiltInTable sequences() {
    return PgTable.<Numbering>of("pg_sequence", 2224, catalog -> catalog.objects().sequences())
        .column("seqrelid oid", each -> each.relation().oid())
        .column("seqtypid oid", each -> PgType.of(each.sequence().type()).oid())
        .column("seqstart int8", each -> each.sequence().start())
        .column("seqincrement int8", each -> each.sequence().increment())
        .column("seqmax int8", each -> each.sequence().max())
        .column("seqmin int8", each -> each.sequence().min())
        .column("seqcache int8", each -> each.sequence().cache())
        .column("seqcycle bool", each -> each.sequence().cycle())
        .build();
  }

  private static BuiltInTable descriptions() {
    return PgTable.<Comment>of(
            "pg_description",
            2609,
            catalog ->
                catalog.objects().relations().filter(Relation::hasComments).flatMap(Comment::on))
        .column("objoid oid", each -> each.relation().oid())
        .column("classoid oid", each -> PG_CLASS)
        .column("objsubid int4", Comment::column)
        .column("description", Comment::text)
        .build();
  }

  private static BuiltInTable dependencies() {
    return PgTable.<Dependency>of("pg_depend", 2608, catalog -> dependencies(catalog.objects()))
        .column("classid oid", Dependency::catalog)
        .column("objid oid", Dependency::oid)
        .constants("objsubid int4 0")
        .column("refclassid oid", Dependency::ownerCatalog)
        .column("refobjid oid", Dependency::owner)
        .column("refobjsubid int4", Dependency::column)
        .column("deptype char", Dependency::kind)
        .keyedBy("objid", "refobjid");
  }

  /** The kind is {@code i} for what is a part of its owner, and otherwise {@code a}. */
  private static Stream<Dependency> dependencies(PgObjects objects) {
    List<Dependency> all = new ArrayList<>();
    for (Numbering each : objects.sequences().toList()) {
      if (each.owner() != null) {
        all.add(
            Dependency.on(
                each.owner(), PG_CLASS, each.relation().oid(), each.isIdentity() ? "i" : "a"));
      }
    }
    for (IndexKey key : objects.indexes().filter(each -> !each.unique()).toList()) {
      key.columns()
          .forEach(column -> all.add(Dependency.on(column, PG_CLASS, key.index().oid(), "a")));
    }
    for (TableConstraint each : objects.constraints().toList()) {
      each.columns()
          .forEach(column -> all.add(Dependency.on(column, PG_CONSTRAINT, each.oid(), "a")));
      if (each.index() != 0) {
        all.add(new Dependency(PG_CLASS, each.index(), PG_CONSTRAINT, each.oid(), 0, "i"));
      }
    }
    return all.stream();
  }
}
