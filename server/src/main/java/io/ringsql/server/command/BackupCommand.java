package io.ringsql.server.command;

import io.ringsql.storage.RequestOptions;
import io.ringsql.tools.backup.Backup;
import io.ringsql.tools.backup.Manifest;
import io.ringsql.tools.output.Console;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Save every keyspace of a ring or an embedded store, while it runs.",
    footer = {"%nExample:", "  ringsql backup jdbc:ringsql:ring://127.0.0.1 backups/monday"})
final class BackupCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "URL",
      description = "Such as jdbc:ringsql:ring://127.0.0.1:7420")
  String url = "";

  @Parameters(index = "1", paramLabel = "DIR", description = "A new or empty folder.")
  Path folder = Path.of("");

  @Override
  void run(Console console) throws InterruptedException {
    BackupUrl store = BackupUrl.parse(url);
    RequestOptions options = store.options();
    Manifest manifest =
        new Backup(folder, options, console::remark)
            .take(
                scratch -> store.target().openToRead(scratch, options.timeout()),
                new SecureRandom());
    console
        .out()
        .printf(
            Locale.ROOT,
            "Backed up %s to %s (%,d bytes)%n",
            manifest.contents(),
            folder,
            manifest.bytes());
  }
}
