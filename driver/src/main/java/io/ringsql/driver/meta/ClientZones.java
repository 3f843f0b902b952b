package io.ringsql.driver.meta;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The zones in which one execution's values travel.
 *
 * @param session the zone of times within text
 * @param clock the zone whose clocks the client's timestamps show, or null if that is not known
 */
public record ClientZones(ZoneId session, @Nullable ZoneId clock) {}
