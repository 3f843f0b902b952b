package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.security.UserFile;
import io.ringsql.storage.security.Users;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

final class UserCommandTest extends CommandTest {
  @Test
  void rightsAreGivenListedAndGivenBackWithoutThePassword() throws IOException {
    Path file = folder.resolve("users");
    String users = file.toString();
    UserFile.put(file, "bob", "one");
    UserFile.put(file, "ann", "two");

    run(
        "user",
        users,
        "ann",
        "--read",
        "air.*,hr.\"Pay\"",
        "--read",
        "dim.days",
        "--write",
        "air.notes");
    assertThat(run("user", users, "--list").out())
        .containsExactly("ann: read=air.*,dim.days,hr.\"Pay\" write=air.notes", "bob: all rights");
    run("user", users, "ann", "--read", "");
    assertThat(run("user", users, "ann", "--list").out()).containsExactly("ann: read= write=");
    run("user", users, "ann", "--all-rights");
    assertThat(run("user", users, "ann", "--list").out()).containsExactly("ann: all rights");
    new Users(file).check("ann", "two");

    assertFails(run("user", users, "ann", "--read", "air"), "KEYSPACE.TABLE");
    assertFails(run("user", users, "ann", "--read", "air.*", "--remove"), "only one");
    assertFails(run("user", users), "NAME");
  }

  @Test
  void aPasswordIsNormalizedAsPostgresClientsDo() {
    assertThat(SaslPrep.of("I\u00ADX \u2168")).isEqualTo("IX IX");
    assertThat(SaslPrep.of("\u2168\u0007")).isEqualTo("\u2168\u0007");
    assertThat(SaslPrep.of("\u00AD")).isEqualTo("\u00AD");
    assertThat(SaslPrep.of("")).isEmpty();
  }
}
