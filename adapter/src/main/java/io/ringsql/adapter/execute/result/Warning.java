package io.ringsql.adapter.execute.result;

import io.ringsql.storage.error.SqlState;

/** Something that the user should know about a statement that succeeded. */
public record Warning(SqlState state, String message) {}
