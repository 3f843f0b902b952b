package io.ringsql.storage.security;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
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
  void rightsAndPasswordChangeApart() throws IOException {
    Path file = folder.resolve("users");
    Rights rights = Rights.of(List.of("Air.*, hr.\"Pay, \"\"x\"\" write=\""), List.of("air.notes"));
    UserFile.put(file, "ann", "one");
    Users users = new Users(file);
    Supplier<Rights> signedIn = users.rightsOf("ann");
    assertThat(signedIn.get()).isEqualTo(Rights.ALL);

    UserFile.grant(file, "ann", rights);
    users.check("ann", "one");
    assertThat(signedIn.get()).isEqualTo(rights);
    assertThat(rights.mayRead("hr", "Pay, \"x\" write=")).isTrue();

    UserFile.put(file, "ann", "two");
    assertThat(users.rightsOf("ann").get()).isEqualTo(rights);
    assertFails(SqlState.INVALID_CREDENTIALS, signedIn::get);
  }

  @Test
  void aChangeHoldsAsSoonAsItIsSaved() throws IOException {
    Path file = folder.resolve("users");
    UserFile.put(file, "ann", "one");
    Supplier<Rights> signedIn = new Users(file).rightsOf("ann");
    for (int i = 0; i < 50; i++) {
      Rights rights = Rights.of(List.of("air.t" + i), List.of());
      UserFile.grant(file, "ann", rights);
      assertThat(signedIn.get()).isEqualTo(rights);
    }
  }

  @Test
  void aMistypedListGivesNoRights() throws IOException {
    for (String list : List.of("air", "*.notes", "air.no*", "air.a air.b", "air.\"a\nb\"")) {
      assertFails(SqlState.INVALID_ARGUMENT, () -> Rights.of(List.of(list), List.of()));
    }
    Path file = folder.resolve("users");
    UserFile.put(file, "ann", "one");
    Files.writeString(file, Files.readString(file).strip() + " raed=air.*");
    assertFails(SqlState.INVALID_PROPERTY, () -> new Users(file));
  }

  @Test
  void aNameCannotAddALine() {
    assertThatThrownBy(() -> UserFile.put(folder.resolve("users"), "ann\nroot", "x"))
        .hasMessageContaining("name");
  }
}
