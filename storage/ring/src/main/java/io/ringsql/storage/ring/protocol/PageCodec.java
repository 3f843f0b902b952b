package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.ColumnEncoder;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.EncodedColumn;
import io.ringsql.storage.vector.LongForm.Kind;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.ValueCodec;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A page's values as bytes, without their types and count, which both sides know. A read that is
 * {@linkplain Request.Read#columnar columnar} gets them column by column, unless they are too few
 * to gain by that. Any other read gets them row by row.
 */
public final class PageCodec {
  private static final int MIN_COLUMNAR_ROWS = 16;

  /** A column of equal values takes a few bytes, so only this bounds what decoding allocates. */
  private static final int MAX_COLUMNAR_VALUES = 1 << 22;

  private PageCodec() {}

  public static byte[] encode(RowBatch page, List<Selector> selectors, boolean columnar) {
    Encoder out = new Encoder(256);
    if (columnar && suitsColumns(page.size(), selectors)) {
      for (int i = 0; i < selectors.size(); i++) {
        ColumnEncoder.write(out, page.column(i), ValueCodec.of(selectors.get(i).type()));
      }
    } else if (!selectors.isEmpty()) {
      for (int position = 0; position < page.size(); position++) {
        @Nullable Object[] row = page.row(position);
        for (int i = 0; i < row.length; i++) {
          FieldCodec.writeNullable(out, selectors.get(i).type(), row[i]);
        }
      }
    }
    return out.toArray();
  }

  public static RowBatch decode(
      byte[] bytes, int count, List<Selector> selectors, boolean columnar) {
    Decoder in = new Decoder(bytes);
    RowBatch page;
    if (selectors.isEmpty()) {
      page = RowBatch.of(count);
    } else if (columnar && suitsColumns(count, selectors)) {
      ColumnVector[] columns = new ColumnVector[selectors.size()];
      Arrays.setAll(columns, i -> readColumn(in, bytes, count, selectors.get(i).type()));
      page = RowBatch.of(count, columns);
    } else {
      page = readRows(in, bytes, count, selectors);
    }
    in.expectEnd();
    return page;
  }

  private static boolean suitsColumns(int count, List<Selector> selectors) {
    return count >= MIN_COLUMNAR_ROWS && (long) count * selectors.size() <= MAX_COLUMNAR_VALUES;
  }

  private static RowBatch readRows(Decoder in, byte[] bytes, int count, List<Selector> selectors) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    while (rows.size() < count) {
      @Nullable Object[] row = new Object[selectors.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = FieldCodec.readNullable(in, bytes, selectors.get(i).type());
      }
      rows.add(row);
    }
    return RowBatch.ofRows(rows);
  }

  private static ColumnVector readColumn(Decoder in, byte[] bytes, int count, DataType type) {
    ColumnVector column = EncodedColumn.read(bytes, in, count, ValueCodec.of(type)).decode(null);
    // Longs name their own form, and no type has decoded them.
    if (column instanceof LongVector longs && !holdsValuesOf(type, longs)) {
      throw in.corrupt("a column has values of another type");
    }
    return column;
  }

  private static boolean holdsValuesOf(DataType type, LongVector longs) {
    DataType shown = type instanceof ForeignType foreign ? foreign.shownAs() : type;
    Kind kind = longs.form().kind();
    return shown instanceof ScalarType scalar
        && switch (scalar) {
          case BOOLEAN -> kind == Kind.BOOLEAN && within(longs, 0, 1);
          case TINYINT -> kind == Kind.TINYINT && within(longs, Byte.MIN_VALUE, Byte.MAX_VALUE);
          case SMALLINT -> kind == Kind.SMALLINT && within(longs, Short.MIN_VALUE, Short.MAX_VALUE);
          case INT -> kind == Kind.INT && within(longs, Integer.MIN_VALUE, Integer.MAX_VALUE);
          case BIGINT -> kind == Kind.BIGINT;
          case VARINT -> kind == Kind.DECIMAL && longs.form().scale() == 0;
          case DECIMAL -> kind == Kind.DECIMAL;
          case FLOAT -> kind == Kind.FLOAT;
          case DOUBLE -> kind == Kind.DOUBLE;
          case DATE -> kind == Kind.DATE && within(longs, Integer.MIN_VALUE, Integer.MAX_VALUE);
          case TIME -> kind == Kind.TIME && within(longs, 0, LocalTime.MAX.toNanoOfDay());
          case TIMESTAMP -> kind == Kind.INSTANT;
          case TEXT, ASCII, BLOB, INET, UUID, TIMEUUID -> false;
        };
  }

  private static boolean within(LongVector longs, long least, long greatest) {
    long[] values = longs.values();
    for (int i = 0; i < values.length; i++) {
      if ((values[i] < least || values[i] > greatest) && !longs.isNull(i)) {
        return false;
      }
    }
    return true;
  }
}
