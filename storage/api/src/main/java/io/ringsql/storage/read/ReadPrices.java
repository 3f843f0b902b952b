package io.ringsql.storage.read;

/**
 * About how many nanoseconds a store's reads take. The planner weighs a lookup against a scan by
 * them, so only their ratios matter.
 *
 * @param scannedValue for each value of a scanned row that is selected or tested
 * @param lookup to find one partition, slice or entry of an index
 * @param foundRow for each row that a lookup finds
 */
public record ReadPrices(double scannedRow, double scannedValue, double lookup, double foundRow) {
  public static final ReadPrices LOCAL = new ReadPrices(5, 2, 4_000, 500);
}
