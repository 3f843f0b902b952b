package io.ringsql.testing.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import schemacrawler.schema.Catalog;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptions;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.tools.utility.SchemaCrawlerUtility;
import us.fatehi.utility.datasource.DatabaseConnectionSource;
import us.fatehi.utility.datasource.DatabaseConnectionSources;
import us.fatehi.utility.datasource.MultiUseUserCredentials;

/** SchemaCrawler's crawl, in the greatest detail. */
final class Crawl {
  private static final Logger CRAWLER_LOG = Logger.getLogger("schemacrawler");
  private static final Logger UTILITY_LOG = Logger.getLogger("us.fatehi");

  private Crawl() {}

  static Catalog of(String url) throws Exception {
    SchemaCrawlerOptions options =
        SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
            .withLoadOptions(
                LoadOptionsBuilder.builder()
                    .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                    .toOptions());
    // SchemaCrawler goes on when a metadata call fails, and only logs a warning.
    ByteArrayOutputStream warnings = new ByteArrayOutputStream();
    Handler handler = new StreamHandler(warnings, new SimpleFormatter());
    CRAWLER_LOG.setLevel(Level.WARNING);
    CRAWLER_LOG.addHandler(handler);
    UTILITY_LOG.setLevel(Level.SEVERE);
    try (DatabaseConnectionSource source =
        DatabaseConnectionSources.newDatabaseConnectionSource(
            url, new MultiUseUserCredentials("", ""))) {
      Catalog catalog = SchemaCrawlerUtility.getCatalog(source, options);
      handler.flush();
      assertThat(warnings.toString(UTF_8)).isEmpty();
      return catalog;
    } finally {
      CRAWLER_LOG.removeHandler(handler);
    }
  }
}
