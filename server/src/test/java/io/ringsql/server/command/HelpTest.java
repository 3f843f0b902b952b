package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HelpTest extends CommandTest {
  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");
  private static final Set<String> SHELL_OPERATORS = Set.of("<", ">", "|", "#");

  static Set<String> commands() {
    return Main.parser().getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpHasExamplesThatTheCommandAccepts(String command) {
    Outcome help = run(command, "--help");
    assertThat(help.status()).isZero();

    List<String> examples =
        String.join("\n", help.out())
            .replace("\\\n", " ")
            .lines()
            .dropWhile(line -> !line.startsWith("Example"))
            .filter(line -> line.strip().startsWith("ringsql " + command))
            .toList();
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      assertThat(Main.parser().parseArgs(arguments(example)).subcommand().commandSpec().name())
          .isEqualTo(command);
    }
  }

  @Test
  void versionNamesTheProductAndItsRelease() {
    Outcome version = run("--version");
    assertThat(version.status()).isZero();
    assertThat(version.out()).singleElement().asString().matches("RingSQL \\d+\\.\\d+\\.\\d+\\S*");
  }

  @ParameterizedTest
  @MethodSource("commands")
  void versionNeedsNoneOfACommandsArguments(String command) {
    assertThat(run(command, "--version")).isEqualTo(run("--version"));
  }

  /** Returns what a shell would pass to the program. */
  private static String[] arguments(String line) {
    return WORD.matcher(line)
        .results()
        .map(MatchResult::group)
        .skip(1)
        .takeWhile(word -> !SHELL_OPERATORS.contains(word))
        .map(word -> word.replaceAll("^([\"'])(.*)\\1$", "$2"))
        .toArray(String[]::new);
  }
}
