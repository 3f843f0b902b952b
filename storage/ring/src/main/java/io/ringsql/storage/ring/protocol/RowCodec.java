package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.read.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page's rows as bytes: just their fields, since both sides know the selectors. */
public final class RowCodec {
  private RowCodec() {}

  public static void write(Encoder out, List<Selector> selectors, @Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      FieldCodec.writeNullable(out, selectors.get(i).type(), row[i]);
    }
  }

  /** Reads the first {@code count} rows. */
  public static List<@Nullable Object[]> read(byte[] fields, List<Selector> selectors, int count) {
    Decoder in = new Decoder(fields);
    List<@Nullable Object[]> rows = new ArrayList<>();
    while (rows.size() < count) {
      @Nullable Object[] row = new Object[selectors.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = FieldCodec.readNullable(in, fields, selectors.get(i).type());
      }
      rows.add(row);
    }
    return rows;
  }
}
