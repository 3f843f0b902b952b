package io.ringsql.storage.error;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every SQLState that RingSQL reports. */
public enum SqlState {
  STORE_WARNING("01000"),
  FULL_SCAN_FLAGGED("01R01"),
  OPTION_NOT_KEPT("01R02"),
  ANSWERED_FROM_SUMMARY("01R03"),

  PARAMETER_NOT_SET("07001"),
  NOT_A_QUERY("07005"),
  NOT_AN_UPDATE("07003"),
  INVALID_INDEX("07009"),

  // Pools drop a connection on class 08 and on 0A000, so those mean only that it is lost.
  CANNOT_CONNECT("08001"),
  CONNECTION_CLOSED("08003"),
  CONNECTION_LOST("08006"),
  PROTOCOL_VIOLATION("08P01"),
  /** Only over PostgreSQL's protocol, whose drivers look for this code. */
  RESULT_TYPE_CHANGED("0A000"),
  UNSUPPORTED("0A001"),

  MORE_THAN_ONE_ROW("21000"),
  INVALID_DATA("22000"),
  VALUE_TOO_LONG("22001"),
  NUMBER_OUT_OF_RANGE("22003"),
  NULL_NOT_ALLOWED("22004"),
  INVALID_DATETIME("22007"),
  DATETIME_OUT_OF_RANGE("22008"),
  SEQUENCE_EXHAUSTED("2200H"),
  DIVISION_BY_ZERO("22012"),
  INVALID_CAST("22018"),
  INVALID_ENCODING("22021"),
  INVALID_ARGUMENT("22023"),
  INVALID_ESCAPE("22025"),
  INVALID_TEXT("22P02"),
  INVALID_BINARY("22P03"),
  BAD_COPY_FORMAT("22P04"),
  UNTRANSLATABLE_CHARACTER("22P05"),
  MISSING_KEY("23502"),
  DUPLICATE_KEY("23505"),
  CHECK_VIOLATION("23514"),
  INVALID_CURSOR_STATE("24000"),
  INVALID_TRANSACTION_STATE("25000"),
  ACTIVE_TRANSACTION("25001"),
  READ_ONLY("25006"),
  NO_TRANSACTION("25P01"),
  ABORTED_TRANSACTION("25P02"),
  IDLE_TRANSACTION("25P03"),
  NO_SUCH_STATEMENT("26000"),
  INVALID_CREDENTIALS("28000"),
  INVALID_PASSWORD("28P01"),
  DEPENDED_ON("2BP01"),
  NO_SUCH_CURSOR("34000"),
  NO_SUCH_SAVEPOINT("3B001"),
  NO_SUCH_DATABASE("3D000"),
  NO_SUCH_KEYSPACE("3F000"),

  /** The statement had no effect, and may succeed against the new schema. */
  SCHEMA_CHANGED("40001"),
  /** Nothing of the transaction was applied, and it may succeed if it is run again. */
  CONFLICT("40001"),
  /** The write may or may not have been applied. */
  OUTCOME_UNKNOWN("40003"),

  INVALID_STATEMENT("42000"),
  NOT_PERMITTED("42501"),
  SYNTAX_ERROR("42601"),
  INVALID_NAME("42602"),
  DUPLICATE_COLUMN("42701"),
  NO_SUCH_COLUMN("42703"),
  NO_SUCH_OBJECT("42704"),
  DUPLICATE_TYPE("42710"),
  TYPE_MISMATCH("42804"),
  WRONG_OBJECT_TYPE("42809"),
  NO_SUCH_FUNCTION("42883"),
  GENERATED_ALWAYS("428C9"),
  NO_SUCH_TABLE("42P01"),
  NO_SUCH_PARAMETER("42P02"),
  DUPLICATE_CURSOR("42P03"),
  DUPLICATE_STATEMENT("42P05"),
  DUPLICATE_KEYSPACE("42P06"),
  DUPLICATE_TABLE("42P07"),
  NO_SUCH_KEY("42P10"),
  INVALID_DEFINITION("42P16"),

  /** The disk has no room for a write. The message says whether it may have been applied. */
  DISK_FULL("53100"),
  OUT_OF_MEMORY("53200"),
  OVERLOADED("53300"),
  SPILL_LIMIT_EXCEEDED("53400"),
  LIMIT_EXCEEDED("54000"),
  TOO_COMPLEX("54001"),
  FULL_SCAN_REJECTED("54R01"),
  SCAN_BUDGET_EXCEEDED("54R02"),
  /** The request is sound, but the store is in no state to take it. */
  WRONG_STATE("55000"),
  FIXED_SETTING("55P02"),
  CANCELLED("57014"),
  /** Too few replicas are up. Nothing was applied. */
  UNAVAILABLE("57R01"),
  IO_ERROR("58030"),

  INVALID_PROPERTY("HY024"),
  OBJECT_CLOSED("HY010"),
  TIMEOUT("HYT00"),
  INTERNAL("XX000"),
  CORRUPT_DATA("XX001");

  /** Of states that share a code, this has the first. */
  private static final Map<String, SqlState> BY_CODE =
      Arrays.stream(values())
          .collect(Collectors.toMap(state -> state.code, state -> state, (first, later) -> first));

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }

  /** Returns an error in this state, for the caller to throw. */
  @SuppressWarnings("AnnotateFormatMethod") // This module depends on no annotations for it.
  public RingSqlException error(String format, @Nullable Object... arguments) {
    return new RingSqlException(this, String.format(Locale.ROOT, format, arguments), null);
  }

  /** Returns an error in this state that {@code cause} led to, for the caller to throw. */
  @SuppressWarnings("AnnotateFormatMethod")
  public RingSqlException error(Throwable cause, String format, @Nullable Object... arguments) {
    return new RingSqlException(this, String.format(Locale.ROOT, format, arguments), cause);
  }

  /** Returns the state with this code, or {@link #INTERNAL} for one that this version lacks. */
  public static SqlState ofCode(String code) {
    return BY_CODE.getOrDefault(code, INTERNAL);
  }
}
