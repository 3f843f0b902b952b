package io.ringsql.adapter.analyze.warning;

import io.ringsql.storage.error.SqlState;

/** Something that the user should know about a statement that succeeded. */
public record Warning(SqlState state, String message) {}
