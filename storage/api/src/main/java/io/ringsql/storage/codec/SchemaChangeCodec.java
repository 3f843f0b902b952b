package io.ringsql.storage.codec;

import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.SavedViewChange;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SequenceChange;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.schema.TypeChange;
import io.ringsql.storage.schema.ViewChange;
import java.util.List;
import java.util.Map;

/**
 * Schema changes as bytes. Raft's log keeps them, so a code or a layout never changes its meaning.
 */
final class SchemaChangeCodec {
  private static final int CREATE_KEYSPACE = 0;
  private static final int DROP_KEYSPACE = 1;
  private static final int CREATE_TABLE = 2;
  private static final int DROP_TABLE = 3;
  private static final int TRUNCATE = 4;
  private static final int ADD_COLUMNS = 5;
  private static final int DROP_COLUMNS = 6;
  private static final int CREATE_INDEX = 7;
  private static final int DROP_INDEX = 8;
  private static final int ALTER_KEYSPACE = 9;
  private static final int SET_OPTIONS = 10;
  private static final int COMMENT_ON_COLUMN = 11;
  private static final int CREATE_VIEW = 12;
  private static final int DROP_VIEW = 13;
  private static final int CREATE_TYPE = 14;
  private static final int ADD_FIELD = 15;
  private static final int RENAME_FIELDS = 16;
  private static final int DROP_TYPE = 17;
  private static final int SET_RULES = 18;
  private static final int SET_KEY_NAMES = 19;
  private static final int RENAME_TABLE = 20;
  private static final int RENAME_COLUMN = 21;
  private static final int CREATE_SEQUENCE = 22;
  private static final int ALTER_SEQUENCE = 23;
  private static final int DROP_SEQUENCE = 24;
  private static final int CREATE_SAVED_VIEW = 25;
  private static final int DROP_SAVED_VIEW = 26;
  private static final int CHANGE_SUMMARY = 27;

  private SchemaChangeCodec() {}

  static boolean needsRulesVersion(SchemaChange change) {
    if (change instanceof SchemaChange.CreateTable create) {
      return SchemaCodec.needsRulesVersion(create.definition()) || !create.sequences().isEmpty();
    } else if (change instanceof ViewChange.Create create) {
      return SchemaCodec.needsRulesVersion(create.definition());
    } else if (change instanceof SchemaChange.AddColumns add) {
      return add.columns().stream().anyMatch(column -> !column.rules().isEmpty());
    }
    return change instanceof TableChange
        || change instanceof SequenceChange
        || change instanceof SavedViewChange
        || change instanceof SummaryChange;
  }

  static Encoder write(Encoder out, SchemaChange change, int version) {
    if (change instanceof SchemaChange.CreateKeyspace create) {
      out.writeByte(CREATE_KEYSPACE).writeString(create.name());
      return SchemaCodec.write(out, create.replication()).writeBoolean(create.ifNotExists());
    }
    if (change instanceof SchemaChange.AlterKeyspace alter) {
      out.writeByte(ALTER_KEYSPACE).writeString(alter.name());
      return SchemaCodec.write(out, alter.replication()).writeBoolean(alter.ifExists());
    }
    if (change instanceof SchemaChange.DropKeyspace drop) {
      return out.writeByte(DROP_KEYSPACE).writeString(drop.name()).writeBoolean(drop.ifExists());
    }
    if (change instanceof SchemaChange.CreateTable create) {
      SchemaCodec.write(out.writeByte(CREATE_TABLE), create.definition(), version);
      if (version >= SchemaCodec.RULES_VERSION) {
        out.writeList(create.sequences(), sequence -> RulesCodec.write(out, sequence));
      }
      return out.writeBoolean(create.ifNotExists());
    }
    if (change instanceof SchemaChange.DropTable drop) {
      out.writeByte(DROP_TABLE).writeString(drop.keyspace()).writeString(drop.table());
      return out.writeBoolean(drop.ifExists());
    }
    if (change instanceof SchemaChange.Truncate truncate) {
      return out.writeByte(TRUNCATE).writeString(truncate.keyspace()).writeString(truncate.table());
    }
    if (change instanceof SchemaChange.AddColumns add) {
      out.writeByte(ADD_COLUMNS).writeString(add.keyspace()).writeString(add.table());
      out.writeList(add.columns(), column -> write(out, column, version));
      return out.writeBoolean(add.ifNotExists());
    }
    if (change instanceof SchemaChange.CreateIndex create) {
      out.writeByte(CREATE_INDEX).writeString(create.keyspace()).writeString(create.name());
      out.writeString(create.table())
          .writeString(create.column())
          .writeBoolean(create.target() != null);
      if (create.target() != null) {
        out.writeVarLong(SchemaCodec.TARGETS.indexOf(create.target()));
      }
      return SchemaCodec.writeTexts(out, create.options()).writeBoolean(create.ifNotExists());
    }
    if (change instanceof SchemaChange.DropIndex drop) {
      out.writeByte(DROP_INDEX).writeString(drop.keyspace()).writeString(drop.name());
      return out.writeBoolean(drop.ifExists());
    }
    if (change instanceof SchemaChange.SetOptions set) {
      out.writeByte(SET_OPTIONS)
          .writeString(set.keyspace())
          .writeString(set.table())
          .writeBoolean(set.defaultTtl() != null);
      if (set.defaultTtl() != null) {
        out.writeVarLong(set.defaultTtl());
      }
      return SchemaCodec.writeOptions(out, set.options());
    }
    if (change instanceof SchemaChange.CommentOnColumn comment) {
      out.writeByte(COMMENT_ON_COLUMN).writeString(comment.keyspace()).writeString(comment.table());
      return out.writeString(comment.column()).writeString(comment.comment());
    }
    if (change instanceof ViewChange.Create create) {
      return SchemaCodec.write(out.writeByte(CREATE_VIEW), create.definition(), version)
          .writeBoolean(create.ifNotExists());
    }
    if (change instanceof ViewChange.Drop drop) {
      return out.writeByte(DROP_VIEW)
          .writeString(drop.keyspace())
          .writeString(drop.name())
          .writeBoolean(drop.ifExists());
    }
    if (change instanceof SavedViewChange.Create create) {
      return SavedViewCodec.write(out.writeByte(CREATE_SAVED_VIEW), create.view())
          .writeBoolean(create.orReplace());
    }
    if (change instanceof SavedViewChange.Drop drop) {
      out.writeByte(DROP_SAVED_VIEW).writeString(drop.keyspace()).writeString(drop.name());
      return out.writeBoolean(drop.ifExists());
    }
    if (change instanceof SummaryChange ofSummary) {
      return SummaryCodec.write(out.writeByte(CHANGE_SUMMARY), ofSummary);
    }
    if (change instanceof TypeChange ofType) {
      return writeTypeChange(out, ofType, version);
    }
    if (change instanceof TableChange ofTable) {
      return writeTableChange(out, ofTable);
    }
    if (change instanceof SequenceChange ofSequence) {
      return writeSequenceChange(out, ofSequence);
    }
    SchemaChange.DropColumns drop = (SchemaChange.DropColumns) change;
    out.writeByte(DROP_COLUMNS).writeString(drop.keyspace()).writeString(drop.table());
    return out.writeList(drop.columns(), out::writeString).writeBoolean(drop.ifExists());
  }

  static SchemaChange read(Decoder in, int version) {
    boolean plain = version == SchemaCodec.PLAIN_VERSION;
    return switch (in.readByte()) {
      case CREATE_KEYSPACE ->
          new SchemaChange.CreateKeyspace(
              in.readString(), SchemaCodec.readReplication(in), in.readBoolean());
      case ALTER_KEYSPACE ->
          new SchemaChange.AlterKeyspace(
              in.readString(), SchemaCodec.readReplication(in), in.readBoolean());
      case DROP_KEYSPACE -> new SchemaChange.DropKeyspace(in.readString(), in.readBoolean());
      case CREATE_TABLE ->
          new SchemaChange.CreateTable(
              SchemaCodec.readTable(in, version),
              version < SchemaCodec.RULES_VERSION
                  ? List.of()
                  : in.readList(() -> RulesCodec.readSequence(in)),
              in.readBoolean());
      case DROP_TABLE ->
          new SchemaChange.DropTable(in.readString(), in.readString(), in.readBoolean());
      case TRUNCATE -> new SchemaChange.Truncate(in.readString(), in.readString());
      case ADD_COLUMNS ->
          new SchemaChange.AddColumns(
              in.readString(),
              in.readString(),
              in.readList(() -> readColumn(in, version)),
              in.readBoolean());
      case DROP_COLUMNS ->
          new SchemaChange.DropColumns(
              in.readString(), in.readString(), in.readList(in::readString), in.readBoolean());
      case CREATE_INDEX ->
          new SchemaChange.CreateIndex(
              in.readString(),
              in.readString(),
              in.readString(),
              in.readString(),
              // A logged change that was refused for its column's type must be refused again when
              // it is replayed.
              plain
                  ? Index.Target.VALUE
                  : in.readBoolean() ? in.readOneOf(SchemaCodec.TARGETS) : null,
              plain ? Map.of() : SchemaCodec.readTexts(in),
              in.readBoolean());
      case DROP_INDEX ->
          new SchemaChange.DropIndex(in.readString(), in.readString(), in.readBoolean());
      case SET_OPTIONS ->
          new SchemaChange.SetOptions(
              in.readString(),
              in.readString(),
              in.readBoolean() ? in.readVarInt() : null,
              SchemaCodec.readOptions(in));
      case COMMENT_ON_COLUMN ->
          new SchemaChange.CommentOnColumn(
              in.readString(), in.readString(), in.readString(), in.readString());
      case CREATE_VIEW ->
          new ViewChange.Create(SchemaCodec.readTable(in, version), in.readBoolean());
      case DROP_VIEW -> new ViewChange.Drop(in.readString(), in.readString(), in.readBoolean());
      case CREATE_TYPE ->
          new TypeChange.Create(
              in.readString(),
              in.readString(),
              in.readList(() -> readColumn(in, version)),
              in.readBoolean());
      case ADD_FIELD ->
          new TypeChange.AddField(
              in.readString(), in.readString(), readColumn(in, version), in.readBoolean());
      case RENAME_FIELDS ->
          new TypeChange.RenameFields(in.readString(), in.readString(), SchemaCodec.readTexts(in));
      case DROP_TYPE -> new TypeChange.Drop(in.readString(), in.readString(), in.readBoolean());
      case SET_RULES ->
          new TableChange.SetRules(
              in.readString(),
              in.readString(),
              in.readString(),
              RulesCodec.readRules(in),
              RulesCodec.readRules(in));
      case SET_KEY_NAMES ->
          new TableChange.SetKeyNames(
              in.readString(),
              in.readString(),
              RulesCodec.readKeyNames(in),
              RulesCodec.readKeyNames(in));
      case RENAME_TABLE ->
          new TableChange.Rename(in.readString(), in.readString(), in.readString());
      case RENAME_COLUMN ->
          new TableChange.RenameColumn(
              in.readString(), in.readString(), in.readString(), in.readString());
      case CREATE_SEQUENCE ->
          new SequenceChange.Create(in.readString(), RulesCodec.readSequence(in), in.readBoolean());
      case ALTER_SEQUENCE -> new SequenceChange.Alter(in.readString(), RulesCodec.readSequence(in));
      case DROP_SEQUENCE ->
          new SequenceChange.Drop(in.readString(), in.readString(), in.readBoolean());
      case CREATE_SAVED_VIEW ->
          new SavedViewChange.Create(SavedViewCodec.read(in), in.readBoolean());
      case DROP_SAVED_VIEW ->
          new SavedViewChange.Drop(in.readString(), in.readString(), in.readBoolean());
      case CHANGE_SUMMARY -> SummaryCodec.readChange(in);
      default -> throw in.corrupt("unknown kind of schema change");
    };
  }

  private static Encoder writeTableChange(Encoder out, TableChange change) {
    if (change instanceof TableChange.SetRules set) {
      RulesCodec.write(named(out, SET_RULES, change).writeString(set.column()), set.before());
      return RulesCodec.write(out, set.after());
    } else if (change instanceof TableChange.SetKeyNames set) {
      RulesCodec.write(named(out, SET_KEY_NAMES, change), set.before());
      return RulesCodec.write(out, set.after());
    } else if (change instanceof TableChange.RenameColumn rename) {
      return named(out, RENAME_COLUMN, change)
          .writeString(rename.column())
          .writeString(rename.newName());
    }
    return named(out, RENAME_TABLE, change).writeString(((TableChange.Rename) change).newName());
  }

  private static Encoder writeSequenceChange(Encoder out, SequenceChange change) {
    if (change instanceof SequenceChange.Create create) {
      out.writeByte(CREATE_SEQUENCE).writeString(create.keyspace());
      return RulesCodec.write(out, create.sequence()).writeBoolean(create.ifNotExists());
    } else if (change instanceof SequenceChange.Alter alter) {
      out.writeByte(ALTER_SEQUENCE).writeString(alter.keyspace());
      return RulesCodec.write(out, alter.sequence());
    }
    SequenceChange.Drop drop = (SequenceChange.Drop) change;
    out.writeByte(DROP_SEQUENCE).writeString(drop.keyspace()).writeString(drop.name());
    return out.writeBoolean(drop.ifExists());
  }

  private static Encoder writeTypeChange(Encoder out, TypeChange change, int version) {
    if (change instanceof TypeChange.Create create) {
      return named(out, CREATE_TYPE, change)
          .writeList(create.fields(), field -> write(out, field, version))
          .writeBoolean(create.ifNotExists());
    } else if (change instanceof TypeChange.AddField add) {
      return write(named(out, ADD_FIELD, change), add.field(), version)
          .writeBoolean(add.ifNotExists());
    } else if (change instanceof TypeChange.RenameFields rename) {
      return SchemaCodec.writeTexts(named(out, RENAME_FIELDS, change), rename.renames());
    }
    return named(out, DROP_TYPE, change).writeBoolean(((TypeChange.Drop) change).ifExists());
  }

  private static Encoder named(Encoder out, int code, TypeChange change) {
    return out.writeByte(code).writeString(change.keyspace()).writeString(change.name());
  }

  private static Encoder named(Encoder out, int code, TableChange change) {
    return out.writeByte(code).writeString(change.keyspace()).writeString(change.table());
  }

  static Encoder write(Encoder out, SchemaChange.NewColumn column, int version) {
    TypeCodec.write(out.writeString(column.name()), column.type()).writeBoolean(column.isStatic());
    return version < SchemaCodec.RULES_VERSION ? out : RulesCodec.write(out, column.rules());
  }

  static SchemaChange.NewColumn readColumn(Decoder in, int version) {
    return new SchemaChange.NewColumn(
        in.readString(),
        TypeCodec.read(in),
        version > SchemaCodec.PLAIN_VERSION && in.readBoolean(),
        version < SchemaCodec.RULES_VERSION ? ColumnRules.NONE : RulesCodec.readRules(in));
  }
}
