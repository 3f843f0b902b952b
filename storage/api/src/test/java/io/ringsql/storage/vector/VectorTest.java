package io.ringsql.storage.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class VectorTest {
  private static final Random RANDOM = new Random(19);

  static Stream<Arguments> columns() {
    return Stream.of(
        column(ScalarType.BOOLEAN, i -> i % 3 == 0),
        column(ScalarType.TINYINT, i -> (byte) i),
        column(ScalarType.INT, i -> RANDOM.nextInt()),
        column(ScalarType.BIGINT, i -> i % 2 == 0 ? Long.MIN_VALUE : Long.MAX_VALUE - i),
        column(ScalarType.BIGINT, i -> RANDOM.nextLong() >> 7),
        column(ScalarType.BIGINT, i -> 7L),
        column(ScalarType.DECIMAL, i -> BigDecimal.valueOf(RANDOM.nextLong(), 2)),
        column(ScalarType.DECIMAL, i -> BigDecimal.valueOf(100, i % 3 - 1)),
        column(ScalarType.DECIMAL, i -> BigDecimal.TEN.pow(i % 25)),
        column(ScalarType.FLOAT, i -> i % 5 == 0 ? -0f : 1f / (i % 7)),
        column(ScalarType.DOUBLE, i -> i % 5 == 0 ? Double.NaN : RANDOM.nextGaussian()),
        column(ScalarType.DATE, i -> LocalDate.ofEpochDay(i - 50L)),
        column(ScalarType.TIMESTAMP, i -> Instant.ofEpochMilli(RANDOM.nextLong())),
        column(ScalarType.TEXT, i -> "é".repeat(i % 4)),
        column(ScalarType.TEXT, i -> "text " + i),
        column(ScalarType.UUID, i -> new UUID(i, RANDOM.nextLong())));
  }

  private static Arguments column(ScalarType type, IntFunction<Object> value) {
    return Arguments.of(
        type, IntStream.range(0, 200).mapToObj(i -> i % 11 == 0 ? null : value.apply(i)).toList());
  }

  @ParameterizedTest
  @MethodSource("columns")
  void valuesSurviveEncodingSelectionAndConcatenation(ScalarType type, List<Object> values) {
    ColumnVector vector = vectorOf(values);
    Encoder out = new Encoder();
    ColumnEncoder.write(out, vector, ValueCodec.of(type));
    byte[] bytes = out.toArray();
    Decoder in = new Decoder(bytes);
    EncodedColumn encoded = EncodedColumn.read(bytes, in, values.size(), ValueCodec.of(type));
    in.expectEnd();

    List<ColumnVector> parts = new ArrayList<>(List.of(encoded.decode(null)));
    List<Object> expected = new ArrayList<>(values);
    for (int count : new int[] {1, 3, 150, 900}) {
      int[] positions = RANDOM.ints(count, 0, values.size()).toArray();
      for (ColumnVector part : List.of(encoded.decode(positions), vector.select(positions))) {
        parts.add(part);
        Arrays.stream(positions).forEach(position -> expected.add(values.get(position)));
      }
    }
    assertThat(valuesOf(ColumnVector.concat(parts))).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("columns")
  void aFilterHoldsEachOfItsValuesAndFewOthers(ScalarType type, List<Object> values) {
    List<Object> held = values.subList(0, 50);
    ValueFilter made = ValueFilter.of(vectorOf(held));
    if (Set.of(ScalarType.DECIMAL, ScalarType.FLOAT, ScalarType.DOUBLE).contains(type)) {
      assertThat(made).isNull();
      return;
    }
    Encoder out = new Encoder();
    made.write(out);
    int[] wanted =
        IntStream.range(0, values.size())
            .filter(i -> values.get(i) != null && held.contains(values.get(i)))
            .toArray();
    assertThat(ValueFilter.read(new Decoder(out.toArray())).passing(vectorOf(values)))
        .contains(wanted)
        .hasSizeLessThan(wanted.length + 8);
  }

  @Test
  void packedLongsOfEveryWidthAreReadAndTested() {
    for (int bits = 1; bits <= Long.SIZE; bits++) {
      int shift = Long.SIZE - bits;
      long[] values = RANDOM.longs(61 + bits % 8).map(value -> value >> shift).toArray();
      Encoder out = new Encoder();
      PackedLongs.write(out, values, null);
      byte[] bytes = out.toArray();
      PackedLongs packed = new PackedLongs(bytes, new Decoder(bytes), values.length);
      int[] all = Positions.range(0, values.length);
      long low = Math.min(values[0], values[1]);
      long high = Math.max(values[0], values[1]);

      assertThat(packed.toLongs(null)).isEqualTo(values);
      assertThat(packed.toLongs(Positions.range(3, 50)))
          .isEqualTo(Arrays.copyOfRange(values, 3, 50));
      assertThat(packed.toInts(new int[] {4, 4, 6}))
          .containsExactly((int) values[4], (int) values[4], (int) values[6]);
      assertThat(packed.between(low, high, all))
          .isEqualTo(
              Arrays.stream(all).filter(i -> low <= values[i] && values[i] <= high).toArray());
      assertThat(packed.between(Long.MIN_VALUE, Long.MAX_VALUE, all)).isEqualTo(all);
    }
  }

  @Test
  void textThatStartsUniqueAndThenRepeatsSurvivesEncoding() {
    List<String> values =
        IntStream.range(0, 9000)
            .mapToObj(i -> i % 997 == 0 ? null : "v" + Math.min(i, 3000))
            .toList();
    Encoder out = new Encoder();
    ValueCodec codec = ValueCodec.of(ScalarType.TEXT);
    ColumnEncoder.write(out, vectorOf(values), codec);
    byte[] bytes = out.toArray();

    assertThat(valuesOf(EncodedColumn.read(bytes, new Decoder(bytes), 9000, codec).decode(null)))
        .isEqualTo(values);
  }

  @Test
  void aColumnCannotHaveOneValueCopiedForManyRows() {
    Encoder endsGoBack = new Encoder().writeByte(ColumnEncoder.OBJECTS);
    ColumnEncoder.writeNulls(endsGoBack, new boolean[] {false, true, false});
    PackedLongs.write(endsGoBack, new long[] {100, 0, 100}, null);
    endsGoBack.writeBytes(new byte[100]);

    Encoder unusedEntries = new Encoder().writeByte(ColumnEncoder.DICTIONARY).writeVarLong(4);
    ColumnEncoder.writeNulls(unusedEntries, null);
    PackedLongs.write(unusedEntries, new long[] {100, 100, 100, 100}, null);
    PackedLongs.write(unusedEntries.writeBytes(new byte[100]), new long[3], null);

    ValueCodec codec = ValueCodec.of(ScalarType.BLOB);
    for (byte[] bytes : List.of(endsGoBack.toArray(), unusedEntries.toArray())) {
      assertThatThrownBy(() -> EncodedColumn.read(bytes, new Decoder(bytes), 3, codec).decode(null))
          .isInstanceOfSatisfying(
              RingSqlException.class, e -> assertThat(e.state()).isEqualTo(SqlState.CORRUPT_DATA));
    }
  }

  @Test
  void selectionsOfABatchCompose() {
    RowBatch left = RowBatch.of(3, vectorOf(List.of(1, 2, 3))).select(new int[] {2, 0, 1, 1});
    RowBatch right = RowBatch.ofRows(List.of(new Object[] {"a"}, new Object[] {"b"}));
    RowBatch both = left.beside(right.compact().select(new int[] {0, 0, 1, 0})).slice(1, 3);
    assertThat(both.project(new int[] {1, 0}).rows())
        .containsExactly(new Object[] {"a", 1}, new Object[] {"b", 2});
  }

  private static ColumnVector vectorOf(List<?> values) {
    VectorBuilder builder = new VectorBuilder(1);
    values.forEach(builder::add);
    return builder.build();
  }

  private static List<Object> valuesOf(ColumnVector vector) {
    return IntStream.range(0, vector.size()).mapToObj(vector::get).toList();
  }
}
