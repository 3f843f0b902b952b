package io.ringsql.driver.meta;

import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.SqlState;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Converts between instants and Avatica's timestamps, and refuses where it would have to guess. An
 * Avatica timestamp is a local date and time, sent as milliseconds since 1970 as if it were UTC.
 *
 * @param zone the clock's zone, or null if that is not known
 */
record ClientClock(ClientKind kind, @Nullable ZoneId zone) {
  static long count(LocalDateTime shown) {
    return shown.toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  static LocalDateTime shown(long count) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(count), ZoneOffset.UTC);
  }

  LocalDateTime shownAt(Instant instant) {
    LocalDateTime shown = LocalDateTime.ofInstant(instant, knownZone());
    // When clocks go back, two instants have the same local time. Avatica's Java driver reads it as
    // the later one, and the Go driver may read it as either.
    boolean readBack =
        kind == ClientKind.JAVA && Zones.resolve(shown, knownZone()).toInstant().equals(instant);
    if (!readBack) {
      checkShownOnce(shown);
    }
    return shown;
  }

  Instant instantOf(LocalDateTime shown) {
    checkShownOnce(shown);
    return Zones.resolve(shown, knownZone()).toInstant();
  }

  private void checkShownOnce(LocalDateTime shown) {
    int times = knownZone().getRules().getValidOffsets(shown).size();
    if (times != 1 && kind.hasOwnZone()) {
      throw SqlState.INVALID_DATETIME.error(
          "The clocks of %s %s, and Avatica's protocol carries a timestamp without its offset."
              + " Pass or select this one as text, or run the client and its connection in UTC",
          knownZone(), times == 0 ? "skip " + shown : "show " + shown + " twice");
    }
  }

  private ZoneId knownZone() {
    if (zone == null) {
      throw SqlState.WRONG_STATE.error(
          "Avatica's driver converts timestamps by a time zone that it does not send, and that need"
              + " not be the session's. Name that zone in Java's Properties as timezone (all in"
              + " lower case), or in Go's Info as timeZone, or end Java's url with ?timeZone=ZONE");
    }
    return zone;
  }
}
