package io.ringsql.adapter.type.function;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The functions that run, for JDBC's metadata. Names are in upper case, and lists are sorted. */
public final class FunctionNames {
  /** How a function is called. */
  public enum Kind {
    SCALAR,
    AGGREGATE,
    WINDOW
  }

  /** A function that SQL can call by name. */
  public record Entry(String name, Kind kind) {}

  /** Routines that stand behind an operator or a cast, and that nobody calls by name. */
  private static final Set<String> BEHIND_SYNTAX =
      Set.copyOf(
          words(
              """
              ARRAY FIT_DECIMAL FIT_TIME ILIKE IS_A_SET IS_EMPTY ITEM
              LAST_RANK LIKE MAP MEMBER_OF MULTISET SIMILAR_TO
              SUBMULTISET_OF SWITCH TRY_FIT_DECIMAL WITHOUT_PADDING
              """));

  private static final String SCALARS_OUTSIDE_LIBRARY =
      "JSON_ARRAY JSON_EXISTS JSON_OBJECT JSON_QUERY JSON_VALUE MAXWRITETIME TRIM TTL WRITETIME";
  private static final String AGGREGATES =
      """
      ANY_VALUE ARG_MAX ARG_MIN ARRAY_AGG ARRAY_CONCAT_AGG AVG BIT_AND BIT_OR BIT_XOR BOOL_AND
      BOOL_OR COLLECT CORR COUNT COVAR_POP COVAR_SAMP EVERY FUSION INTERSECTION JSON_ARRAYAGG
      JSON_AGG JSONB_AGG
      JSON_OBJECTAGG LISTAGG MAX MEDIAN MIN MODE PERCENTILE_CONT PERCENTILE_DISC REGR_AVGX REGR_AVGY
      REGR_COUNT REGR_INTERCEPT REGR_R2 REGR_SLOPE REGR_SXX REGR_SXY REGR_SYY
      STDDEV STDDEV_POP STDDEV_SAMP STRING_AGG SUM VARIANCE VAR_POP VAR_SAMP
      """;
  private static final String WINDOW_FUNCTIONS =
      """
      CUME_DIST DENSE_RANK FIRST_VALUE LAG LAST_VALUE LEAD NTH_VALUE NTILE PERCENT_RANK RANK
      ROW_NUMBER
      """;

  private FunctionNames() {}

  /** Returns the numeric functions of the escape {@code {fn ...}}. */
  public static List<String> numericEscapes() {
    return words(
        """
        ABS ACOS ASIN ATAN ATAN2 CEILING COS COT DEGREES EXP FLOOR LOG LOG10 MOD PI POWER RADIANS
        RAND ROUND SIGN SIN SQRT TAN TRUNCATE
        """);
  }

  public static List<String> stringEscapes() {
    return words(
        """
        ASCII CHAR CHARACTER_LENGTH CHAR_LENGTH CONCAT DIFFERENCE INSERT LCASE LEFT LENGTH LOCATE
        LTRIM OCTET_LENGTH POSITION REPEAT REPLACE RIGHT RTRIM SOUNDEX SPACE SUBSTRING UCASE
        """);
  }

  public static List<String> timeDateEscapes() {
    return words(
        """
        CURDATE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURTIME DAYNAME DAYOFMONTH DAYOFWEEK
        DAYOFYEAR EXTRACT HOUR MINUTE MONTH MONTHNAME NOW QUARTER SECOND TIMESTAMPADD TIMESTAMPDIFF
        WEEK YEAR
        """);
  }

  public static List<String> systemEscapes() {
    return words("CONVERT DATABASE IFNULL USER");
  }

  /** Returns every function that SQL can call by name. */
  public static List<Entry> all() {
    Stream<String> scalars =
        Stream.concat(
            Library.names().stream().filter(FunctionNames::isCalledByName),
            words(SCALARS_OUTSIDE_LIBRARY).stream());
    return Stream.of(
            scalars.map(name -> new Entry(name, Kind.SCALAR)),
            words(AGGREGATES).stream().map(name -> new Entry(name, Kind.AGGREGATE)),
            words(WINDOW_FUNCTIONS).stream().map(name -> new Entry(name, Kind.WINDOW)))
        .flatMap(entries -> entries)
        .sorted(Comparator.comparing(Entry::name))
        .toList();
  }

  /** Returns {@link #all} and the functions of {@code pg_catalog}. A name may be among both. */
  public static List<Entry> overPostgres() {
    Stream<Entry> ofCatalog =
        Library.names().stream()
            .filter(name -> name.startsWith(CatalogFunctions.PREFIX))
            .map(name -> name.substring(CatalogFunctions.PREFIX.length()))
            .filter(FunctionNames::isCalledByName)
            .map(name -> new Entry(name, Kind.SCALAR));
    return Stream.concat(all().stream(), ofCatalog).toList();
  }

  private static boolean isCalledByName(String routine) {
    return Character.isLetter(routine.charAt(0))
        && !routine.startsWith("MULTISET_")
        // It works only over PostgreSQL's protocol.
        && !routine.equals("SET_CONFIG")
        && !routine.startsWith(CatalogFunctions.PREFIX)
        && !routine.equals(CatalogFunctions.ANCESTORS)
        && !BEHIND_SYNTAX.contains(routine);
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+", -1));
  }
}
