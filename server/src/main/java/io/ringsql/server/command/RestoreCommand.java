package io.ringsql.server.command;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.backup.Manifest;
import io.ringsql.tools.backup.Restore;
import io.ringsql.tools.output.Console;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description =
        "Load a backup into a ring or an embedded store that has no tables. If it is cut short, run it again.",
    footer = {"%nExample:", "  ringsql restore backups/monday jdbc:ringsql:embedded:restored"})
final class RestoreCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "DIR", description = "A folder that backup wrote.")
  Path folder = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "URL",
      description = "Such as jdbc:ringsql:ring://127.0.0.1:7420")
  String url = "";

  @Override
  void run(Console console) throws InterruptedException {
    BackupUrl store = BackupUrl.parse(url);
    if (store.settings().readOnly()) {
      throw SqlState.READ_ONLY.error(
          "A restore writes to the store, but its URL has readOnly=true");
    }
    RequestOptions options = store.options();
    Restore.Outcome outcome =
        new Restore(folder, options, console::remark)
            .into(() -> store.target().open(options.timeout()));
    Manifest manifest = outcome.manifest();
    console
        .out()
        .println(
            "Restored "
                + manifest.contents()
                + " from the backup of "
                + manifest.began().truncatedTo(ChronoUnit.SECONDS));
    if (outcome.expiredRows() > 0) {
      console.out().println(Console.rows(outcome.expiredRows()) + " expired since then");
    }
  }
}
