package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BIGINT;
import static io.ringsql.adapter.type.function.Type.BOOLEAN;
import static io.ringsql.adapter.type.function.Type.INT;
import static io.ringsql.adapter.type.function.Type.TEXT;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.ringsql.adapter.type.runtime.CatalogLookup.ObjectKind;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Identifiers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code has_table_privilege} and its kin. Whoever sees an object may read it. Each takes a role,
 * which may be left out, then the object, then privileges of which one is enough.
 */
final class PrivilegeFunctions {
  private static final List<Type<?>> NAME_OR_OID = List.of(BIGINT, TEXT);
  private static final String COLUMN_CHANGES = "INSERT UPDATE REFERENCES";

  /** Nobody can pass on a right by SQL. */
  private static final Pattern TO_GRANT = Pattern.compile(" WITH (GRANT|ADMIN) OPTION$");

  /** Says whether a role may change an object. It returns null if there is no such object. */
  private interface Check {
    @Nullable Boolean mayChange(String role, List<Object> object, ExpressionContext context);
  }

  private PrivilegeFunctions() {}

  static void define(LibraryBuilder library) {
    Check relation = of(ObjectKind.RELATION);
    List<List<Type<?>>> one = List.of(NAME_OR_OID);
    add(
        library,
        "HAS_TABLE_PRIVILEGE",
        one,
        "SELECT",
        COLUMN_CHANGES + " DELETE TRUNCATE TRIGGER",
        relation);
    add(library, "HAS_ANY_COLUMN_PRIVILEGE", one, "SELECT", COLUMN_CHANGES, relation);
    add(
        library,
        "HAS_COLUMN_PRIVILEGE",
        List.of(NAME_OR_OID, List.of(INT, TEXT)),
        "SELECT",
        COLUMN_CHANGES,
        PrivilegeFunctions::mayChangeColumn);
    add(library, "HAS_SEQUENCE_PRIVILEGE", one, "SELECT", "USAGE UPDATE", relation);
    add(library, "HAS_SCHEMA_PRIVILEGE", one, "USAGE", "CREATE", of(ObjectKind.NAMESPACE));
    add(library, "HAS_TYPE_PRIVILEGE", one, "USAGE", "", of(ObjectKind.TYPE));
    add(library, "HAS_FUNCTION_PRIVILEGE", one, "EXECUTE", "", of(ObjectKind.FUNCTION));
    add(
        library,
        "HAS_DATABASE_PRIVILEGE",
        one,
        "CONNECT",
        "CREATE TEMP TEMPORARY",
        (role, object, context) ->
            CatalogFunctions.isDatabase(object.get(0))
                ? role.equals(context.catalog().owner())
                : null);
    add(
        library,
        "PG_HAS_ROLE",
        one,
        "",
        "MEMBER USAGE",
        (role, object, context) -> {
          // PostgreSQL's own roles, such as pg_read_all_stats, are those of an administrator.
          String other =
              object.get(0) instanceof String name && name.startsWith("pg_")
                  ? context.catalog().owner()
                  : role(object.get(0), context);
          return role.equals(other) || role.equals(context.catalog().owner());
        });
  }

  private static Check of(ObjectKind kind) {
    return (role, object, context) ->
        context.catalog().mayChange(role, kind, oid(kind, object.get(0), context));
  }

  private static @Nullable Boolean mayChangeColumn(
      String role, List<Object> object, ExpressionContext context) {
    long table = oid(ObjectKind.RELATION, object.get(0), context);
    Boolean may = context.catalog().mayChange(role, ObjectKind.RELATION, table);
    if (may == null || context.catalog().hasColumn(table, object.get(1))) {
      return may;
    } else if (object.get(1) instanceof String name) {
      throw SqlState.NO_SUCH_COLUMN.error("There is no column %s", ValueText.excerpt(name));
    }
    return null;
  }

  /** The names of keyspaces and roles are taken as they are spelled, and not as SQL. */
  private static long oid(ObjectKind kind, Object given, ExpressionContext context) {
    if (!(given instanceof String name)) {
      return (Long) given;
    }
    return CatalogCasts.oidOf(
        kind,
        switch (kind) {
          case NAMESPACE, ROLE -> Identifiers.quote(name);
          case FUNCTION -> Splitter.on('(').splitToList(name).get(0);
          case RELATION, TYPE -> name;
        },
        context);
  }

  private static String role(Object given, ExpressionContext context) {
    String name = context.catalog().roleName(oid(ObjectKind.ROLE, given, context));
    if (name == null) {
      throw CatalogCasts.missing(ObjectKind.ROLE, given.toString());
    }
    return name;
  }

  private static void add(
      LibraryBuilder library,
      String name,
      List<List<Type<?>>> object,
      String reads,
      String changes,
      Check check) {
    Set<String> reading = words(reads);
    Set<String> changing = words(changes);
    for (int roles = 0; roles <= 1; roles++) {
      int first = roles;
      List<List<Type<?>>> choices = new ArrayList<>(Collections.nCopies(roles, NAME_OR_OID));
      choices.addAll(object);
      choices.add(List.of(TEXT));
      for (List<Type<?>> parameters : Lists.cartesianProduct(choices)) {
        library.add(
            CatalogFunctions.prefixed(name),
            parameters,
            BOOLEAN,
            (values, context) -> {
              int last = values.length - 1;
              String role = first == 0 ? context.catalog().user() : role(values[0], context);
              Boolean mayChange =
                  check.mayChange(role, List.of(values).subList(first, last), context);
              return mayChange == null
                  ? null
                  : holdsAny((String) values[last], reading, changing, mayChange);
            });
      }
    }
  }

  private static boolean holdsAny(
      String privileges, Set<String> reading, Set<String> changing, boolean mayChange) {
    boolean holds = false;
    for (String written :
        Splitter.on(',').trimResults().split(privileges.toUpperCase(Locale.ROOT))) {
      String privilege = TO_GRANT.matcher(written).replaceFirst("");
      if (!reading.contains(privilege) && !changing.contains(privilege)) {
        throw SqlState.INVALID_ARGUMENT.error(
            "There is no privilege %s on this kind of object", ValueText.excerpt(written));
      }
      holds |= privilege.equals(written) && (mayChange || reading.contains(privilege));
    }
    return holds;
  }

  private static Set<String> words(String text) {
    return Set.copyOf(Splitter.on(' ').omitEmptyStrings().splitToList(text));
  }
}
