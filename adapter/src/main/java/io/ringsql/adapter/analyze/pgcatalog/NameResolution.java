package io.ringsql.adapter.analyze.pgcatalog;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Member;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Namespace;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Procedure;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Relation;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Role;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.TypeEntry;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.runtime.CatalogLookup.ObjectKind;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds objects by the names that one session may write for them, and gives those names. */
final class NameResolution {
  /** SQL's other names for the built-in types. */
  private static final Map<String, PgType> TYPE_NAMES = typeNames();

  private static final Pattern ARRAY = Pattern.compile("(?is)(.*?)\\s*+(\\[\\d*+]|\\barray)\\s*+");

  /** The first of three names. */
  private static final Pattern DATABASE_PREFIX =
      Pattern.compile("^\\s*+(?:(?i:ringsql)|\"ringsql\")\\s*+\\.(?=(?:\"[^\"]*+\"|[^\".])++\\.)");

  private final PgObjects objects;
  private final List<Role> roles;
  private final List<String> path;

  /** Unqualified names are sought in the keyspaces of {@code path}, in turn. */
  NameResolution(PgObjects objects, List<Role> roles, List<String> path) {
    this.objects = objects;
    this.roles = roles;
    this.path = path;
  }

  Optional<? extends PgObject> find(ObjectKind kind, String text) {
    return switch (kind) {
      case RELATION -> member(text, objects::relation);
      case FUNCTION -> member(text, objects::procedure);
      case TYPE -> type(text);
      case NAMESPACE -> objects.namespaces().filter(isCalled(text)).findAny();
      case ROLE -> roles.stream().filter(isCalled(text)).findAny();
    };
  }

  Optional<? extends PgObject> find(ObjectKind kind, long oid) {
    return switch (kind) {
      case RELATION -> objects.find(Relation.class, oid);
      case FUNCTION -> objects.find(Procedure.class, oid);
      case TYPE -> objects.find(TypeEntry.class, oid);
      case NAMESPACE -> objects.find(Namespace.class, oid);
      case ROLE -> roles.stream().filter(role -> role.oid() == oid).findAny();
    };
  }

  /** Says whether no keyspace that comes earlier in the path has something of the same name. */
  boolean isVisible(PgObject object) {
    if (!(object instanceof Member member)) {
      return true;
    }
    return path.stream()
        .filter(keyspace -> sameName(member, keyspace).isPresent())
        .findFirst()
        .filter(member.keyspace()::equals)
        .isPresent();
  }

  /** Returns the shortest name that means an object, or its OID if its name means another. */
  String nameOf(PgObject object) {
    if (object instanceof TypeEntry type && type.isBuiltIn()) {
      return type.like().sqlName();
    } else if (object instanceof TypeEntry type && type.element() != 0) {
      return nameOf(objects.find(TypeEntry.class, type.element()).orElseThrow()) + "[]";
    } else if (!(object instanceof Member member)) {
      return PgNames.quoted(object.name());
    } else if (sameName(member, member.keyspace()).orElseThrow().oid() != member.oid()) {
      return Integer.toString(member.oid());
    }
    return isVisible(object) ? PgNames.quoted(object.name()) : PgNames.qualified((Member) object);
  }

  private Optional<? extends Member> sameName(Member member, String keyspace) {
    if (member instanceof Relation) {
      return objects.relation(keyspace, member.name());
    }
    return member instanceof TypeEntry
        ? objects.type(keyspace, member.name())
        : objects.procedure(keyspace, member.name());
  }

  private <T> Optional<T> member(String text, BiFunction<String, String, Optional<T>> in) {
    TableName name = TableName.parse(DATABASE_PREFIX.matcher(text).replaceFirst(""));
    String keyspace = name.keyspace();
    return (keyspace == null ? path : List.of(keyspace))
        .stream().flatMap(each -> in.apply(each, name.name()).stream()).findFirst();
  }

  private Optional<TypeEntry> type(String text) {
    Matcher array = ARRAY.matcher(text);
    if (array.matches() && !array.group(1).isEmpty()) {
      return elementType(array.group(1))
          .flatMap(element -> objects.find(TypeEntry.class, element.array()));
    }
    return elementType(text);
  }

  private Optional<TypeEntry> elementType(String text) {
    String unsized = text.contains("\"") ? text : text.replaceFirst("\\([\\d\\s,-]*+\\)", " ");
    PgType known =
        TYPE_NAMES.get(
            CharMatcher.whitespace().trimAndCollapseFrom(unsized, ' ').toLowerCase(Locale.ROOT));
    return known == null
        ? member(unsized, objects::type)
        : objects.find(TypeEntry.class, known.oid());
  }

  private static Predicate<PgObject> isCalled(String text) {
    String name = Names.fold(text.strip());
    return object -> object.name().equals(name);
  }

  private static Map<String, PgType> typeNames() {
    Map<String, PgType> names =
        new HashMap<>(
            Map.of(
                "int", PgType.INT4,
                "float", PgType.FLOAT8,
                "decimal", PgType.NUMERIC,
                "dec", PgType.NUMERIC,
                "char", PgType.BPCHAR,
                "char varying", PgType.VARCHAR));
    Stream.of(PgType.values()).forEach(type -> names.put(type.sqlName(), type));
    return Map.copyOf(names);
  }
}
