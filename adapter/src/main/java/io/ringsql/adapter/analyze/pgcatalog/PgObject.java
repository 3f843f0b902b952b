package io.ringsql.adapter.analyze.pgcatalog;

import com.google.common.base.Strings;
import io.ringsql.adapter.type.function.FunctionNames;
import io.ringsql.adapter.type.postgres.PgColumnType;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What has an OID and a name. Each kind is a row of one table of the catalog. */
public sealed interface PgObject {
  int oid();

  String name();

  /** An object whose name is its own only within a keyspace. */
  sealed interface Member extends PgObject {
    Namespace namespace();

    default String keyspace() {
      return namespace().name();
    }
  }

  /** A keyspace. */
  record Namespace(int oid, String name) implements PgObject {}

  record Role(int oid, String name, boolean hasAllRights, boolean signsIn) implements PgObject {}

  /**
   * A table, view, index, sequence or user type.
   *
   * @param rowType 0 if its rows have no type
   * @param table null unless a query can read it
   * @param query that of a view or a materialized view
   */
  record Relation(
      int oid,
      Namespace namespace,
      String name,
      Relation.Kind kind,
      int rowType,
      List<Attribute> attributes,
      @Nullable Table table,
      @Nullable String query)
      implements Member {
    /** Each has its letter in {@code relkind}. */
    public enum Kind {
      TABLE("r"),
      VIEW("v"),
      MATERIALIZED_VIEW("m"),
      INDEX("i"),
      SEQUENCE("S"),
      COMPOSITE_TYPE("c");

      private final String code;

      Kind(String code) {
        this.code = code;
      }

      public String code() {
        return code;
      }
    }

    /** Says whether a store has rows under this name. */
    public boolean isStored() {
      return (kind == Relation.Kind.TABLE || kind == Relation.Kind.MATERIALIZED_VIEW)
          && oid >= Oids.FIRST;
    }

    /** Says whether statements can write to it, given the right. */
    public boolean isWritable() {
      return kind == Relation.Kind.TABLE && table != null && table.kind() == Table.Kind.TABLE;
    }

    public Optional<Attribute> attribute(String column) {
      return attributes.stream().filter(each -> each.name().equals(column)).findFirst();
    }

    public boolean hasComments() {
      return table != null
          && !(table.options().comment().isEmpty() && table.options().columnComments().isEmpty());
    }

    /** Returns the comment on the relation, or for a {@code column} from 1 on that column. */
    public @Nullable String comment(int column) {
      if (table == null || column < 0 || column > attributes.size()) {
        return null;
      }
      return column == 0
          ? Strings.emptyToNull(table.options().comment())
          : table.options().columnComments().get(attributes.get(column - 1).name());
    }
  }

  /**
   * A column of a relation.
   *
   * @param number its place, from 1
   * @param defaultOid 0 if it has no default
   */
  record Attribute(
      int relation,
      int number,
      TableColumn column,
      PgColumnType type,
      boolean notNull,
      int defaultOid) {
    public String name() {
      return column.name();
    }
  }

  /** What an index lists. A primary key and a UNIQUE constraint each have one. */
  record IndexKey(
      Relation index, Relation table, List<Attribute> columns, boolean unique, boolean primary) {
    public boolean descends(Attribute column) {
      return primary && column.column().descending();
    }

    /** Says whether it lists the parts of a collection, as a GIN index does. */
    public boolean isInverted() {
      return columns.get(0).column().type().isMultiCell();
    }
  }

  /**
   * A table's constraint.
   *
   * @param index 0 for a check
   * @param check null for any other
   */
  record TableConstraint(
      int oid,
      Relation table,
      String name,
      TableConstraint.Kind kind,
      List<Attribute> columns,
      int index,
      ColumnRules.@Nullable Check check)
      implements PgObject {
    /** The first letter of each is its {@code contype}. */
    public enum Kind {
      PRIMARY_KEY,
      UNIQUE,
      CHECK;

      public String words() {
        return name().replace('_', ' ');
      }
    }

    public boolean isValidated() {
      return check == null || columns.get(0).column().rules().phase() == ColumnRules.Phase.READY;
    }

    /** Returns a check's condition, in parentheses. */
    public @Nullable String condition() {
      return check == null
          ? null
          : "(" + check.condition(PgNames.quoted(columns.get(0).name())) + ")";
    }
  }

  /**
   * A sequence's numbers.
   *
   * @param owner the column with which it is dropped
   */
  record Numbering(Relation relation, Sequence sequence, @Nullable Attribute owner) {
    public boolean isIdentity() {
      ColumnRules.Identity identity = owner == null ? null : owner.column().rules().identity();
      return identity != null && identity.sequence().equals(sequence.name());
    }
  }

  /**
   * One of PostgreSQL's own types, the type of a relation's rows, or an array of either.
   *
   * @param like itself if it is built in, and otherwise {@code record} or its array
   * @param relation 0 unless it is that one's row
   */
  record TypeEntry(
      int oid, Namespace namespace, String name, PgType like, int relation, int element, int array)
      implements Member {
    public boolean isBuiltIn() {
      return oid == like.oid();
    }

    /** Returns the name of one of its functions, such as {@code in} or {@code recv}. */
    public String function(String job) {
      PgType part = like.element();
      if (part != null && part.array() == like) {
        return "array_" + job;
      }
      return switch (like) {
        case JSON,
            JSONB,
            PG_NODE_TREE,
            INET,
            DATE,
            TIME,
            TIMETZ,
            TIMESTAMP,
            TIMESTAMPTZ,
            INTERVAL,
            NUMERIC,
            RECORD,
            VOID,
            UUID,
            ANY ->
            like.typeName() + "_" + job;
        default -> like.typeName() + job;
      };
    }
  }

  /** A function, with all its overloads. */
  record Procedure(int oid, Namespace namespace, String name, FunctionNames.Kind kind)
      implements Member {}
}
