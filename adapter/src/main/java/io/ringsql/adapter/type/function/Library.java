package io.ringsql.adapter.type.function;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds routines by name. */
public final class Library {
  private static final Map<String, Routine> ROUTINES = defineAll();

  private static final Pattern RETURNING_ROWS =
      Pattern.compile(
          SeriesFunction.NAME
              + "|PG_PARTITION_ANCESTORS|JSONB?_(ARRAY_ELEMENTS(_TEXT)?|OBJECT_KEYS)"
              + "|GENERATE_SUBSCRIPTS|_PG_EXPANDARRAY",
          Pattern.CASE_INSENSITIVE);

  private Library() {}

  /** Says whether each element of the array that a routine returns is to have its own row. */
  public static boolean returnsRows(String name) {
    return RETURNING_ROWS.matcher(name).matches();
  }

  /** Returns the routine with this name, in any letter case, or null. */
  public static @Nullable Routine find(String name) {
    return ROUTINES.get(name.toUpperCase(Locale.ROOT));
  }

  static Set<String> names() {
    return ROUTINES.keySet();
  }

  private static Map<String, Routine> defineAll() {
    LibraryBuilder library = new LibraryBuilder();
    // Order breaks ties, as when an operand is a bare NULL.
    Arithmetic.define(library);
    MathFunctions.define(library);
    TextFunctions.define(library);
    BlobFunctions.define(library);
    LikePattern.define(library);
    RegularExpressions.define(library);
    DatetimeArithmetic.define(library);
    DatetimeExtraction.define(library);
    DatetimeRounding.define(library);
    DatetimeDifferences.define(library);
    DatetimeConstruction.define(library);
    DatetimePattern.define(library);
    NumberPattern.define(library);
    NumberReader.define(library);
    FormatFunction.define(library);
    SeriesFunction.define(library);
    ConditionalFunctions.define(library);
    CollectionFunctions.define(library);
    ArrayFunctions.define(library);
    MultisetFunctions.define(library);
    ContextFunctions.define(library);
    SequenceFunctions.define(library);
    SettingFunctions.define(library);
    HiddenKeys.define(library);
    TimeUuidFunctions.define(library);
    TokenFunction.define(library);
    DurationFunctions.define(library);
    BlobConversions.define(library);
    CqlLiterals.define(library);
    CqlCollectionFunctions.define(library);
    CqlJsonFunctions.define(library);
    JsonFunctions.define(library);
    JsonSetFunctions.define(library);
    PartitionLimitFunction.define(library);
    ElementStamps.define(library);
    CatalogCasts.define(library);
    CatalogFunctions.define(library);
    PrivilegeFunctions.define(library);
    return library.routines();
  }
}
