package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.ConditionalWrite;
import io.ringsql.storage.write.Mutation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A conditional write as bytes: its row and what it expects there, around its mutation. */
public final class ConditionalCodec {
  private ConditionalCodec() {}

  public static byte[] encode(ConditionalWrite write) {
    Encoder mutation = new Encoder();
    MutationCodec.write(mutation, write.mutation());
    Encoder out = new Encoder().writeBytes(mutation.toArray());
    FieldCodec.writePrefix(out, write.mutation().table(), write.clustering());
    Map<TableColumn, @Nullable Object> expected = write.expected();
    out.writeBoolean(expected != null);
    if (expected != null) {
      out.writeVarLong(expected.size());
      expected.forEach(
          (column, value) ->
              FieldCodec.writeNullable(out.writeVarLong(column.id()), column.type(), value));
    }
    return out.writeLong(write.after()).toArray();
  }

  public static ConditionalWrite decode(byte[] bytes, Metadata metadata) {
    Decoder in = new Decoder(bytes);
    List<Mutation> mutations = MutationCodec.decode(in.readBytes(), metadata);
    if (mutations.size() != 1) {
      throw in.corrupt("a conditional write has one mutation");
    }
    Table table = mutations.get(0).table();
    List<Object> clustering = FieldCodec.readPrefix(in, table);
    Map<TableColumn, @Nullable Object> expected = null;
    if (in.readBoolean()) {
      expected = new HashMap<>();
      for (int left = in.readVarInt(); left > 0; left--) {
        TableColumn column = FieldCodec.readColumn(in, table);
        expected.put(column, FieldCodec.readNullable(in, bytes, column.type()));
      }
    }
    long after = in.readLong();
    in.expectEnd();
    return new ConditionalWrite(mutations.get(0), clustering, expected, after);
  }
}
