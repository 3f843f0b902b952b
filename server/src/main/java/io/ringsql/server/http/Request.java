package io.ringsql.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A request's head.
 *
 * @param process what our driver calls the process that it runs in
 * @param hangUp completes, on a thread that may block, if the socket closes before the answer
 */
public record Request(
    String method,
    String path,
    @Nullable String authorization,
    @Nullable String process,
    RemoteEnd peer,
    int length,
    CompletionStage<Void> hangUp) {
  private static final String BASIC = "Basic ";

  /** A name and password. This is no record, since its text form must not show the password. */
  public static final class Credentials {
    public final String user;
    public final String password;

    private Credentials(String user, String password) {
      this.user = user;
      this.password = password;
    }
  }

  /** Returns what the request gives in HTTP's Basic scheme, if that is well formed. */
  public @Nullable Credentials credentials() {
    if (authorization == null || !authorization.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      return null;
    }
    try {
      byte[] decoded = Base64.getDecoder().decode(authorization.substring(BASIC.length()).strip());
      String[] sides = new String(decoded, UTF_8).split(":", 2);
      return sides.length == 2 ? new Credentials(sides[0], sides[1]) : null;
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
  }

  @Override
  public String toString() {
    return method + " " + path;
  }
}
