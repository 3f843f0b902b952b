package io.ringsql.adapter.session.settings;

import io.ringsql.storage.security.Rights;
import java.util.function.Supplier;

/**
 * What a server allows a session's user.
 *
 * @param rights as they were when the latest statement began
 * @param source gives them as they are now, and fails if the user may no longer sign in
 * @param maxSpill the highest {@code maxSpill} that the user may choose
 */
public record Account(Rights rights, Supplier<Rights> source, long maxSpill) {
  /** That of a direct connection. */
  public static final Account UNLIMITED = new Account(Rights.ALL, () -> Rights.ALL, Long.MAX_VALUE);
}
