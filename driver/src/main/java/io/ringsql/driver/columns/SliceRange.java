package io.ringsql.driver.columns;

import io.ringsql.storage.PublicApi;
import org.jspecify.annotations.Nullable;

/**
 * Up to {@code count} names, from {@code start} to {@code finish} inclusive. A null end is open.
 *
 * @param reversed whether to go from high to low, so that {@code start} is the high end
 */
@PublicApi
public record SliceRange(
    @Nullable Object start, @Nullable Object finish, boolean reversed, int count) {
  public static SliceRange first(int count) {
    return new SliceRange(null, null, false, count);
  }

  /** Returns the range of the highest names, highest first. */
  public static SliceRange last(int count) {
    return new SliceRange(null, null, true, count);
  }
}
