package io.ringsql.driver.link;

import io.ringsql.adapter.session.settings.Settings;
import java.time.Duration;
import java.time.ZoneId;

/** The settings that a client needs at its own end: to convert values, and to wait long enough. */
public record LinkSettings(ZoneId zone, Duration timeout) {
  public static LinkSettings of(Settings settings) {
    return new LinkSettings(settings.timeZone(), settings.timeout());
  }
}
