package io.ringsql.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.ringsql.driver.wire.Operation;
import io.ringsql.server.listen.ClientSocket;
import io.ringsql.storage.error.SqlState;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request's method, URL and headers, without its body.
 *
 * @param hangUp completes, on a thread that may block, if the socket closes before the answer
 */
public record RequestHead(
    HttpRequest head, ClientSocket peer, int length, CompletionStage<Void> hangUp) {
  private static final String BASIC = "Basic ";

  public String method() {
    return head.method().name();
  }

  public String path() {
    return new QueryStringDecoder(head.uri()).rawPath();
  }

  /** Returns the URL's query parameters. If a name is repeated, its last value counts. */
  public Map<String, String> query() {
    try {
      return Maps.transformValues(
          new QueryStringDecoder(head.uri()).parameters(), Iterables::getLast);
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_PROPERTY.error("The URL has a stray %%. Write one as %%25");
    }
  }

  /** Returns the id that RingSQL's driver gives its process, or null for any other client. */
  public @Nullable String process() {
    return head.headers().get(Operation.PROCESS_HEADER);
  }

  public String userAgent() {
    return head.headers().get(HttpHeaderNames.USER_AGENT, "");
  }

  public String contentType() {
    return head.headers().get(HttpHeaderNames.CONTENT_TYPE, "");
  }

  public Map<String, String> cookies() {
    Map<String, String> cookies = new HashMap<>();
    for (String header : head.headers().getAll(HttpHeaderNames.COOKIE)) {
      ServerCookieDecoder.LAX
          .decode(header)
          .forEach(each -> cookies.put(each.name(), each.value()));
    }
    return cookies;
  }

  /** Says whether the request came from a loopback address, with no header that shows a proxy. */
  public boolean isFromThisMachine() {
    return peer.host().isLoopbackAddress()
        && Stream.of("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via")
            .noneMatch(head.headers()::contains);
  }

  /** A user name and password. Not a record, whose toString() would show the password. */
  public static final class Credentials {
    public final String user;
    public final String password;

    private Credentials(String user, String password) {
      this.user = user;
      this.password = password;
    }
  }

  /** Returns the HTTP Basic credentials, or null if they are missing or malformed. */
  public @Nullable Credentials credentials() {
    String authorization = head.headers().get(HttpHeaderNames.AUTHORIZATION);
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
    return method() + " " + path();
  }
}
