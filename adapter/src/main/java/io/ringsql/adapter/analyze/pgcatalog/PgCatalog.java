package io.ringsql.adapter.analyze.pgcatalog;

import static io.ringsql.adapter.type.function.CatalogFunctions.DATABASE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.analyze.pgcatalog.PgObject.Attribute;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.IndexKey;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Relation;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Role;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TableConstraint;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TypeEntry;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.postgres.PgColumnType;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.runtime.CatalogLookup;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.security.Rights;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog as one execution sees it: the objects that its user may read, by its search path. */
public final class PgCatalog implements CatalogLookup {

  /** The role that owns everything. To a user who has all rights, it is that user. */
  public static final int OWNER = 10;

  private static final int LIMITED_USER = 13_999;
  private static final Pattern STRING = Pattern.compile("(?:'[^']*+')++");
  private static final Pattern NEXTVAL =
      Pattern.compile("(?i)nextval ?\\((" + STRING + ")(?:::regclass)?\\)");

  private final PgObjects objects;

  private final Settings settings;
  private final int sessionId;
  private final Function<Table, TableSize> sizes;
  private final List<Role> roles;
  private final NameResolution names;

  public PgCatalog(
      PgObjects objects, Settings settings, int sessionId, Function<Table, TableSize> sizes) {
    this.objects = objects;

    this.settings = settings;
    this.sessionId = sessionId;
    this.sizes = sizes;
    String user = requireNonNullElse(settings.user(), DATABASE);
    this.roles =
        settings.rights().writesAll()
            ? List.of(new Role(OWNER, user, true, true))
            : List.of(
                new Role(OWNER, user.equals(DATABASE) ? "owner" : DATABASE, true, false),
                new Role(LIMITED_USER, user, false, true));
    this.names =
        new NameResolution(
            objects,
            roles,
            Stream.concat(Stream.of(PgObjects.CATALOG_KEYSPACE), searchPath().stream()).toList());
  }

  public PgObjects objects() {
    return objects;
  }

  public Settings settings() {
    return settings;
  }

  /** Returns the owner and the session's user. No user learns of another. */
  public Stream<Role> roles() {
    return roles.stream();
  }

  @Override
  public String owner() {
    return roles.get(0).name();
  }

  public Role role() {
    return roles.get(roles.size() - 1);
  }

  /**
   * Returns a column's default as PostgreSQL shows it: a string has its type, and a sequence has
   * the name by which this session finds it.
   */
  public @Nullable String defaultOf(Attribute column) {
    String sql = column.column().rules().defaultValue();
    PgType type = column.type().type();
    if (sql == null) {
      return null;
    } else if (type.category() == 'S' && STRING.matcher(sql).matches()) {
      return sql + "::" + new PgColumnType(type, PgColumnType.NO_MODIFIER).sqlName();
    }
    Matcher call = NEXTVAL.matcher(sql);
    if (!call.matches()) {
      return sql;
    }
    String literal = call.group(1);
    TableName name = TableName.parse(literal.substring(1, literal.length() - 1).replace("''", "'"));
    return objects
        .find(Relation.class, column.relation())
        .flatMap(table -> objects.relation(name.keyspaceOr(table.keyspace()), name.name()))
        .map(
            sequence ->
                "nextval("
                    + ValueText.literal(names.nameOf(sequence), ZoneOffset.UTC)
                    + "::regclass)")
        .orElse(sql);
  }

  public boolean isPopulated(Relation relation) {
    return summary(relation).map(Summary::isFilled).orElse(true);
  }

  private Optional<Summary> summary(Relation relation) {
    return relation.kind() == Relation.Kind.MATERIALIZED_VIEW
        ? objects.schema().findSummary(relation.keyspace(), relation.name())
        : Optional.empty();
  }

  /** Returns the number of a relation's rows, if that is known without reading any. */
  public @Nullable Long knownRows(Relation relation) {
    return summary(relation).filter(Summary::isFilled).map(Summary::rowCount).orElse(null);
  }

  /** Returns the number of a relation's rows, from a sample if need be. */
  public @Nullable Long estimatedRows(Relation relation) {
    Long known = knownRows(relation);
    return known != null || !relation.isStored() ? known : sample(relation).rows();
  }

  private TableSize sample(Relation stored) {
    return sizes.apply(requireNonNull(stored.table()));
  }

  @Override
  public @Nullable Long oidOf(ObjectKind kind, String name) {
    return names.find(kind, name).map(object -> (long) object.oid()).orElse(null);
  }

  @Override
  public @Nullable String nameOf(ObjectKind kind, long oid) {
    return names.find(kind, oid).map(names::nameOf).orElse(null);
  }

  @Override
  public @Nullable Boolean isVisible(ObjectKind kind, long oid) {
    return names.find(kind, oid).map(names::isVisible).orElse(null);
  }

  @Override
  public @Nullable String typeName(long oid, int modifier) {
    return objects
        .find(TypeEntry.class, oid)
        .map(
            type ->
                type.isBuiltIn()
                    ? new PgColumnType(type.like(), modifier).sqlName()
                    : names.nameOf(type))
        .orElse(null);
  }

  @Override
  public @Nullable String indexDefinition(long oid, int column, boolean pretty) {
    IndexKey key = objects.find(Relation.class, oid).flatMap(objects::keyOf).orElse(null);
    if (key == null) {
      return null;
    } else if (column != 0) {
      return column < 0 || column > key.columns().size()
          ? ""
          : PgNames.quoted(key.columns().get(column - 1).name());
    }
    return "CREATE %sINDEX %s ON %s USING %s (%s)"
        .formatted(
            key.unique() ? "UNIQUE " : "",
            PgNames.quoted(key.index().name()),
            pretty ? names.nameOf(key.table()) : PgNames.qualified(key.table()),
            key.isInverted() ? "gin" : "btree",
            key.columns().stream()
                .map(each -> PgNames.quoted(each.name()) + (key.descends(each) ? " DESC" : ""))
                .collect(joining(", ")));
  }

  @Override
  public @Nullable String constraintDefinition(long oid, boolean pretty) {
    TableConstraint constraint = objects.find(TableConstraint.class, oid).orElse(null);
    if (constraint == null) {
      return null;
    }
    String condition = constraint.condition();
    if (condition == null) {
      return constraint.columns().stream()
          .map(column -> PgNames.quoted(column.name()))
          .collect(joining(", ", constraint.kind().words() + " (", ")"));
    }
    return "CHECK "
        + (pretty ? condition : "(" + condition + ")")
        + (constraint.isValidated() ? "" : " NOT VALID");
  }

  @Override
  public @Nullable String viewDefinition(long oid) {
    return objects
        .find(Relation.class, oid)
        .map(Relation::query)
        .map(query -> " " + query + ";")
        .orElse(null);
  }

  @Override
  public @Nullable String comment(long relation, int column) {
    return objects.find(Relation.class, relation).map(found -> found.comment(column)).orElse(null);
  }

  @Override
  public boolean hasColumn(long relation, Object column) {
    return objects.find(Relation.class, relation).stream()
        .flatMap(found -> found.attributes().stream())
        .anyMatch(each -> column.equals(each.name()) || column.equals(each.number()));
  }

  @Override
  public @Nullable String sequenceOf(long relation, String column) {
    return objects
        .find(Relation.class, relation)
        .map(
            found ->
                found
                    .attribute(column)
                    .orElseThrow(
                        () ->
                            SqlState.NO_SUCH_COLUMN.error(
                                "%s has no column %s", found.name(), ValueText.excerpt(column))))
        .flatMap(objects::sequenceOf)
        .map(owned -> PgNames.qualified(owned.relation()))
        .orElse(null);
  }

  @Override
  public @Nullable Long size(long oid) {
    Relation relation = objects.find(Relation.class, oid).orElse(null);
    if (relation == null || relation.kind() == Relation.Kind.INDEX) {
      return null;
    }
    return relation.isStored() ? sample(relation).bytes() : Long.valueOf(0);
  }

  @Override
  public long databaseSize() {
    return objects
        .relations()
        .filter(Relation::isWritable)
        .mapToLong(each -> requireNonNullElse(sample(each).bytes(), 0L))
        .sum();
  }

  @Override
  public @Nullable String roleName(long oid) {
    return names.find(ObjectKind.ROLE, oid).map(PgObject::name).orElse(null);
  }

  @Override
  public String user() {
    return role().name();
  }

  @Override
  public @Nullable Boolean mayChange(String role, ObjectKind kind, long oid) {
    Rights rights = role.equals(owner()) ? Rights.ALL : settings.rights();
    return names.find(kind, oid).map(object -> mayChange(rights, object)).orElse(null);
  }

  private boolean mayChange(Rights rights, PgObject object) {
    if (!(object instanceof Relation relation)) {
      return !PgObjects.isBuiltIn(object.name()) && rights.mayDefineIn(object.name());
    } else if (relation.kind() == Relation.Kind.SEQUENCE) {
      return rights.mayWrite(
          relation.keyspace(),
          objects.schema().keyspace(relation.keyspace()).sequence(relation.name()));
    }
    return relation.isWritable() && rights.mayWrite(relation.keyspace(), relation.name());
  }

  @Override
  public List<String> searchPath() {
    String keyspace = settings.keyspace();
    return keyspace != null && objects.schema().keyspaces().containsKey(keyspace)
        ? List.of(keyspace)
        : List.of();
  }

  @Override
  public int sessionId() {
    return sessionId;
  }
}
