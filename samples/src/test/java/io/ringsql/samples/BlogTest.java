package io.ringsql.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlogTest {
  @Test
  void slicesAndJoinsWhatItWrote(@TempDir Path folder) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    Blog.run("jdbc:ringsql:embedded:" + folder, new PrintStream(printed, true, UTF_8));

    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "buns: [title=Cardamom buns]",
            "ridge: [distance=14 km, title=Along the ridge]",
            "First comment: [comment=How long does it keep?, commenter=Ines,"
                + " email=ines@example.org]",
            "Cardamom buns, 0 comments",
            "A rye loaf, 2 comments");
  }
}
