package io.ringsql.adapter.type.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the functions of {@code pg_catalog} ask of one execution's view of it. An object that the
 * user may not read does not exist here. For an OID that names nothing, the answer is null.
 */
public interface CatalogLookup {
  /** What a name or an OID stands for. */
  enum ObjectKind {
    RELATION,
    TYPE,
    NAMESPACE,
    FUNCTION,
    ROLE
  }

  /** Finds an object by its name as SQL writes it, with or without a keyspace. */
  @Nullable Long oidOf(ObjectKind kind, String name);

  /** Returns what {@link #oidOf} reads, with a keyspace only if the object needs it. */
  @Nullable String nameOf(ObjectKind kind, long oid);

  /** Says whether an object is found without its keyspace. */
  @Nullable Boolean isVisible(ObjectKind kind, long oid);

  /** Returns a type as SQL writes it. The modifier is -1 if there is none. */
  @Nullable String typeName(long oid, int modifier);

  /** Returns an index's statement, or for a {@code column} from 1 only that column's name. */
  @Nullable String indexDefinition(long oid, int column, boolean pretty);

  @Nullable String constraintDefinition(long oid, boolean pretty);

  @Nullable String viewDefinition(long oid);

  /** Returns the comment on a relation, or for a {@code column} from 1 on that column. */
  @Nullable String comment(long relation, int column);

  /** Says whether a relation has a column of this name or number. */
  boolean hasColumn(long relation, Object column);

  /** Returns the name, with its keyspace, of the sequence that a column owns. */
  @Nullable String sequenceOf(long relation, String column);

  /** Estimates a relation's bytes from a sample. Also null if the store cannot tell. */
  @Nullable Long size(long relation);

  /** Returns the sum of the sizes that are known. */
  long databaseSize();

  /** Returns a role's name, without quotes. */
  @Nullable String roleName(long oid);

  /** Returns the session's role. */
  String user();

  /** Says whether a role may write to a relation, or create something in a keyspace. */
  @Nullable Boolean mayChange(String role, ObjectKind kind, long oid);

  /** Returns the role that has all rights. */
  String owner();

  /** Returns the keyspaces, besides {@code pg_catalog}, in which unqualified names are found. */
  List<String> searchPath();

  int sessionId();
}
