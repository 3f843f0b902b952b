package io.ringsql.server.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.driver.meta.Connections.Effect;
import io.ringsql.server.http.HttpListener;
import io.ringsql.server.http.Reply;
import io.ringsql.server.http.RequestHead;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.security.Protection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each answer is the number of calls that have run, so an old number is a replay. */
final class ReplayCacheTest {
  private static final int MAX_BYTES = 20_000;
  private static final String RECEIPT = "ringsql-receipt-0=1";

  private final ReplayCache replays = new ReplayCache(MAX_BYTES);
  private final AtomicInteger runs = new AtomicInteger();
  private final HttpClient socket = newSocket();
  private final HttpListener listener =
      new HttpListener("127.0.0.1:0", 0, Protection.NONE, 10, new BodyBudget(), this::answer);

  @AfterEach
  void close() {
    listener.close();
  }

  @Test
  void theOldestAnswersAreDropped() throws Exception {
    for (int i = 1; i <= 40; i++) {
      send(socket, "write " + i, RECEIPT);
    }

    assertThat(send(socket, "write 40", RECEIPT)).isEqualTo("40");
    assertThat(send(socket, "write 30", RECEIPT)).isEqualTo("30");
    assertThat(send(socket, "write 1", RECEIPT)).isEqualTo("41");
  }

  @Test
  void anAnswersCookiesCountTowardsTheBound() throws Exception {
    String many =
        IntStream.range(0, 70)
            .mapToObj(i -> "ringsql-receipt-" + i + "=1")
            .collect(Collectors.joining("; "));
    send(socket, "write 1", many);
    send(socket, "write 2", many);

    assertThat(send(socket, "write 2", many)).isEqualTo("2");
    assertThat(send(socket, "write 1", many)).isEqualTo("3");
  }

  @Test
  void framesPushOutOnlyFrames() throws Exception {
    send(socket, "write", RECEIPT);
    for (int i = 2; i <= 6; i++) {
      send(socket, "fetch " + i, RECEIPT);
    }

    assertThat(send(socket, "write", RECEIPT)).isEqualTo("1");
    assertThat(send(socket, "fetch 6", RECEIPT)).isEqualTo("6");
    assertThat(send(socket, "fetch 2", RECEIPT)).isEqualTo("7");
  }

  @Test
  void anotherUserNeverGetsAKeptAnswer() throws Exception {
    send(socket, "write", RECEIPT + "; user=ann");

    assertThat(send(socket, "write", RECEIPT + "; user=bob")).isEqualTo("2");
    assertThat(send(socket, "write", RECEIPT + "; user=ann")).isEqualTo("1");
  }

  @Test
  void theSameWriteFromASecondThreadIsNotReportedAsDone() throws Exception {
    send(socket, "write", RECEIPT);

    assertThat(send(newSocket(), "write", RECEIPT)).isEqualTo("40003");
    assertThat(runs).hasValue(1);
  }

  private Reply answer(RequestHead request, byte[] body) {
    boolean fetches = new String(body, UTF_8).startsWith("fetch");
    return replays.answer(
        request,
        request.cookies().get("user"),
        body,
        new ReplayCache.Call() {
          @Override
          public ReplayCache.Outcome run() {
            String padding = " ".repeat(fetches ? MAX_BYTES / 3 : 0);
            return new ReplayCache.Outcome(
                Reply.text(200, runs.incrementAndGet() + padding),
                fetches ? Effect.FETCH : Effect.WRITE);
          }

          @Override
          public Reply refusal(RingSqlException error) {
            return Reply.text(500, error.state().code());
          }

          @Override
          public boolean mayBeResent() {
            return true;
          }
        });
  }

  private String send(HttpClient client, String body, String cookies) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + listener.address()))
            .header("Cookie", cookies)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return client.send(request, HttpResponse.BodyHandlers.ofString(UTF_8)).body().strip();
  }

  private static HttpClient newSocket() {
    return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }
}
