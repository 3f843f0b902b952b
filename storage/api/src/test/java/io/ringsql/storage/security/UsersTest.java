package io.ringsql.storage.security;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class UsersTest {
  @TempDir Path folder;

  @Test
  void followsTheFile() throws IOException {
    Path file = folder.resolve("users");
    UserFile.put(file, "ann", "pässword");
    Users users = new Users(file);

    assertThat(Files.readString(file)).doesNotContain("ssword");
    assertThat(users.remembers("ann", "pässword")).isFalse();
    users.check("ann", "pässword");
    assertThat(users.remembers("ann", "pässword")).isTrue();
    assertFails(SqlState.INVALID_CREDENTIALS, () -> users.check("ann", ""));

    // As an editor on Windows would save it.
    Files.writeString(file, "\uFEFF# staff\r\n\r\n" + Files.readString(file).strip() + "\r\n");
    users.check("ann", "pässword");

    UserFile.remove(file, "ann");
    assertFails(SqlState.INVALID_CREDENTIALS, () -> users.check("ann", "pässword"));
    assertThat(Files.readString(file)).contains("# staff");

    Files.delete(file);
    assertFails(SqlState.IO_ERROR, () -> users.check("ann", "x"))
        .hasMessageNotContaining(folder.toString());
  }

  @Test
  void aPlainPasswordIsRefusedAndNotRepeated() throws IOException {
    Path file = Files.writeString(folder.resolve("users"), "\nann:hunter2\n");

    assertFails(SqlState.INVALID_PROPERTY, () -> new Users(file))
        .hasMessageContaining("Line 2")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aNameCannotAddALine() {
    assertThatThrownBy(() -> UserFile.put(folder.resolve("users"), "ann\nroot", "x"))
        .hasMessageContaining("name");
  }
}
