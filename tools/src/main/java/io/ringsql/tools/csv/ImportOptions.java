package io.ringsql.tools.csv;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How an import reads its file, and what it does with rows that it cannot simply load.
 *
 * @param skipBad where to save bad rows, or null if one of them stops the import
 */
public record ImportOptions(
    CsvDialect dialect, boolean lastWins, @Nullable Path skipBad, boolean showProgress) {
  public static final ImportOptions DEFAULT =
      new ImportOptions(CsvDialect.DEFAULT, false, null, false);
}
