package io.ringsql.storage.type;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RandomValues;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

final class ScalarTypeTest {
  @ParameterizedTest
  @EnumSource(ScalarType.class)
  void valuesReadBackExactlyFromAnyOffset(ScalarType type) {
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      Object value = RandomValues.of(type, random);
      byte[] bytes = type.encode(value);
      byte[] padded = ByteBuffer.allocate(bytes.length + 2).put((byte) 7).put(bytes).array();

      assertThat(type.decode(padded, 1, bytes.length))
          .isInstanceOf(type.javaClass())
          .isEqualTo(value);
    }
  }

  @Test
  void aDecimalHasItsScaleAndThenTheFewestBytesThatHoldItsDigits() {
    for (int bits = 0; bits < 72; bits++) {
      for (int step = -1; step <= 1; step++) {
        BigInteger near = BigInteger.ONE.shiftLeft(bits).add(BigInteger.valueOf(step));
        for (BigInteger digits : List.of(near, near.negate())) {
          for (int scale : List.of(Integer.MIN_VALUE, -3, 0, 2, 40, Integer.MAX_VALUE)) {
            byte[] tail = digits.toByteArray();
            byte[] bytes = ByteBuffer.allocate(4 + tail.length).putInt(scale).put(tail).array();
            BigDecimal decimal = new BigDecimal(digits, scale);

            assertThat(ScalarType.DECIMAL.encode(decimal)).isEqualTo(bytes);
            assertThat(ScalarType.DECIMAL.decode(bytes, 0, bytes.length)).isEqualTo(decimal);
          }
        }
      }
    }
  }

  @Test
  void textOrdersByCodePoint() {
    assertRises(ScalarType.TEXT, "", "Z", "a", "a ", "é", "ｚ", "🚀");
  }

  @Test
  void nanIsTheGreatestNumberAndTheZerosAreEqual() {
    assertRises(
        ScalarType.DOUBLE, Double.NEGATIVE_INFINITY, -0.0, Double.POSITIVE_INFINITY, Double.NaN);
    assertThat(ScalarType.FLOAT.compare(-0.0f, 0.0f)).isZero();
    assertThat(ScalarType.DOUBLE.compare(Double.NaN, Double.NaN)).isZero();
  }

  @Test
  void timeUuidsOrderByTimeThenBySignedBytes() {
    assertRises(
        ScalarType.TIMEUUID,
        UUID.fromString("ffffffff-0000-1000-8000-000000000080"),
        UUID.fromString("ffffffff-0000-1000-8000-000000000001"),
        UUID.fromString("00000000-0001-1000-8000-000000000000"));
  }

  @Test
  void uuidsOrderByVersionFirst() {
    assertRises(
        ScalarType.UUID,
        UUID.fromString("ffffffff-ffff-1fff-8000-000000000000"),
        UUID.fromString("00000000-0000-4000-8000-000000000001"),
        UUID.fromString("00000000-0000-4000-8000-000000000080"),
        UUID.fromString("80000000-0000-4000-8000-000000000000"));
  }

  @Test
  void blobsAndAddressesOrderAsUnsignedBytes() {
    assertRises(ScalarType.BLOB, Bytes.copyOf(new byte[] {1}), Bytes.copyOf(new byte[] {-1}));
    assertRises(ScalarType.INET, "9.0.0.1", "10.0.0.1", "200.0.0.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "1.2.3", "1.2.3.256", "::g", ""})
  void onlyALiteralIsAnAddress(String text) {
    assertFails(SqlState.INVALID_CAST, () -> InetText.canonical(text));
  }

  @Test
  void anIpv4MappedAddressKeepsItsSixteenBytes() {
    String mapped = InetText.canonical("::ffff:1.2.3.4");
    assertThat(mapped).isEqualTo("0:0:0:0:0:ffff:102:304");
    assertThat(ScalarType.INET.decode(ScalarType.INET.encode(mapped), 0, 16)).isEqualTo(mapped);
  }

  @Test
  void bytesOfTheWrongLengthAreRefused() {
    assertFails(SqlState.CORRUPT_DATA, () -> ScalarType.INT.decode(new byte[8], 0, 8));
  }

  private static void assertRises(ScalarType type, Object... values) {
    for (int i = 1; i < values.length; i++) {
      assertThat(type.compare(values[i - 1], values[i])).as("below %s", values[i]).isNegative();
      assertThat(type.compare(values[i], values[i - 1])).as("below %s", values[i]).isPositive();
    }
  }
}
