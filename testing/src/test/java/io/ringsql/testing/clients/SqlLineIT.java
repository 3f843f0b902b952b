package io.ringsql.testing.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import sqlline.SqlLine;

class SqlLineIT extends ShopTest {
  @Test
  void runsAScript() throws IOException {
    assertThat(
            run(
                SqlLine.Status.OK,
                "INSERT INTO orders (customer, id, total) VALUES ('ada', 3, 0.25);",
                "SELECT c.city, SUM(o.total) AS spent FROM customers c",
                "  JOIN orders o ON o.customer = c.name WHERE c.name = 'ada' GROUP BY c.city;",
                "SELECT placed FROM orders WHERE customer = 'ada' AND id = 1;"))
        .containsSubsequence("'city','spent'", "'Oslo','20.00'", "'placed'", "'2024-02-29'");
  }

  @Test
  void browsesTheCatalog() throws IOException {
    assertThat(run(SqlLine.Status.OK, "!tables"))
        .anyMatch(line -> line.contains("'public','orders','TABLE'"));
    assertThat(run(SqlLine.Status.OK, "!columns orders"))
        .anyMatch(line -> line.contains("'orders','total','3','DECIMAL'"));
    assertThat(run(SqlLine.Status.OK, "!primarykeys orders"))
        .anyMatch(line -> line.contains("'orders','customer','1'"))
        .anyMatch(line -> line.contains("'orders','id','2'"));
    assertThat(run(SqlLine.Status.OK, "!indexes customers"))
        .anyMatch(line -> line.contains("'by_city'"));
    assertThat(run(SqlLine.Status.OK, "!dbinfo"))
        .anyMatch(line -> line.matches("getDatabaseProductName +RingSQL"))
        .noneMatch(line -> line.startsWith("Error"));
  }

  @Test
  void showsWhyAScanIsRejected() throws IOException {
    assertThat(run(SqlLine.Status.OTHER, "SELECT * FROM orders;"))
        .anyMatch(line -> line.matches("Error: Full scan of public.orders .*state=54R01.*"));
  }

  private List<String> run(SqlLine.Status expected, String... lines) throws IOException {
    Path script = Files.write(folder.resolve("script.sql"), List.of(lines));
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    SqlLine sqlLine = new SqlLine();
    sqlLine.setOutputStream(printed);
    sqlLine.setErrorStream(printed);
    String[] arguments = {
      "-u",
      url,
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--run=" + script,
      "--historyfile=" + folder.resolve("history")
    };
    // A script's failure also sends a stack trace to System.err.
    PrintStream errors = System.err;
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      SqlLine.Status status = sqlLine.begin(arguments, InputStream.nullInputStream(), false);
      assertThat(status).as(printed.toString(UTF_8)).isEqualTo(expected);
    } finally {
      System.setErr(errors);
    }
    return printed.toString(UTF_8).lines().toList();
  }
}
