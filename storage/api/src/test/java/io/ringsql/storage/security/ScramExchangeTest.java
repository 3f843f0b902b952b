package io.ringsql.storage.security;

import static io.ringsql.storage.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ScramExchangeTest {
  // The example of RFC 7677.
  private static final String SERVER_NONCE = "%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
  private static final String NONCE = "rOprNGfwEbeRWgbNEkqO" + SERVER_NONCE;
  private static final String SALT = "W22ZaJ0SNY7soEsUEjb6gQ==";
  private static final String FIRST = "n,,n=user,r=rOprNGfwEbeRWgbNEkqO";
  private static final String FINAL =
      "c=biws,r=" + NONCE + ",p=dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ=";

  @TempDir Path folder;

  @Test
  void answersAsTheStandardDoes() {
    ScramExchange exchange = exchange("pencil");
    assertThat(challenge(exchange, FIRST)).isEqualTo("r=" + NONCE + ",s=" + SALT + ",i=4096");
    assertThat(verify(exchange, FINAL)).isEqualTo("v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
    assertFails(SqlState.PROTOCOL_VIOLATION, () -> verify(exchange, FINAL));
  }

  @Test
  void refusesAWrongProofBindingOrNonce() {
    assertFails(SqlState.INVALID_CREDENTIALS, () -> finish("pen", FINAL));
    assertFails(
        SqlState.INVALID_CREDENTIALS, () -> finish("pencil", FINAL.replace("biws", "eSws")));
    assertFails(SqlState.PROTOCOL_VIOLATION, () -> finish("pencil", FINAL.replace("k0,", "k1,")));
    assertFails(SqlState.PROTOCOL_VIOLATION, () -> finish("pencil", FINAL.replace("VQ=", "")));
  }

  @Test
  void refusesAMalformedStart() {
    for (String first :
        List.of(
            "", "n,,n=,r=", "n,a=bob,n=,r=x", "n,,m=x,n=,r=x", "p=tls-server-end-point,,n=,r=x")) {
      assertFails(SqlState.PROTOCOL_VIOLATION, () -> challenge(exchange("pencil"), first));
    }
  }

  @Test
  void anUnknownNameKeepsItsSaltAsAUserDoes() throws IOException {
    Path file = folder.resolve("users");
    UserFile.put(file, "ann", "one");
    String salt = saltAndCount(file, "nobody");
    assertThat(salt).hasSameSizeAs(saltAndCount(file, "ann")).isNotEqualTo(saltAndCount(file, "x"));
    UserFile.put(file, "ann", "two");
    UserFile.put(file, "bob", "three");
    assertThat(saltAndCount(file, "nobody")).isEqualTo(salt);
  }

  @Test
  void aUserOfAnEarlierVersionSendsThePasswordAndSoDoSomeUnknownNames() throws IOException {
    Bytes salt = Bytes.copyOf(new byte[16]);
    Pbkdf2Hash old = new Pbkdf2Hash(10, salt, Bytes.copyOf(Sha256.pbkdf2("secret", salt, 10)));
    Path file = Files.writeString(folder.resolve("users"), "ann:" + old.format() + "\n");
    Users users = new Users(file);
    users.check("ann", "secret");
    assertThat(users.scram("ann", null)).isNull();
    assertThat(users.scram("nobody", null)).isNull();
    UserFile.put(file, "bob", "secret");
    assertThat(users.scram("bob", null)).isNotNull();
    assertThat(IntStream.range(0, 64).mapToObj(i -> users.scram("n" + i, null) == null))
        .contains(true, false);
  }

  private static String saltAndCount(Path file, String name) {
    String answer = challenge(requireNonNull(new Users(file).scram(name, null)), FIRST);
    return answer.substring(answer.indexOf(",s="));
  }

  private static ScramExchange exchange(String password) {
    Bytes salt = Bytes.copyOf(Base64.getDecoder().decode(SALT));
    return new ScramExchange(
        ScramVerifier.of(password, salt, 4096), null, SERVER_NONCE, () -> true);
  }

  private static void finish(String password, String last) {
    ScramExchange exchange = exchange(password);
    challenge(exchange, FIRST);
    verify(exchange, last);
  }

  private static String challenge(ScramExchange exchange, String first) {
    return new String(exchange.challenge("SCRAM-SHA-256", first.getBytes(UTF_8)), UTF_8);
  }

  private static String verify(ScramExchange exchange, String last) {
    return new String(exchange.verify(last.getBytes(UTF_8)), UTF_8);
  }
}
