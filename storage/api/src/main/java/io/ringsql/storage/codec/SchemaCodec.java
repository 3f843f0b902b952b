package io.ringsql.storage.codec;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.KeyNames;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.TableOptions;
import io.ringsql.storage.schema.ViewQuery;
import io.ringsql.storage.type.StructType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Schemas and schema changes as bytes, which start with a format version. These bytes are kept on
 * disk, so a code or a layout here never changes its meaning.
 */
public final class SchemaCodec {
  /** That of storage format 3 for a schema with saved views or summaries. */
  private static final int VIEWS_VERSION = 6;

  /** That of storage format 3, which adds columns' rules, the names of keys, and sequences. */
  static final int RULES_VERSION = 5;

  /**
   * That of storage format 2. Whatever it can hold is written in it, so that the nodes of a ring
   * understand each other while they are upgraded one at a time.
   */
  private static final int CQL_VERSION = 4;

  /** That of storage format 1, which has no user types, views, options or targets of indexes. */
  static final int PLAIN_VERSION = 3;

  private static final int SIMPLE = 0;
  private static final int PER_DATACENTER = 1;

  /** A role's code is its place in this list. */
  private static final List<TableColumn.Role> ROLES =
      List.of(
          TableColumn.Role.PARTITION_KEY,
          TableColumn.Role.CLUSTERING,
          TableColumn.Role.REGULAR,
          TableColumn.Role.STATIC);

  private static final List<Table.Kind> KINDS =
      List.of(Table.Kind.TABLE, Table.Kind.VIEW, Table.Kind.SYSTEM, Table.Kind.SUMMARY);

  static final List<Index.Target> TARGETS =
      List.of(
          Index.Target.VALUE,
          Index.Target.FULL,
          Index.Target.ELEMENTS,
          Index.Target.KEYS,
          Index.Target.ENTRIES);

  private SchemaCodec() {}

  public static byte[] encode(Schema schema) {
    boolean needsRules =
        schema.tables().anyMatch(SchemaCodec::needsRulesVersion)
            || schema.keyspaces().values().stream().anyMatch(each -> !each.sequences().isEmpty());
    int withoutViews = needsRules ? RULES_VERSION : CQL_VERSION;
    int version = schema.definitions().findAny().isPresent() ? VIEWS_VERSION : withoutViews;
    Encoder out = new Encoder().writeByte(version).writeVarLong(schema.version());
    return out.writeList(schema.keyspaces().values(), each -> write(out, each, version)).toArray();
  }

  public static byte[] encode(SchemaChange change) {
    int version = SchemaChangeCodec.needsRulesVersion(change) ? RULES_VERSION : CQL_VERSION;
    return SchemaChangeCodec.write(new Encoder().writeByte(version), change, version).toArray();
  }

  /** Returns the oldest storage format that can hold a change, and the schema that it makes. */
  public static int storageFormatOf(SchemaChange change) {
    return SchemaChangeCodec.needsRulesVersion(change) ? 3 : 2;
  }

  public static Schema decodeSchema(byte[] bytes) {
    return decode(
        bytes,
        (in, version) ->
            new Schema(
                in.readVarLong(),
                byName(in.readList(() -> readKeyspace(in, version)), Keyspace::name)));
  }

  public static SchemaChange decodeChange(byte[] bytes) {
    return decode(bytes, SchemaChangeCodec::read);
  }

  static boolean needsRulesVersion(Table table) {
    return table.hasRules() || !table.options().keyNames().equals(KeyNames.NONE);
  }

  private static <T> T decode(byte[] bytes, BiFunction<Decoder, Integer, T> reader) {
    Decoder in = new Decoder(bytes);
    int version = in.readByte();
    if (version < PLAIN_VERSION || version > VIEWS_VERSION) {
      throw SqlState.UNSUPPORTED.error(
          "The schema has format %d, but this version of RingSQL reads format %d",
          version, VIEWS_VERSION);
    }
    T value = reader.apply(in, version);
    in.expectEnd();
    return value;
  }

  private static void write(Encoder out, Keyspace keyspace, int version) {
    write(out.writeString(keyspace.name()), keyspace.replication())
        .writeList(keyspace.tables().values(), table -> write(out, table, version))
        .writeList(keyspace.indexes().values(), index -> write(out, index))
        .writeList(keyspace.types().values(), type -> TypeCodec.write(out, type));
    if (version >= RULES_VERSION) {
      out.writeList(keyspace.sequences().values(), sequence -> RulesCodec.write(out, sequence));
    }
    if (version >= VIEWS_VERSION) {
      out.writeList(keyspace.savedViews().values(), view -> SavedViewCodec.write(out, view));
      out.writeList(keyspace.summaries().values(), summary -> SummaryCodec.write(out, summary));
    }
  }

  private static Keyspace readKeyspace(Decoder in, int version) {
    return new Keyspace(
        in.readString(),
        readReplication(in),
        byName(in.readList(() -> readTable(in, version)), Table::name),
        byName(in.readList(() -> readIndex(in, version)), Index::name),
        version == PLAIN_VERSION
            ? Map.of()
            : byName(in.readList(() -> readUserType(in)), type -> requireNonNull(type.name())),
        version < RULES_VERSION
            ? Map.of()
            : byName(in.readList(() -> RulesCodec.readSequence(in)), Sequence::name),
        version < VIEWS_VERSION
            ? Map.of()
            : byName(in.readList(() -> SavedViewCodec.read(in)), SavedView::name),
        version < VIEWS_VERSION
            ? Map.of()
            : byName(in.readList(() -> SummaryCodec.read(in)), Summary::name));
  }

  private static StructType readUserType(Decoder in) {
    if (TypeCodec.read(in) instanceof StructType type && type.name() != null) {
      return type;
    }
    throw in.corrupt("a user type has no name");
  }

  private static void write(Encoder out, Index index) {
    out.writeVarLong(index.id()).writeString(index.name());
    out.writeString(index.table()).writeString(index.column());
    writeTexts(out.writeVarLong(TARGETS.indexOf(index.target())), index.options());
  }

  private static Index readIndex(Decoder in, int version) {
    boolean plain = version == PLAIN_VERSION;
    return new Index(
        in.readVarLong(),
        in.readString(),
        in.readString(),
        in.readString(),
        plain ? Index.Target.VALUE : in.readOneOf(TARGETS),
        plain ? Map.of() : readTexts(in));
  }

  static Encoder writeTexts(Encoder out, Map<?, ?> texts) {
    return out.writeList(
        new TreeMap<>(texts).entrySet(),
        entry -> out.writeString((String) entry.getKey()).writeString((String) entry.getValue()));
  }

  static Map<String, String> readTexts(Decoder in) {
    return readMap(in, in::readString);
  }

  static Encoder writeOptions(Encoder out, Map<String, Object> options) {
    return out.writeList(
        options.entrySet(),
        option -> {
          out.writeString(option.getKey());
          if (option.getValue() instanceof Map<?, ?> texts) {
            writeTexts(out.writeBoolean(true), texts);
          } else {
            out.writeBoolean(false).writeString((String) option.getValue());
          }
        });
  }

  static Map<String, Object> readOptions(Decoder in) {
    return readMap(in, () -> in.readBoolean() ? readTexts(in) : in.readString());
  }

  static <T> Map<String, T> readMap(Decoder in, Supplier<T> value) {
    Map<String, T> map = new TreeMap<>();
    in.readList(() -> Map.entry(in.readString(), value.get()))
        .forEach(entry -> map.put(entry.getKey(), entry.getValue()));
    return map;
  }

  private static <T> Map<String, T> byName(List<T> values, Function<T, String> name) {
    Map<String, T> named = new HashMap<>();
    values.forEach(value -> named.put(name.apply(value), value));
    return named;
  }

  static Encoder write(Encoder out, Replication replication) {
    if (replication instanceof Replication.PerDatacenter spread) {
      return out.writeByte(PER_DATACENTER)
          .writeList(
              spread.factors().entrySet(),
              factor -> out.writeString(factor.getKey()).writeVarLong(factor.getValue()));
    }
    return out.writeByte(SIMPLE).writeVarLong(replication.factor());
  }

  static Replication readReplication(Decoder in) {
    return switch (in.readByte()) {
      case SIMPLE -> new Replication.Simple(in.readVarInt());
      case PER_DATACENTER -> new Replication.PerDatacenter(readMap(in, in::readVarInt));
      default -> throw in.corrupt("unknown kind of replication");
    };
  }

  static Encoder write(Encoder out, Table table, int version) {
    out.writeVarLong(table.id())
        .writeString(table.keyspace())
        .writeString(table.name())
        .writeList(table.columns(), column -> write(out, column, version))
        .writeList(table.partitionKey(), key -> out.writeVarLong(table.columns().indexOf(key)))
        .writeList(table.clustering(), key -> out.writeVarLong(table.columns().indexOf(key)))
        .writeVarLong(table.nextColumnId())
        .writeVarLong(table.defaultTtl())
        .writeVarLong(KINDS.indexOf(table.kind()))
        .writeBoolean(table.nullableKeys());
    writeTexts(writeOptions(out, table.options().values()), table.options().columnComments());
    if (version >= RULES_VERSION) {
      RulesCodec.write(out, table.options().keyNames());
    }
    ViewQuery view = table.view();
    return view == null
        ? out.writeBoolean(false)
        : out.writeBoolean(true)
            .writeString(view.base())
            .writeString(view.condition())
            .writeBoolean(view.allColumns());
  }

  static Table readTable(Decoder in, int version) {
    boolean plain = version == PLAIN_VERSION;
    long id = in.readVarLong();
    String keyspace = in.readString();
    String name = in.readString();
    List<TableColumn> columns = in.readList(() -> readColumn(in, version));
    return new Table(
        id,
        keyspace,
        name,
        columns,
        in.readList(() -> in.readOneOf(columns)),
        in.readList(() -> in.readOneOf(columns)),
        in.readVarInt(),
        in.readVarInt(),
        in.readOneOf(KINDS),
        in.readBoolean(),
        plain
            ? TableOptions.NONE
            : new TableOptions(
                readOptions(in),
                readTexts(in),
                version < RULES_VERSION ? KeyNames.NONE : RulesCodec.readKeyNames(in)),
        plain || !in.readBoolean()
            ? null
            : new ViewQuery(in.readString(), in.readString(), in.readBoolean()));
  }

  private static void write(Encoder out, TableColumn column, int version) {
    TypeCodec.write(out.writeVarLong(column.id()).writeString(column.name()), column.type())
        .writeVarLong(ROLES.indexOf(column.role()))
        .writeBoolean(column.descending());
    if (version >= RULES_VERSION) {
      RulesCodec.write(out, column.rules());
    }
  }

  private static TableColumn readColumn(Decoder in, int version) {
    return new TableColumn(
        in.readVarInt(),
        in.readString(),
        TypeCodec.read(in),
        in.readOneOf(ROLES),
        in.readBoolean(),
        version < RULES_VERSION ? ColumnRules.NONE : RulesCodec.readRules(in));
  }
}
