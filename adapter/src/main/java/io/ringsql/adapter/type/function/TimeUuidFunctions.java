package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.TIMESTAMPTZ;
import static io.ringsql.adapter.type.function.Type.TIMEUUID;

import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.write.WriteClock;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;

/** Version 1 UUIDs, whose time is a count of 100-nanosecond ticks since 15 October 1582. */
final class TimeUuidFunctions {
  private static final long TICKS_PER_MICROSECOND = 10;
  private static final long TICKS_PER_MILLISECOND = 10_000;
  private static final long TICKS_BEFORE_1970 = 0x01B21DD213814000L;
  private static final Instant EARLIEST = timeOf(0);
  private static final Instant END = timeOf(1L << 60);

  // Equal times are ordered by the other half, as signed bytes.
  private static final long LOWEST_SUFFIX = 0x8080808080808080L;
  private static final long HIGHEST_SUFFIX = 0x7F7F7F7F7F7F7F7FL;

  /** Marks the node part as random, rather than a network card's address. */
  private static final long MULTICAST = 1L << 40;

  private TimeUuidFunctions() {}

  static void define(LibraryBuilder library) {
    WriteClock clock = new WriteClock(Clock.systemUTC());
    library.add("TIMEUUID", List.of(), TIMEUUID, (values, execution) -> unique(clock.next()));
    library.markVolatile("TIMEUUID");
    library.add(
        "MIN_TIMEUUID",
        TIMESTAMPTZ,
        TIMEUUID,
        time -> of(firstTick(time.toInstant()), LOWEST_SUFFIX));
    library.add(
        "MAX_TIMEUUID",
        TIMESTAMPTZ,
        TIMEUUID,
        time -> of(firstTick(time.toInstant()) + TICKS_PER_MILLISECOND - 1, HIGHEST_SUFFIX));
    // A parameter's type is UUID, whatever its version.
    library.add(
        "TO_TIMESTAMP",
        Type.UUID,
        TIMESTAMPTZ,
        id -> timeOf(Conversions.timeBased(id).timestamp()).atZone(ZoneOffset.UTC));
  }

  private static UUID unique(long microseconds) {
    return of(
        TICKS_BEFORE_1970 + microseconds * TICKS_PER_MICROSECOND,
        UUID.randomUUID().getLeastSignificantBits() | MULTICAST);
  }

  private static UUID of(long ticks, long suffix) {
    long low = ticks << 32;
    long middle = ((ticks >>> 32) & 0xFFFF) << 16;
    long versionAndHigh = 0x1000 | (ticks >>> 48);
    return new UUID(low | middle | versionAndHigh, suffix);
  }

  private static long firstTick(Instant time) {
    if (time.isBefore(EARLIEST) || !time.isBefore(END)) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          "A time UUID holds a time from %s to before %s, not %s", EARLIEST, END, time);
    }
    return TICKS_BEFORE_1970 + time.toEpochMilli() * TICKS_PER_MILLISECOND;
  }

  private static Instant timeOf(long ticks) {
    return Instant.ofEpochMilli(Math.floorDiv(ticks - TICKS_BEFORE_1970, TICKS_PER_MILLISECOND));
  }
}
