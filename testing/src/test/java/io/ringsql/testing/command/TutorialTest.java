package io.ringsql.testing.command;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.command.Main;
import io.ringsql.storage.node.TestRing;
import io.ringsql.tools.output.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands in the tutorial's {@code console} blocks, and compares their output with the
 * page's. Free ports and a temporary folder stand in for the page's own.
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class TutorialTest {
  private static final Path CHECKOUT = Path.of("..");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```");
  private static final Pattern PYTHON = Pattern.compile("(?ms)^```python\n(.*?)^```");
  private static final int HTTP_PORT = 8765;

  /** A command, which goes on over lines while a double quote is open, and then its output. */
  private static final Pattern STEP =
      Pattern.compile("(?ms)^\\$ ((?:[^\"\n]|\"[^\"]*\")+)\n(.*?)(?=^\\$ |\\z)");

  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");
  private static final Pattern VARIABLE = Pattern.compile("\\$([A-Z]+)");

  /** What {@code copy} prints during a stage only if the machine is slow. */
  private static final Pattern PROGRESS =
      Pattern.compile("(?m)^.*\\((\\d+) of (?!\\1 )\\d+ parts\\)$");

  @TempDir Path folder;
  private final Map<String, String> variables = new HashMap<>();
  private final Map<Integer, String> addresses = new HashMap<>();
  private final List<Process> jobs = new ArrayList<>();

  @Test
  void everyCommandOfOursPrintsWhatThePageShows() throws Exception {
    follow(false);
  }

  @Test
  @Tag("clients")
  void pythonDrawsTheChart() throws Exception {
    new Programs(folder, Map.of()).requirePython();
    follow(true);
    assertThat(ImageIO.read(folder.resolve("delays.png").toFile()).getWidth()).isGreaterThan(500);
  }

  private void follow(boolean withPython) throws Exception {
    String page = Files.readString(CHECKOUT.resolve("docs/tutorial.md"));
    for (int port : List.of(7420, 7422, 7424, 5433, HTTP_PORT)) {
      addresses.put(port, TestRing.freeAddress());
      page = page.replace("127.0.0.1:" + port, addresses.get(port));
    }
    Matcher python = PYTHON.matcher(page);
    assertThat(python.find()).isTrue();
    Files.writeString(folder.resolve("chart.py"), python.group(1).replace("tutorial/", ""));

    int steps = 0;
    try (Commands commands = new Commands(folder)) {
      for (Matcher block = BLOCK.matcher(page); block.find(); ) {
        for (Matcher step = STEP.matcher(block.group(1)); step.find(); steps++) {
          if (!withPython && step.group(1).startsWith("python3 ")) {
            continue;
          }
          String output = run(commands, words(step.group(1)));
          // The page wraps long messages.
          assertThat(PROGRESS.matcher(output).replaceAll(""))
              .as(step.group(1))
              .isEqualToNormalizingWhitespace(step.group(2));
        }
      }
    }
    assertThat(page.lines().filter(line -> line.startsWith("$ "))).isNotEmpty().hasSize(steps);
  }

  /** Does what a shell would, for the few forms that the page uses. Returns all that is printed. */
  private String run(Commands commands, List<String> words)
      throws IOException, InterruptedException {
    String program = words.get(0);
    List<String> args = words.subList(1, words.size());
    if (args.isEmpty() && program.contains("=")) {
      String[] assignment = program.split("=", 2);
      variables.put(assignment[0], assignment[1]);
      return "";
    }
    if (String.join(" ", words).equals("kill -9 %1")) {
      jobs.get(0).destroyForcibly().waitFor();
      return "";
    }
    if (program.equals("python3")) {
      return new Programs(folder, Map.of()).run(Programs.PYTHON, args.get(0));
    }
    assertThat(program).isEqualTo("./ringsql");
    if (args.get(args.size() - 1).equals("&")) {
      List<String> given = new ArrayList<>(args.subList(0, args.size() - 1));
      if (given.get(0).equals("serve")) {
        given.addAll(List.of("--listen", addresses.get(HTTP_PORT)));
      }
      Commands.Started job = commands.start(given.toArray(String[]::new)).ready();
      jobs.add(job.process());
      if (given.contains("--postgres")) {
        await(() -> Files.readString(job.out()).contains("ready postgresql:"));
      }
      return Files.readString(job.out());
    }
    StringWriter printed = new StringWriter();
    PrintWriter terminal = new PrintWriter(printed);
    Main.run(new Console(terminal, terminal), args.toArray(String[]::new));
    return printed.toString();
  }

  private List<String> words(String command) {
    return WORD.matcher(command).results().map(word -> expand(word.group())).toList();
  }

  private String expand(String word) {
    if (word.startsWith("\"") || word.startsWith("'")) {
      return word.substring(1, word.length() - 1);
    }
    String relocated =
        word.replace("tutorial/", folder + "/").replace("=samples/", "=" + CHECKOUT + "/samples/");
    return VARIABLE
        .matcher(relocated)
        .replaceAll(name -> Matcher.quoteReplacement(variables.getOrDefault(name.group(1), "")));
  }
}
