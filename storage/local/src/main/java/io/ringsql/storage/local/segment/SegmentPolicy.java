package io.ringsql.storage.local.segment;

import io.ringsql.storage.error.SqlState;

/**
 * When segments are built and read. Only tests change it.
 *
 * @param segmentRows the most rows in a segment, or 0 to neither build nor read any
 * @param minScanRows the rows that a scan of tokens must find in order to build
 * @param minPartitionRows likewise for a read of one partition
 * @param background whether a thread builds and tidies up. Without it, nothing depends on timing
 */
public record SegmentPolicy(
    int segmentRows, int minScanRows, int minPartitionRows, boolean background) {
  public static final SegmentPolicy ON = new SegmentPolicy(16_384, 256, 2048, true);
  public static final SegmentPolicy OFF = new SegmentPolicy(0, 0, 0, false);

  private static final String PROPERTY = "ringsql.segments";
  private static final int EAGER_ROWS = 256;
  private static final int KEYS_IN_HEADER = 32;

  /** Has any read of more than a row build segments of some size. */
  public static SegmentPolicy eager(int segmentRows) {
    return new SegmentPolicy(segmentRows, 1, 2, false);
  }

  public static SegmentPolicy fromSystemProperty() {
    String mode = System.getProperty(PROPERTY, "on");
    return switch (mode) {
      case "on" -> ON;
      case "off" -> OFF;
      case "eager" -> eager(EAGER_ROWS);
      default ->
          throw SqlState.INVALID_PROPERTY.error(
              "%s must be on, off or eager, not '%s'", PROPERTY, mode);
    };
  }

  boolean isOn() {
    return segmentRows > 0;
  }

  /** Returns how many rows lie between the keys that a header lists. */
  int keyStep() {
    return Math.max(2, segmentRows / KEYS_IN_HEADER);
  }
}
