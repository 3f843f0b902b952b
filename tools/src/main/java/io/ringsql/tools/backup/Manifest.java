package io.ringsql.tools.backup;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.codec.SchemaCodec;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import io.ringsql.tools.cells.SavedPosition;
import io.ringsql.tools.cells.SchemaCreator;
import io.ringsql.tools.output.Console;
import java.time.Instant;
import java.util.List;

/**
 * What a finished backup holds.
 *
 * @param id tells this backup from all others
 */
public record Manifest(
    int format,
    long id,
    Instant began,
    Schema schema,
    List<Manifest.Part> parts,
    List<SavedPosition> positions) {
  /**
   * The file of one table's rows in one token range.
   *
   * @param rows as a query counts them
   * @param entries the file's rows, among which each partition's static cells are one
   * @param checksum the file's SHA-256
   */
  record Part(
      int number,
      Table table,
      TokenRange range,
      long rows,
      long entries,
      long bytes,
      Bytes checksum) {}

  /** Says how much there is, as in "1,024 rows of 2 tables". */
  public String contents() {
    long tables = tablesWithRows(schema).size();
    return Console.rows(
            parts.stream()
                .filter(part -> part.table().kind() != Table.Kind.SUMMARY)
                .mapToLong(Part::rows)
                .sum())
        + " of "
        + tables
        + (tables == 1 ? " table" : " tables");
  }

  /** Returns the size of the files of rows. */
  public long bytes() {
    return parts.stream().mapToLong(Part::bytes).sum();
  }

  static List<Table> tablesWithRows(Schema schema) {
    return schema.keyspaces().values().stream()
        .flatMap(keyspace -> SchemaCreator.withRows(keyspace).stream())
        .toList();
  }

  byte[] encode() {
    Encoder out = new Encoder().writeLong(id).writeLong(began.toEpochMilli());
    out.writeBytes(SchemaCodec.encode(schema));
    out.writeList(parts, part -> write(out, part));
    return out.writeList(
            positions,
            each ->
                out.writeString(each.keyspace())
                    .writeString(each.sequence())
                    .writeLong(each.last())
                    .writeBoolean(each.taken()))
        .toArray();
  }

  static Manifest decode(int format, byte[] bytes) {
    Decoder in = new Decoder(bytes);
    long id = in.readLong();
    Instant began = Instant.ofEpochMilli(in.readLong());
    Schema schema = SchemaCodec.decodeSchema(in.readBytes());
    List<Part> parts = in.readList(() -> readPart(in, schema, format));
    List<SavedPosition> positions =
        format <= BackupFolder.MODEL_FORMAT
            ? List.of()
            : in.readList(
                () ->
                    new SavedPosition(
                        in.readString(), in.readString(), in.readLong(), in.readBoolean()));
    in.expectEnd();
    return new Manifest(format, id, began, schema, parts, positions);
  }

  private static void write(Encoder out, Part part) {
    out.writeVarLong(part.number());
    out.writeString(part.table().keyspace()).writeString(part.table().name());
    out.writeLong(part.range().after()).writeLong(part.range().last());
    out.writeVarLong(part.rows()).writeVarLong(part.entries());
    out.writeVarLong(part.bytes()).writeBytes(part.checksum().toArray());
  }

  private static Part readPart(Decoder in, Schema schema, int format) {
    int number = in.readVarInt();
    Table table = schema.tableOrSummary(in.readString(), in.readString());
    TokenRange range = new TokenRange(in.readLong(), in.readLong());
    long rows = in.readVarLong();
    long entries = format == BackupFolder.PLAIN_FORMAT ? rows : in.readVarLong();
    return new Part(
        number, table, range, rows, entries, in.readVarLong(), Bytes.copyOf(in.readBytes()));
  }
}
