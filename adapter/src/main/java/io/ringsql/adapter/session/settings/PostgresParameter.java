package io.ringsql.adapter.session.settings;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * The settings that PostgreSQL's clients set and show. Each takes only the values that a session
 * honours, or that make no difference here.
 */
public enum PostgresParameter {
  APPLICATION_NAME("application_name", Kind.TEXT, "", "The client's name for itself"),
  ARRAY_NULLS("array_nulls", Kind.ONLY_DEFAULT, "on", "NULL in an array's text is a null"),
  BLOCK_SIZE(
      "block_size", Kind.FIXED, "8192", "The size of a page, for clients that compute with it"),
  BYTEA_OUTPUT("bytea_output", Kind.ONLY_DEFAULT, "hex", "How bytes are written as text"),
  CHECK_FUNCTION_BODIES(
      "check_function_bodies", Kind.FLAG, "on", "No effect: there are no stored functions"),
  CLIENT_ENCODING("client_encoding", Kind.OWN, "UTF8", "The client's character set"),
  CLIENT_MIN_MESSAGES(
      "client_min_messages", Kind.OWN, "notice", "The lowest level of message that is sent"),
  DATE_STYLE("DateStyle", Kind.OWN, "ISO, MDY", "How dates are written"),
  DEFAULT_TABLE_ACCESS_METHOD(
      "default_table_access_method", Kind.ONLY_DEFAULT, "heap", "How tables are stored"),
  DEFAULT_TABLESPACE("default_tablespace", Kind.ONLY_DEFAULT, "", "Where tables are stored"),
  DEFAULT_TRANSACTION_DEFERRABLE(
      "default_transaction_deferrable",
      Kind.FLAG,
      "off",
      "No effect: no transaction is serializable"),
  DEFAULT_TRANSACTION_ISOLATION(
      "default_transaction_isolation",
      Kind.OWN,
      "read committed",
      "The isolation of each transaction"),
  DEFAULT_TRANSACTION_READ_ONLY(
      "default_transaction_read_only", Kind.FLAG, "off", "The property readOnly"),
  ESCAPE_STRING_WARNING(
      "escape_string_warning", Kind.FLAG, "on", "No effect: strings conform to the standard"),
  EXTRA_FLOAT_DIGITS(
      "extra_float_digits", Kind.OWN, "1", "No effect: floats are written with all their digits"),
  IDLE_IN_TRANSACTION_SESSION_TIMEOUT(
      "idle_in_transaction_session_timeout",
      Kind.TIME,
      "0",
      "How long a transaction may wait for its client"),
  IN_HOT_STANDBY("in_hot_standby", Kind.FIXED, "off", "Whether this is a standby server"),
  INTEGER_DATETIMES("integer_datetimes", Kind.FIXED, "on", "Times are sent as integers"),
  INTERVAL_STYLE("IntervalStyle", Kind.ONLY_DEFAULT, "postgres", "How intervals are written"),
  IS_SUPERUSER("is_superuser", Kind.FIXED, "off", "Whether the user has all rights"),
  JIT("jit", Kind.FLAG, "off", "No effect: plans are not compiled"),
  LC_COLLATE("lc_collate", Kind.FIXED, "C", "Text is ordered by code point"),
  LC_CTYPE("lc_ctype", Kind.FIXED, "C.UTF-8", "Letters and their cases are Unicode's"),
  LC_MESSAGES("lc_messages", Kind.OWN, "C", "The language of messages"),
  LC_MONETARY("lc_monetary", Kind.OWN, "C", "How money is formatted"),
  LC_NUMERIC("lc_numeric", Kind.OWN, "C", "How numbers are formatted"),
  LC_TIME("lc_time", Kind.OWN, "C", "How dates and times are formatted"),
  LOCK_TIMEOUT("lock_timeout", Kind.TIME, "0", "No effect: no statement waits for a lock"),
  MAX_FUNCTION_ARGS(
      "max_function_args", Kind.FIXED, "100", "The most arguments that a function declares"),
  MAX_IDENTIFIER_LENGTH(
      "max_identifier_length", Kind.FIXED, "63", "The longest name that clients should make"),
  MAX_INDEX_KEYS(
      "max_index_keys", Kind.FIXED, "32", "The most columns that clients expect in a key"),
  ROLE("role", Kind.ONLY_DEFAULT, "none", "There are no roles but the user"),
  ROW_SECURITY("row_security", Kind.FLAG, "on", "No effect: there are no row policies"),
  SEARCH_PATH(
      "search_path",
      Kind.OWN,
      "\"$user\", public",
      "The first of these keyspaces that exists is the session's"),
  SERVER_ENCODING("server_encoding", Kind.FIXED, "UTF8", "The server's character set"),
  SERVER_VERSION(
      "server_version", Kind.FIXED, "15.0", "The version of PostgreSQL that is followed"),
  SERVER_VERSION_NUM("server_version_num", Kind.FIXED, "150000", "That version, as a number"),
  SESSION_AUTHORIZATION("session_authorization", Kind.ONLY_DEFAULT, "", "The user who signed in"),
  STANDARD_CONFORMING_STRINGS(
      "standard_conforming_strings",
      Kind.ONLY_DEFAULT,
      "on",
      "A backslash in a string is a character"),
  STATEMENT_TIMEOUT("statement_timeout", Kind.TIME, "0", "How long a statement may run"),
  SYNCHRONIZE_SEQSCANS("synchronize_seqscans", Kind.FLAG, "off", "No effect: scans are not shared"),
  TIME_ZONE("TimeZone", Kind.TEXT, "UTC", "The property timeZone"),
  TRANSACTION_ISOLATION(
      "transaction_isolation", Kind.OWN, "read committed", "This transaction's isolation"),
  TRANSACTION_READ_ONLY(
      "transaction_read_only", Kind.FLAG, "off", "Whether this transaction refuses writes"),
  TRANSFORM_NULL_EQUALS(
      "transform_null_equals", Kind.ONLY_DEFAULT, "off", "Whether = NULL means IS NULL"),
  XML_OPTION("xmloption", Kind.TEXT, "content", "No effect: there is no XML");

  /** Which values a parameter takes. */
  enum Kind {
    TEXT,
    FLAG,
    TIME,
    /** Those that {@link ParameterValues} lists for it. */
    OWN,
    ONLY_DEFAULT,
    FIXED
  }

  private final String key;
  private final Kind kind;
  private final String defaultValue;
  private final String description;

  PostgresParameter(String key, Kind kind, String defaultValue, String description) {
    this.key = key;
    this.kind = kind;
    this.defaultValue = defaultValue;
    this.description = description;
  }

  /** Returns the parameter that has this key, in any letter case. */
  public static Optional<PostgresParameter> find(String key) {
    return Arrays.stream(values()).filter(known -> known.key.equalsIgnoreCase(key)).findFirst();
  }

  public String key() {
    return key;
  }

  /** Returns its key in {@link Settings#parameters}. */
  public String storedKey() {
    return key.toLowerCase(Locale.ROOT);
  }

  Kind kind() {
    return kind;
  }

  String defaultValue() {
    return defaultValue;
  }

  String description() {
    return description;
  }
}
