package io.ringsql.server.postgres.value;

import static io.ringsql.server.postgres.value.Digits.pair;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneRules;

/** Writes dates and times in PostgreSQL's ISO style, several characters at a time. */
final class DatetimeOutput {
  private static final int SECONDS_PER_DAY = 86_400;

  private DatetimeOutput() {}

  static void date(LocalDate date, ByteBuf out) {
    PgEpoch.check(date);
    day(date, out);
    era(date, out);
  }

  static void time(LocalTime time, ByteBuf out) {
    clock(time.toSecondOfDay(), time.get(ChronoField.NANO_OF_SECOND), out);
  }

  static void timestamp(LocalDateTime time, ByteBuf out) {
    PgEpoch.check(time.toInstant(ZoneOffset.UTC));
    day(time.toLocalDate(), out);
    time(time.toLocalTime(), out.writeByte(' '));
    era(time.toLocalDate(), out);
  }

  static void timestamp(Instant instant, ZoneRules zone, ByteBuf out) {
    PgEpoch.check(instant);
    int offset = zone.getOffset(instant).getTotalSeconds();
    long seconds = instant.getEpochSecond() + offset;
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(seconds, SECONDS_PER_DAY));
    day(date, out);
    clock(Math.floorMod(seconds, SECONDS_PER_DAY), instant.getNano(), out.writeByte(' '));
    offset(offset, out);
    era(date, out);
  }

  private static void day(LocalDate date, ByteBuf out) {
    int year = date.getYear() > 0 ? date.getYear() : 1 - date.getYear();
    if (year >= 10_000) {
      Digits.write(year / 10_000, out);
    }
    out.writeLong(
        ((long) Digits.quad(year % 10_000) << 32)
            | ('-' << 24)
            | (pair(date.getMonthValue()) << 8)
            | '-');
    out.writeShort(pair(date.getDayOfMonth()));
  }

  private static void clock(int second, int nanos, ByteBuf out) {
    out.writeLong(
        ((long) pair(second / 3600) << 48)
            | ((long) ':' << 40)
            | ((long) pair(second / 60 % 60) << 24)
            | (':' << 16)
            | pair(second % 60));
    int micros = nanos / 1000;
    if (micros != 0) {
      out.writeMedium(('.' << 16) | pair(micros / 10_000)).writeInt(Digits.quad(micros % 10_000));
      int end = out.writerIndex();
      for (int rest = micros; rest % 10 == 0; rest /= 10) {
        end--;
      }
      out.writerIndex(end);
    }
  }

  private static void offset(int seconds, ByteBuf out) {
    int size = Math.abs(seconds);
    out.writeMedium(((seconds < 0 ? '-' : '+') << 16) | pair(size / 3600));
    if (size % 3600 != 0) {
      out.writeMedium((':' << 16) | pair(size / 60 % 60));
    }
    if (size % 60 != 0) {
      out.writeMedium((':' << 16) | pair(size % 60));
    }
  }

  private static void era(LocalDate date, ByteBuf out) {
    if (date.getYear() <= 0) {
      ByteBufUtil.writeAscii(out, " BC");
    }
  }
}
