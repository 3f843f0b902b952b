package io.ringsql.adapter.analyze.pgcatalog;

import com.google.common.collect.Maps;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Attribute;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.IndexKey;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Namespace;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Numbering;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Procedure;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Relation;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TableConstraint;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TypeEntry;
import io.ringsql.adapter.type.function.FunctionNames;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.storage.schema.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The objects of one schema. It does not change, and is the same for every session. */
public final class PgObjects {
  public static final String CATALOG_KEYSPACE = "pg_catalog";
  public static final String STANDARD_KEYSPACE = "information_schema";
  public static final Namespace CATALOG = new Namespace(11, CATALOG_KEYSPACE);

  private static final int FIRST_FUNCTION = 14_000;
  private static final List<TypeEntry> BUILT_IN_TYPES =
      Stream.of(PgType.values()).map(PgObjects::builtIn).toList();
  private static final List<Procedure> PROCEDURES = listProcedures();

  private final Schema schema;
  private final Oids oids;
  private final ObjectReader found;
  private final Map<Integer, PgObject> byOid = new HashMap<>();
  private final Map<List<String>, Relation> relationsByName = new HashMap<>();
  private final Map<List<String>, TypeEntry> typesByName = new HashMap<>();
  private final Map<String, Procedure> proceduresByName =
      Maps.uniqueIndex(PROCEDURES, Procedure::name);
  private final Map<Integer, IndexKey> keysByIndex;
  private final IdentityHashMap<Attribute, Numbering> sequencesByOwner = new IdentityHashMap<>();
  private final Set<Integer> indexed = new HashSet<>();

  /** The schema must have the built-in tables. */
  public PgObjects(Schema schema) {
    this(schema, new Oids());
  }

  private PgObjects(Schema schema, Oids oids) {
    this.schema = schema;
    this.oids = oids;
    this.found = new ObjectReader(oids);
    schema.keyspaces().values().forEach(found::read);
    Stream.of(namespaces(), relations(), types(), constraints(), procedures())
        .<PgObject>flatMap(some -> some)
        .forEach(object -> byOid.put(object.oid(), object));
    // An index may have the name of a table, which then is the one that the name means.
    relations()
        .sorted(Comparator.comparing(relation -> relation.table() == null))
        .forEach(each -> relationsByName.putIfAbsent(List.of(each.keyspace(), each.name()), each));
    types().forEach(each -> typesByName.putIfAbsent(List.of(each.keyspace(), each.name()), each));
    this.keysByIndex = Maps.uniqueIndex(found.indexes, key -> key.index().oid());
    indexes().forEach(key -> indexed.add(key.table().oid()));
    sequences()
        .filter(each -> each.owner() != null)
        .forEach(
            each ->
                sequencesByOwner.merge(
                    each.owner(), each, (first, next) -> next.isIdentity() ? next : first));
  }

  public static boolean isBuiltIn(String keyspace) {
    return keyspace.equals(CATALOG_KEYSPACE) || keyspace.equals(STANDARD_KEYSPACE);
  }

  /** Returns the objects of a part of this schema, with the OIDs that they have in the whole. */
  public PgObjects within(Schema part) {
    return new PgObjects(part, oids);
  }

  Schema schema() {
    return schema;
  }

  public Stream<Namespace> namespaces() {
    return found.namespaces.stream();
  }

  public Stream<Relation> relations() {
    return found.relations.stream();
  }

  public Stream<Relation> relations(Relation.Kind kind) {
    return relations().filter(relation -> relation.kind() == kind);
  }

  public Stream<Attribute> attributes() {
    return relations().flatMap(relation -> relation.attributes().stream());
  }

  public Stream<IndexKey> indexes() {
    return found.indexes.stream();
  }

  public Stream<TableConstraint> constraints() {
    return found.constraints.stream();
  }

  public Stream<Numbering> sequences() {
    return found.sequences.stream();
  }

  public Stream<TypeEntry> types() {
    return Stream.concat(BUILT_IN_TYPES.stream(), found.types.stream());
  }

  public Stream<Procedure> procedures() {
    return PROCEDURES.stream();
  }

  public <T extends PgObject> Optional<T> find(Class<T> kind, long oid) {
    return Optional.ofNullable(byOid.get((int) oid))
        .filter(object -> object.oid() == oid && kind.isInstance(object))
        .map(kind::cast);
  }

  public Optional<Relation> relation(String keyspace, String name) {
    return Optional.ofNullable(relationsByName.get(List.of(keyspace, name)));
  }

  Optional<TypeEntry> type(String keyspace, String name) {
    return Optional.ofNullable(typesByName.get(List.of(keyspace, name)));
  }

  Optional<Procedure> procedure(String keyspace, String name) {
    return Optional.ofNullable(proceduresByName.get(name))
        .filter(procedure -> procedure.keyspace().equals(keyspace));
  }

  public Optional<IndexKey> keyOf(Relation index) {
    return Optional.ofNullable(keysByIndex.get(index.oid()));
  }

  /** Returns the sequence that gives a column its identity, or else any that the column owns. */
  public Optional<Numbering> sequenceOf(Attribute column) {
    return Optional.ofNullable(sequencesByOwner.get(column));
  }

  public boolean hasIndex(Relation table) {
    return indexed.contains(table.oid());
  }

  private static TypeEntry builtIn(PgType type) {
    PgType element = type.element();
    PgType array = type.array();
    return new TypeEntry(
        type.oid(),
        CATALOG,
        type.typeName(),
        type,
        0,
        element == null ? 0 : element.oid(),
        array == null ? 0 : array.oid());
  }

  /** Drivers tell what kind a type is by the name of the function that reads its values. */
  private static List<Procedure> listProcedures() {
    Map<String, FunctionNames.Kind> kinds = new TreeMap<>();
    FunctionNames.overPostgres()
        .forEach(each -> kinds.put(each.name().toLowerCase(Locale.ROOT), each.kind()));
    for (TypeEntry type : BUILT_IN_TYPES) {
      Stream.of("in", "out", "recv", "send")
          .forEach(job -> kinds.put(type.function(job), FunctionNames.Kind.SCALAR));
    }
    List<Procedure> all = new ArrayList<>();
    kinds.forEach(
        (name, kind) -> all.add(new Procedure(FIRST_FUNCTION + all.size(), CATALOG, name, kind)));
    return List.copyOf(all);
  }
}
