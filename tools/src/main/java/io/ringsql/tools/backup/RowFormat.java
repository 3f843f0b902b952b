package io.ringsql.tools.backup;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One live row as a backup keeps it. A change here needs a new {@link BackupFolder#FORMAT}. */
final class RowFormat {
  private final Table table;
  private final Map<Integer, TableColumn> columnsById;

  RowFormat(Table table) {
    this.table = table;
    this.columnsById =
        table.columns().stream().collect(Collectors.toMap(TableColumn::id, column -> column));
  }

  byte[] encode(Mutation row) {
    Encoder out = new Encoder(256).writeBytes(row.key().bytes());
    List<Object> clustering = ((Change.Put) row.changes().get(0)).clustering();
    for (int i = 0; i < clustering.size(); i++) {
      out.writeBytes(table.clustering().get(i).type().encode(clustering.get(i)));
    }
    return out.writeList(row.changes(), put -> write(out, (Change.Put) put)).toArray();
  }

  Mutation decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    PartitionKey key = PartitionKey.decode(table, in.readBytes());
    List<Object> clustering = new ArrayList<>();
    table.clustering().forEach(column -> clustering.add(readValue(in, column.type())));
    List<Change> puts = in.readList(() -> readPut(in, clustering));
    in.expectEnd();
    return new Mutation(table, key, puts);
  }

  private static void write(Encoder out, Change.Put put) {
    out.writeVarLong(put.columns().size());
    for (int i = 0; i < put.columns().size(); i++) {
      TableColumn column = put.columns().get(i);
      out.writeVarLong(column.id())
          .writeBytes(column.type().encode(requireNonNull(put.values().get(i))));
    }
    out.writeBoolean(put.marksRow()).writeLong(put.timestamp()).writeVarLong(put.expiresAt());
  }

  private Change.Put readPut(Decoder in, List<Object> clustering) {
    List<TableColumn> columns = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (int cells = in.readVarInt(); cells > 0; cells--) {
      TableColumn column = columnsById.get(in.readVarInt());
      if (column == null) {
        throw in.corrupt("a cell has no column");
      }
      columns.add(column);
      values.add(readValue(in, column.type()));
    }
    return new Change.Put(
        clustering, columns, values, in.readBoolean(), in.readLong(), 0, in.readVarLong());
  }

  private static Object readValue(Decoder in, DataType type) {
    byte[] value = in.readBytes();
    return type.decode(value, 0, value.length);
  }
}
