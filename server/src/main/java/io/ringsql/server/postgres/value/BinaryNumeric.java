package io.ringsql.server.postgres.value;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The binary form of {@code numeric}: digits in base 10,000, aligned at the decimal point. */
final class BinaryNumeric {
  private static final int NEGATIVE = 0x4000;
  private static final int GROUP = 4;
  private static final int HEADER_BYTES = 8;

  private BinaryNumeric() {}

  static void write(BigDecimal value, ByteBuf out) {
    int scale = Math.max(0, Numbers.bounded(value).scale());
    int fractionGroups = (scale + GROUP - 1) / GROUP;
    String digits =
        value.signum() == 0
            ? ""
            : value.setScale(fractionGroups * GROUP).unscaledValue().abs().toString();
    int groups = (digits.length() + GROUP - 1) / GROUP;
    int weight = groups == 0 ? 0 : groups - fractionGroups - 1;
    int end = digits.length();
    while (digits.startsWith("0000", end - GROUP)) {
      end -= GROUP;
      groups--;
    }
    out.writeShort(groups)
        .writeShort(weight)
        .writeShort(value.signum() < 0 ? NEGATIVE : 0)
        .writeShort(scale);
    for (int next = end - (groups - 1) * GROUP; next <= end; next += GROUP) {
      out.writeShort(Integer.parseInt(digits, Math.max(0, next - GROUP), next, 10));
    }
  }

  static BigDecimal read(ByteBuf in) {
    if (in.readableBytes() < HEADER_BYTES) {
      throw BinaryReaders.malformed(PgType.NUMERIC, "it ends early");
    }
    int groups = in.readUnsignedShort();
    int weight = in.readShort();
    int sign = in.readUnsignedShort();
    int scale = in.readUnsignedShort();
    if (sign == 0xc000 || sign == 0xd000 || sign == 0xf000) {
      throw SqlState.NUMBER_OUT_OF_RANGE.error("A DECIMAL cannot be NaN or infinite");
    } else if ((sign != 0 && sign != NEGATIVE)
        || scale > Numbers.MAX_SCALE
        || in.readableBytes() != groups * Short.BYTES) {
      throw BinaryReaders.malformed(PgType.NUMERIC, "its sign, scale or length is wrong");
    }
    // Digits past the scale do not count.
    int kept = Math.min(groups, weight + 1 + (scale + GROUP - 1) / GROUP);
    if (kept <= 0) {
      return BigDecimal.valueOf(0, scale);
    }
    BigInteger digits = digits(in, kept);
    return new BigDecimal(sign == NEGATIVE ? digits.negate() : digits, (kept - weight - 1) * GROUP)
        .setScale(scale, RoundingMode.DOWN);
  }

  /** Reads by halves, since one digit at a time takes quadratic time. */
  private static BigInteger digits(ByteBuf in, int groups) {
    if (groups > GROUP) {
      int low = groups / 2;
      return digits(in, groups - low)
          .multiply(BigInteger.TEN.pow(low * GROUP))
          .add(digits(in, low));
    }
    long number = 0;
    for (int i = 0; i < groups; i++) {
      int group = in.readUnsignedShort();
      if (group > 9999) {
        throw BinaryReaders.malformed(PgType.NUMERIC, "a digit is over 9999");
      }
      number = number * 10_000 + group;
    }
    return BigInteger.valueOf(number);
  }
}
